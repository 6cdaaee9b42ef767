/*
 * One window of a table: 32 entries, of which one is read without showing which. Entries are
 * interleaved in blocks, so that a look-up is one pass from start to end. The includer defines
 * `limb`. Arrays for an entry have room for whole blocks.
 */
#ifndef SECSTREAM_SERIAL_WINDOW_H
#define SECSTREAM_SERIAL_WINDOW_H

#include <string.h>

#include "../backend.h"

enum { BLOCK = 4, BLOCK_ROW = BLOCK * SS_WINDOW_DIGITS };

static inline size_t window_limbs(size_t entry_limbs) {
  return (entry_limbs + BLOCK - 1) / BLOCK * BLOCK_ROW;
}

/* All ones for 1, and zero for 0. Volatile, so that the compiler cannot make a branch of it. */
static inline limb mask_of(limb bit) {
  volatile limb mask = 0 - bit;
  return mask;
}

static inline void window_put(limb *window, size_t digit, const limb *entry, size_t entry_limbs) {
  limb *block = window + digit * BLOCK;
  for (size_t at = 0; at < entry_limbs; at += BLOCK, block += BLOCK_ROW) {
    for (size_t i = 0; i < BLOCK; i++) {
      block[i] = at + i < entry_limbs ? entry[at + i] : 0;
    }
  }
}

static inline void window_get(const limb *window, uint32_t digit, limb *entry, size_t entry_limbs) {
  limb wanted[SS_WINDOW_DIGITS];
  for (uint32_t i = 0; i < SS_WINDOW_DIGITS; i++) {
    wanted[i] = mask_of(((i ^ digit) - 1) >> 31);
  }
  for (size_t at = 0; at < entry_limbs; at += BLOCK) {
    limb block[BLOCK] = {0};
    /* Written out, so that the block stays in registers. */
    for (size_t i = 0; i < SS_WINDOW_DIGITS; i++, window += BLOCK) {
      block[0] |= window[0] & wanted[i];
      block[1] |= window[1] & wanted[i];
      block[2] |= window[2] & wanted[i];
      block[3] |= window[3] & wanted[i];
    }
    memcpy(entry + at, block, sizeof block);
  }
}

#endif
