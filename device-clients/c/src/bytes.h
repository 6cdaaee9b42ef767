/* Views of bytes, and the numbers in them. */
#ifndef SECSTREAM_BYTES_H
#define SECSTREAM_BYTES_H

#include <string.h>

#include "secstream.h"

static inline secstream_bytes ss_string(const char *text) {
  return (secstream_bytes){(const uint8_t *)text, strlen(text)};
}

static inline secstream_bytes ss_slice(secstream_bytes bytes, size_t start, size_t end) {
  return (secstream_bytes){bytes.data + start, end - start};
}

static inline bool ss_equal(secstream_bytes left, secstream_bytes right) {
  return left.length == right.length &&
         (left.length == 0 || memcmp(left.data, right.data, left.length) == 0);
}

/* The length of the delimiter at a place in the text, or zero. The empty one is white space. */
static inline size_t ss_delimiter_at(secstream_bytes text, size_t at, secstream_bytes delimiter) {
  if (delimiter.length == 0) {
    return text.data[at] == ' ' || (text.data[at] >= '\t' && text.data[at] <= '\r');
  }
  bool found = delimiter.length <= text.length - at &&
               memcmp(text.data + at, delimiter.data, delimiter.length) == 0;
  return found ? delimiter.length : 0;
}

static inline uint64_t ss_read_big_endian(const uint8_t *bytes, size_t width) {
  uint64_t value = 0;
  for (size_t i = 0; i < width; i++) {
    value = value << 8 | bytes[i];
  }
  return value;
}

/* Writes the lowest `width` bytes, and returns their end. */
static inline uint8_t *ss_write_big_endian(uint8_t *bytes, size_t width, uint64_t value) {
  for (size_t i = width; i > 0; i--, value >>= 8) {
    bytes[i - 1] = (uint8_t)value;
  }
  return bytes + width;
}

/* The divisor is positive. */
static inline int64_t ss_floor_div(int64_t value, int64_t divisor) {
  return value / divisor - (value % divisor < 0);
}

static inline int64_t ss_floor_mod(int64_t value, int64_t divisor) {
  int64_t rest = value % divisor;
  return rest < 0 ? rest + divisor : rest;
}

static inline size_t ss_larger(size_t left, size_t right) { return left > right ? left : right; }

#endif
