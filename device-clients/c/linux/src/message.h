/* The flat Protocol Buffers messages of key_service.proto, whose fields are numbered below 16. */
#ifndef SECSTREAM_LINUX_MESSAGE_H
#define SECSTREAM_LINUX_MESSAGE_H

#include "buffer.h"

enum { SL_FIELDS = 16 };

/* By field number. One that is absent is empty or zero. */
typedef struct {
  secstream_bytes bytes[SL_FIELDS];
  uint64_t number[SL_FIELDS];
} sl_message;

bool sl_parse(secstream_bytes wire, sl_message *message);

void sl_put_bytes(sl_buffer *out, unsigned field, secstream_bytes value);

void sl_put_number(sl_buffer *out, unsigned field, uint64_t value);

void sl_put_fixed64(sl_buffer *out, unsigned field, uint64_t value);

#endif
