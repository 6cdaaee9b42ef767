/* Bytes on the heap. They may be secret, so no copy is freed unwiped. */
#ifndef SECSTREAM_LINUX_BUFFER_H
#define SECSTREAM_LINUX_BUFFER_H

#include "secstream.h"

/* All zeros is an empty one. A zero byte follows the data, so that text can be read in place. */
typedef struct {
  uint8_t *data;
  size_t length;
  size_t capacity;
  /* An append has run out of memory. */
  bool failed;
} sl_buffer;

bool sl_append(sl_buffer *buffer, const void *bytes, size_t length);

void sl_discard(sl_buffer *buffer);

static inline secstream_bytes sl_bytes_of(const sl_buffer *buffer) {
  return (secstream_bytes){buffer->data, buffer->length};
}

static inline bool sl_spells(secstream_bytes bytes, const char *text) {
  return bytes.length == strlen(text) &&
         (bytes.length == 0 || memcmp(bytes.data, text, bytes.length) == 0);
}

#endif
