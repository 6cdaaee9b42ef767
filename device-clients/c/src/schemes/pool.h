/* What the schemes with precomputed randomness share: an item is made in steps, and spent once. */
#ifndef SECSTREAM_SCHEMES_POOL_H
#define SECSTREAM_SCHEMES_POOL_H

#include "schemes.h"

/* An item begins with this, so that one that is unfinished or spent is refused. */
typedef struct {
  uint64_t seal;
} ss_item_header;

/* Does a slice of the work on an item. `step` starts at zero, and the slice moves it on. */
typedef secstream_status ss_item_slice(const ss_cipher *cipher, size_t *step, void *item,
                                       bool *whole);

/* One slice. `step` is zero again when the item is whole, and after a failure. */
secstream_status ss_item_advance(const ss_cipher *cipher, ss_item_slice *slice, size_t *step,
                                 void *item, bool *whole);

/* Checks `*item` or, if that is NULL, points it to `spare` and makes a whole item there. */
secstream_status ss_item_obtain(const ss_cipher *cipher, ss_item_slice *slice, void **item,
                                void *spare);

/* Rounds up, so that items can lie side by side. */
static inline size_t ss_item_bytes(size_t bytes) {
  size_t alignment = _Alignof(max_align_t);
  return (bytes + alignment - 1) / alignment * alignment;
}

#endif
