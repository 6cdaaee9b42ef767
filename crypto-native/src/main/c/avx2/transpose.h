/* Between big-endian bytes and limbs. Two limbs are exactly seven bytes, a chunk. */
#ifndef SECSTREAM_AVX2_TRANSPOSE_H
#define SECSTREAM_AVX2_TRANSPOSE_H

#include <string.h>

#include "vector.h"

#include "../parallel/places.h"

enum { CHUNK_BYTES = 7 };

/* The lowest eight of the `left` bytes of a number, or all if there are fewer. */
static inline uint64_t read_word(const uint8_t *number, size_t left) {
  uint64_t word = 0;
  if (left >= sizeof word) {
    memcpy(&word, number + left - sizeof word, sizeof word);
    return __builtin_bswap64(word);
  }
  for (size_t i = 0; i < left; i++) {
    word = word << 8 | number[i];
  }
  return word;
}

static inline void write_word(uint8_t *number, size_t left, uint64_t word) {
  if (left >= sizeof word) {
    word = __builtin_bswap64(word);
    memcpy(number + left - sizeof word, &word, sizeof word);
    return;
  }
  for (size_t i = left; i-- > 0; word >>= 8) {
    number[i] = (uint8_t)word;
  }
}

static inline size_t without_chunk(size_t left) {
  return left > CHUNK_BYTES ? left - CHUNK_BYTES : 0;
}

SIMD static void read_limbs(vector *limbs, size_t limb_count, const sources *from, size_t width) {
  const uint64_t limb_mask = (UINT64_C(1) << LIMB_BITS) - 1;
  for (size_t at = 0, left = width; at < limb_count; at += 2, left = without_chunk(left)) {
    uint64_t word[LANES];
    EACH_LANE(lane) {
      word[lane] = from->lane[lane] == NULL ? 0 : read_word(from->lane[lane], left);
    }
    vector chunks = {word[0], word[1], word[2], word[3]};
    limbs[at] = chunks & limb_mask;
    if (at + 1 < limb_count) {
      limbs[at + 1] = chunks >> LIMB_BITS & limb_mask;
    }
  }
}

/* Each word's eighth byte is overwritten by the next chunk. */
SIMD static void write_limbs(const vector *limbs, size_t limb_count, const targets *to,
                             size_t width) {
  for (size_t at = 0, left = width; left > 0; at += 2, left = without_chunk(left)) {
    vector chunks = at + 1 < limb_count ? limbs[at] | limbs[at + 1] << LIMB_BITS : limbs[at];
    EACH_LANE(lane) {
      if (to->lane[lane] != NULL) {
        write_word(to->lane[lane], left, chunks[lane]);
      }
    }
  }
}

#endif
