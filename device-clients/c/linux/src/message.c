#include "message.h"

#include "wire.h"

enum { MOST_VARINT_BYTES = 10 };

bool sl_parse(secstream_bytes wire, sl_message *message) {
  *message = (sl_message){0};
  ss_wire_field field;
  while (ss_wire_next(&wire, &field)) {
    if (field.number < SL_FIELDS && field.type == SS_DELIMITED) {
      message->bytes[field.number] = field.bytes;
    } else if (field.number < SL_FIELDS) {
      message->number[field.number] = field.value;
    }
  }
  return wire.length == 0;
}

static void put(sl_buffer *out, uint32_t field, ss_wire_type type, uint64_t value) {
  uint8_t bytes[2 * MOST_VARINT_BYTES];
  ss_writer writer = {.data = bytes};
  if (type == SS_DELIMITED) {
    ss_put_tag(&writer, field, type);
    ss_put_varint(&writer, value);
  } else {
    ss_put_number(&writer, field, type, value);
  }
  sl_append(out, bytes, writer.length);
}

void sl_put_bytes(sl_buffer *out, unsigned field, secstream_bytes value) {
  put(out, field, SS_DELIMITED, value.length);
  sl_append(out, value.data, value.length);
}

void sl_put_number(sl_buffer *out, unsigned field, uint64_t value) {
  put(out, field, SS_VARINT, value);
}

void sl_put_fixed64(sl_buffer *out, unsigned field, uint64_t value) {
  put(out, field, SS_FIXED64, value);
}
