#include "wire.h"

#include "bytes.h"

bool ss_wire_varint(secstream_bytes *rest, uint64_t *value) {
  uint64_t sum = 0;
  for (size_t i = 0; i < rest->length && i < 10; i++) {
    sum |= (uint64_t)(rest->data[i] & 0x7f) << (7 * i);
    if (rest->data[i] < 0x80) {
      *value = sum;
      *rest = ss_slice(*rest, i + 1, rest->length);
      return true;
    }
  }
  return false;
}

bool ss_wire_delimited(secstream_bytes *rest, secstream_bytes *bytes) {
  secstream_bytes after = *rest;
  uint64_t length = 0;
  if (!ss_wire_varint(&after, &length) || length > after.length) {
    return false;
  }
  *bytes = ss_slice(after, 0, (size_t)length);
  *rest = ss_slice(after, (size_t)length, after.length);
  return true;
}

static bool read_fixed(secstream_bytes *rest, size_t width, uint64_t *value) {
  if (rest->length < width) {
    return false;
  }
  for (size_t i = 0; i < width; i++) {
    *value |= (uint64_t)rest->data[i] << (8 * i);
  }
  *rest = ss_slice(*rest, width, rest->length);
  return true;
}

bool ss_wire_next(secstream_bytes *rest, ss_wire_field *field) {
  secstream_bytes after = *rest;
  uint64_t tag = 0;
  if (!ss_wire_varint(&after, &tag) || tag < 8 || tag > UINT32_MAX) {
    return false;
  }
  *field = (ss_wire_field){
      .bytes = ss_string(""), .number = (uint32_t)(tag >> 3), .type = (ss_wire_type)(tag & 7)};
  bool whole = (field->type == SS_VARINT && ss_wire_varint(&after, &field->value)) ||
               (field->type == SS_DELIMITED && ss_wire_delimited(&after, &field->bytes)) ||
               (field->type == SS_FIXED64 && read_fixed(&after, 8, &field->value)) ||
               (field->type == SS_FIXED32 && read_fixed(&after, 4, &field->value));
  if (whole) {
    *rest = after;
  }
  return whole;
}

bool ss_wire_each(secstream_bytes *rest, uint32_t number, secstream_bytes *item) {
  for (ss_wire_field field; ss_wire_next(rest, &field);) {
    if (field.number == number) {
      *item = field.bytes;
      return true;
    }
  }
  return false;
}

size_t ss_wire_count(secstream_bytes message, uint32_t number) {
  size_t count = 0;
  for (secstream_bytes item; ss_wire_each(&message, number, &item);) {
    count++;
  }
  return count;
}

ss_wire_field ss_wire_find(secstream_bytes message, uint32_t number) {
  ss_wire_field found = {.bytes = ss_string("")};
  for (ss_wire_field field; ss_wire_next(&message, &field);) {
    if (field.number == number) {
      found = field;
    }
  }
  return found;
}

secstream_bytes ss_wire_bytes(secstream_bytes message, uint32_t number) {
  return ss_wire_find(message, number).bytes;
}

uint64_t ss_wire_value(secstream_bytes message, uint32_t number) {
  return ss_wire_find(message, number).value;
}

secstream_status ss_wire_check(secstream_bytes message, const char *types) {
  size_t known = strlen(types);
  for (ss_wire_field field; ss_wire_next(&message, &field);) {
    if (field.number > known) {
      return SECSTREAM_BUNDLE_TOO_NEW;
    }
    if (types[field.number - 1] - '0' != (int)field.type) {
      return SECSTREAM_BUNDLE_ALTERED;
    }
  }
  return message.length == 0 ? SECSTREAM_OK : SECSTREAM_BUNDLE_ALTERED;
}

static void put_byte(ss_writer *writer, uint8_t byte) {
  if (writer->data != NULL) {
    writer->data[writer->length] = byte;
  }
  writer->length++;
}

void ss_put(ss_writer *writer, secstream_bytes bytes) {
  if (writer->data != NULL && bytes.length > 0) {
    memmove(writer->data + writer->length, bytes.data, bytes.length);
  }
  writer->length += bytes.length;
}

void ss_put_varint(ss_writer *writer, uint64_t value) {
  for (; value >= 0x80; value >>= 7) {
    put_byte(writer, (uint8_t)(value | 0x80));
  }
  put_byte(writer, (uint8_t)value);
}

size_t ss_varint_bytes(uint64_t value) {
  ss_writer counter = {0};
  ss_put_varint(&counter, value);
  return counter.length;
}

void ss_put_delimited(ss_writer *writer, secstream_bytes bytes) {
  ss_put_varint(writer, bytes.length);
  ss_put(writer, bytes);
}

void ss_put_tag(ss_writer *writer, uint32_t number, ss_wire_type type) {
  ss_put_varint(writer, number << 3 | (uint32_t)type);
}

void ss_put_number(ss_writer *writer, uint32_t number, ss_wire_type type, uint64_t value) {
  if (value == 0) {
    return;
  }
  ss_put_tag(writer, number, type);
  if (type == SS_VARINT) {
    ss_put_varint(writer, value);
    return;
  }
  for (int i = 0; i < 8; i++, value >>= 8) {
    put_byte(writer, (uint8_t)value);
  }
}
