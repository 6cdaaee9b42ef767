#include "shelf.h"

#include <string.h>

/* A plaintext lies in one of so many entries after its hash, so a large shelf is no slower. */
enum { WAYS = 8 };

/* FNV-1a. */
static size_t home_of(secstream_bytes plain) {
  uint32_t hash = 2166136261U;
  for (size_t i = 0; i < plain.length; i++) {
    hash = (hash ^ plain.data[i]) * 16777619U;
  }
  return hash >> 1;
}

static ss_entry *entry_at(const ss_shelf *shelf, size_t place) {
  void *entry = shelf->entries + place % shelf->capacity * shelf->entry_bytes;
  return entry;
}

ss_entry *ss_shelf_find(ss_shelf *shelf, secstream_bytes plain) {
  size_t home = shelf->capacity > WAYS ? home_of(plain) : 0;
  for (size_t way = 0; way < WAYS && way < shelf->capacity; way++) {
    ss_entry *entry = entry_at(shelf, home + way);
    if (entry->length > 0 && memcmp(entry->bytes, plain.data, plain.length) == 0) {
      entry->used = ++shelf->clock;
      return entry;
    }
  }
  return NULL;
}

ss_entry *ss_shelf_claim(ss_shelf *shelf, secstream_bytes plain) {
  size_t home = shelf->capacity > WAYS ? home_of(plain) : 0;
  ss_entry *oldest = entry_at(shelf, home);
  for (size_t way = 1; way < WAYS && way < shelf->capacity && oldest->length > 0; way++) {
    ss_entry *entry = entry_at(shelf, home + way);
    if (entry->length == 0 || shelf->clock - entry->used > shelf->clock - oldest->used) {
      oldest = entry;
    }
  }
  oldest->length = 0;
  oldest->used = ++shelf->clock;
  memcpy(oldest->bytes, plain.data, plain.length);
  return oldest;
}
