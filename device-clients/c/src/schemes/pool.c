#include "pool.h"

static const uint64_t WHOLE = UINT64_C(0x77686F6C65206974);

secstream_status ss_item_advance(const ss_cipher *cipher, ss_item_slice *slice, size_t *step,
                                 void *item, bool *whole) {
  ss_item_header *header = item;
  *whole = false;
  secstream_status status = slice(cipher, step, item, whole);
  *whole = *whole && status == SECSTREAM_OK;
  header->seal = *whole ? WHOLE : 0;
  if (*whole || status != SECSTREAM_OK) {
    *step = 0;
  }
  return status;
}

secstream_status ss_item_obtain(const ss_cipher *cipher, ss_item_slice *slice, void **item,
                                void *spare) {
  if (*item != NULL) {
    const ss_item_header *header = *item;
    return header->seal == WHOLE ? SECSTREAM_OK : SECSTREAM_INVALID_ARGUMENT;
  }
  *item = spare;
  secstream_status status = SECSTREAM_OK;
  size_t step = 0;
  for (bool whole = false; status == SECSTREAM_OK && !whole;) {
    status = ss_item_advance(cipher, slice, &step, spare, &whole);
  }
  return status;
}
