/*
 * What ../parallel/element.h asks for, on AVX2: four lanes of 28-bit limbs. A whole product fits in
 * one column, so it has no high part.
 */
#ifndef SECSTREAM_AVX2_VECTOR_H
#define SECSTREAM_AVX2_VECTOR_H

#include <immintrin.h>
#include <stddef.h>
#include <stdint.h>

#define SIMD __attribute__((target("avx2")))
#define HIDE(vector) __asm__("" : "+x"(vector))
#define UNROLLED _Pragma("GCC unroll 5")

enum {
  LANES = 4,
  LIMB_BITS = 28,
  /* Five multipliers and six columns stay in registers, and 2048 bits waste only one limb. */
  TILE = 5,
  MAX_LIMBS = 120,
  COLUMN_PRODUCTS = 255,
  /* A limb takes half a lane there. */
  ROW_VECTORS = 4
};

typedef uint64_t vector __attribute__((vector_size(32)));

SIMD static inline vector add_low(vector sum, vector x, vector y) {
  sum += (vector)_mm256_mul_epu32((__m256i)x, (__m256i)y);
  /* Or the compiler regroups a tile's additions, and runs out of registers. */
  HIDE(sum);
  return sum;
}

SIMD static inline vector add_high(vector sum, vector x, vector y) {
  (void)x;
  (void)y;
  return sum;
}

SIMD static inline vector low_limb(vector x, vector y) {
  return (vector)_mm256_mul_epu32((__m256i)x, (__m256i)y) & ((UINT64_C(1) << LIMB_BITS) - 1);
}

SIMD static inline vector carry_of_cleared(vector column, vector x, vector y) {
  return add_low(column, x, y) >> LIMB_BITS;
}

/* For each half of a lane, the half of x that `order` names there. */
SIMD static inline vector pick_halves(vector x, vector order) {
  return (vector)_mm256_permutevar8x32_epi32((__m256i)x, (__m256i)order);
}

SIMD static inline vector lanes_down(vector x, size_t distance) {
  vector lower_halves = 2 * ((vector){0, 1, 2, 3} + distance);
  return pick_halves(x, lower_halves | (lower_halves + 1) << 32);
}

/* Entries 0 to 3 of a vector's eight are in the lower halves of its lanes, and 4 to 7 above. */
SIMD static inline void put_entries(vector *row, size_t part, vector entries) {
  row[part / 2] = part % 2 == 0 ? entries : row[part / 2] | entries << 32;
}

SIMD static inline vector pick_of_sixteen(const vector *half_row, vector digits) {
  vector order = (digits & 3) << 1 | (digits >> 2 & 1);
  vector second = (0 - (digits >> 3 & 1)) >> 32;
  return (pick_halves(half_row[1], order) & second) |
         (pick_halves(half_row[0], order) & (second ^ UINT32_MAX));
}

#endif
