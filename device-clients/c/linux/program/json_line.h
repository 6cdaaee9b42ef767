/* One line of JSON Lines as a reading. */
#ifndef SECSTREAM_DEVICE_JSON_LINE_H
#define SECSTREAM_DEVICE_JSON_LINE_H

#include <json-c/json.h>

#include "secstream_linux.h"

/* The values point into the object. */
typedef struct {
  json_object *object;
  secstream_value *values;
  size_t count;
} json_reading;

/* Free the reading even if this fails. */
secstream_status read_json_line(secstream_linux *client, const char *stream, secstream_bytes line,
                                json_reading *reading, secstream_linux_error *error);

void free_json_reading(json_reading *reading);

#endif
