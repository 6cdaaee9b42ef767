/*
 * Arithmetic modulo M^2 or M on several numbers at once, one in each lane of a vector.
 *
 * A vector holds the same limb of each number. M takes n limbs, and R = 2^(LIMB_BITS n) is at
 * least 256 M. An element is two digits of n limbs, low and high, that stand for
 *
 *     low - M * high / R   mod M^2.
 *
 * Montgomery reduction modulo M finds t and m with x.low * y.low + m * M = t * R. Then
 *
 *     x * y / R = t - M * (m + (x.low * y.high + x.high * y.low) / R) / R   mod M^2,
 *
 * as the product of the high digits is a multiple of M^2. That takes five n-by-n multiplications,
 * where Montgomery's method modulo M^2 takes the equal of eight.
 *
 * Operands need low < 4M and high < R. Products have low < 2M and high < R/4. Modulo M alone
 * there is no high digit.
 *
 * A back end defines these before it includes backend.h:
 *
 *   vector            LANES unsigned words of 64 bits
 *   LIMB_BITS, TILE   n is a multiple of TILE, and at most MAX_LIMBS
 *   COLUMN_PRODUCTS   how many products of two limbs a word can add up
 *   add_low, add_high     a sum plus the part of x * y for its own column, and for the next
 *   low_limb              x * y mod 2^LIMB_BITS
 *   carry_of_cleared      (column + x * y) / 2^LIMB_BITS, where that is whole
 *   lanes_down            lane i + distance in lane i
 *   put_entries, pick_of_sixteen   a row of ROW_VECTORS vectors, with one limb of 32 table entries
 *   read_limbs, write_limbs        from and to big-endian bytes
 *   SIMD, HIDE, UNROLLED           as in ../ifma/processor.h
 */
#ifndef SECSTREAM_PARALLEL_ELEMENT_H
#define SECSTREAM_PARALLEL_ELEMENT_H

/* GCC cannot know that n is positive, so it doubts every array that a loop over n fills. */
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

#include "../backend.h"
#include "places.h"

#define LIMB_MASK ((UINT64_C(1) << LIMB_BITS) - 1)

/* So many top bits of m are folded back modulo M, which keeps the high digit below R/4. */
enum { FOLD_BITS = 4 };

/* The low digit is limb[0..n), and the high digit limb[n..2n). */
typedef struct {
  vector limb[2 * MAX_LIMBS];
} element;

/* Each lane may have an M of its own. */
typedef struct {
  vector root[MAX_LIMBS];
  vector fold[MAX_LIMBS]; /* R / 2^FOLD_BITS mod M */
  vector inverse;         /* -1/M mod 2^LIMB_BITS */
  size_t limbs;
  size_t root_bytes;
  size_t digits;
} modulus;

typedef struct {
  ss_ring common;
  modulus mod;
  element lift; /* brings a loaded number into Montgomery form: R^2, or R^3 with two digits */
  element r_fourth;
  element lift_shifted; /* times 2^(16W), for the upper half of a number of 4W bytes */
} parallel_ring;

static inline const parallel_ring *own_ring(const ss_ring *ring) {
  return (const parallel_ring *)ring;
}

static inline size_t element_limbs(const modulus *mod) { return mod->digits * mod->limbs; }

SIMD static inline vector all_lanes(uint64_t word) { return (vector){0} + word; }

/* The bits of `chosen` where the mask is set, else of `other`. */
SIMD static inline vector select_bits(vector mask, vector chosen, vector other) {
  /* Hides the mask, or a compiler could use masked loads, whose timing may depend on it. */
  HIDE(mask);
  return (mask & chosen) | (~mask & other);
}

#endif
