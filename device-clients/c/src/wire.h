/* Protocol Buffers, read in place and written in one pass. */
#ifndef SECSTREAM_WIRE_H
#define SECSTREAM_WIRE_H

#include "secstream.h"

typedef enum { SS_VARINT = 0, SS_FIXED64 = 1, SS_DELIMITED = 2, SS_FIXED32 = 5 } ss_wire_type;

typedef struct {
  uint64_t value;
  secstream_bytes bytes;
  uint32_t number; /* zero if the field is absent */
  ss_wire_type type;
} ss_wire_field;

/* Each takes from the front of `rest`, and leaves it as it is if that is malformed or too short. */
bool ss_wire_varint(secstream_bytes *rest, uint64_t *value);
bool ss_wire_delimited(secstream_bytes *rest, secstream_bytes *bytes);
bool ss_wire_next(secstream_bytes *rest, ss_wire_field *field);

/* Skips to the next item of a repeated field. */
bool ss_wire_each(secstream_bytes *rest, uint32_t number, secstream_bytes *item);
size_t ss_wire_count(secstream_bytes message, uint32_t number);

/* The field's last occurrence, or its default. */
ss_wire_field ss_wire_find(secstream_bytes message, uint32_t number);
secstream_bytes ss_wire_bytes(secstream_bytes message, uint32_t number);
uint64_t ss_wire_value(secstream_bytes message, uint32_t number);

/* `types` has a digit for each field from 1 on: its ss_wire_type. A further field is too new. */
secstream_status ss_wire_check(secstream_bytes message, const char *types);

static inline int64_t ss_unzigzag(uint64_t value) {
  return (int64_t)((value >> 1) ^ (0 - (value & 1)));
}

static inline uint64_t ss_zigzag(int64_t value) {
  return ((uint64_t)value << 1) ^ (value < 0 ? UINT64_MAX : 0);
}

/* Its user has made sure of the room. Without `data` it only counts. */
typedef struct {
  uint8_t *data;
  size_t length;
} ss_writer;

size_t ss_varint_bytes(uint64_t value);
void ss_put(ss_writer *writer, secstream_bytes bytes);
void ss_put_varint(ss_writer *writer, uint64_t value);
void ss_put_delimited(ss_writer *writer, secstream_bytes bytes);
void ss_put_tag(ss_writer *writer, uint32_t number, ss_wire_type type);
/* A varint or fixed64 field, which is left out if it is zero. */
void ss_put_number(ss_writer *writer, uint32_t number, ss_wire_type type, uint64_t value);

#endif
