/* What ../parallel/element.h asks for, on AVX-512 IFMA: eight lanes of 52-bit limbs. */
#ifndef SECSTREAM_IFMA_VECTOR_H
#define SECSTREAM_IFMA_VECTOR_H

#include <stddef.h>
#include <stdint.h>

#include "processor.h"

enum {
  LANES = 8,
  LIMB_BITS = 52,
  /* Ten multipliers and eleven columns stay in registers. */
  TILE = 10,
  MAX_LIMBS = 60,
  /* A product puts two terms below 2^52 in a column. */
  COLUMN_PRODUCTS = 2047,
  ROW_VECTORS = 4
};

typedef uint64_t vector __attribute__((vector_size(64)));

SIMD static inline vector add_low(vector sum, vector x, vector y) {
  return (vector)_mm512_madd52lo_epu64((__m512i)sum, (__m512i)x, (__m512i)y);
}

SIMD static inline vector add_high(vector sum, vector x, vector y) {
  return (vector)_mm512_madd52hi_epu64((__m512i)sum, (__m512i)x, (__m512i)y);
}

SIMD static inline vector low_limb(vector x, vector y) { return add_low((vector){0}, x, y); }

/* The product rounds the column up to a multiple of 2^52, so the carry need not wait for it. */
SIMD static inline vector carry_of_cleared(vector column, vector x, vector y) {
  return add_high((column + ((UINT64_C(1) << LIMB_BITS) - 1)) >> LIMB_BITS, x, y);
}

SIMD static inline vector lanes_down(vector x, size_t distance) {
  vector order = (vector){0, 1, 2, 3, 4, 5, 6, 7} + distance;
  return (vector)_mm512_permutexvar_epi64((__m512i)order, (__m512i)x);
}

SIMD static inline void put_entries(vector *row, size_t part, vector entries) {
  row[part] = entries;
}

SIMD static inline vector pick_of_sixteen(const vector *half_row, vector digits) {
  return (vector)_mm512_permutex2var_epi64((__m512i)half_row[0], (__m512i)digits,
                                           (__m512i)half_row[1]);
}

#endif
