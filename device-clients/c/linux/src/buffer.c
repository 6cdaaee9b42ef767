#include "buffer.h"

#include <openssl/crypto.h>

bool sl_append(sl_buffer *buffer, const void *bytes, size_t length) {
  if (buffer->failed) {
    return false;
  }
  if (length >= buffer->capacity - buffer->length) {
    size_t capacity = 2 * (buffer->length + length) + 64;
    uint8_t *larger = OPENSSL_clear_realloc(buffer->data, buffer->capacity, capacity);
    if (larger == NULL) {
      buffer->failed = true;
      return false;
    }
    buffer->data = larger;
    buffer->capacity = capacity;
  }
  if (length > 0) {
    memcpy(buffer->data + buffer->length, bytes, length);
  }
  buffer->length += length;
  buffer->data[buffer->length] = 0;
  return true;
}

void sl_discard(sl_buffer *buffer) {
  OPENSSL_clear_free(buffer->data, buffer->capacity);
  *buffer = (sl_buffer){0};
}
