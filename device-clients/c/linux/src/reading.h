/* A caller's reading, completed with its defaults, and the words for what is wrong with it. */
#ifndef SECSTREAM_LINUX_READING_H
#define SECSTREAM_LINUX_READING_H

#include "buffer.h"
#include "report.h"

typedef struct {
  secstream_value *values;
  size_t count;
  /* It has no time, and none was known. */
  bool timeless;
  sl_buffer time_field;
  sl_buffer device_field;
} sl_reading;

/* `now_millis` is NULL if the time is not known. Free the reading even if this fails. */
secstream_status sl_reading_complete(sl_reading *reading, const secstream_device *device,
                                     const char *stream, const secstream_value *values,
                                     size_t count, const int64_t *now_millis,
                                     secstream_linux_error *error);

void sl_reading_free(sl_reading *reading);

/* Passes on what the core said of a reading, with the field at fault. */
secstream_status sl_reading_verdict(const secstream_device *device, secstream_status status,
                                    secstream_linux_error *error);

secstream_status sl_kind_of(const secstream_device *device, const char *stream, const char *field,
                            secstream_kind *kind, secstream_linux_error *error);

#endif
