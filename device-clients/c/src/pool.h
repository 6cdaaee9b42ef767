/* One column's precomputed randomness: a ring of whole items, and after them the one under way. */
#ifndef SECSTREAM_POOL_H
#define SECSTREAM_POOL_H

#include "secstream.h"

typedef struct {
  uint8_t *items;
  size_t item_bytes;
  size_t capacity;
  size_t first;
  size_t depth;
} ss_pool;

/* The pool must not be full. Taking leaves this place as it is. */
static inline void *ss_pool_unfinished(const ss_pool *pool) {
  return pool->items + (pool->first + pool->depth) % pool->capacity * pool->item_bytes;
}

/* An item that nobody else will get, or NULL. */
static inline void *ss_pool_take(ss_pool *pool) {
  if (pool->depth == 0) {
    return NULL;
  }
  void *item = pool->items + pool->first * pool->item_bytes;
  pool->first = (pool->first + 1) % pool->capacity;
  pool->depth--;
  return item;
}

#endif
