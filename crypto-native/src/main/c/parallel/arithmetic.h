/* The operations on an element, whether it has one digit or two. */
#ifndef SECSTREAM_PARALLEL_ARITHMETIC_H
#define SECSTREAM_PARALLEL_ARITHMETIC_H

#include "one_digit.h"
#include "two_digits.h"

/* The number itself with one digit, and over R with two. */
SIMD static inline void element_load(const modulus *mod, element *out, const sources *from) {
  (mod->digits == 2 ? two_digit_load : one_digit_load)(mod, out, from);
}

SIMD static inline void element_store(const modulus *mod, const element *x, const targets *to) {
  (mod->digits == 2 ? two_digit_store : one_digit_store)(mod, x, to);
}

/* x * y / R, x * x / R, and x / R. An output may be one of the inputs. */
SIMD static inline void element_multiply(const modulus *mod, element *out, const element *x,
                                         const element *y) {
  (mod->digits == 2 ? two_digit_multiply : one_digit_multiply)(mod, out, x, y);
}

SIMD static inline void element_square(const modulus *mod, element *out, const element *x) {
  (mod->digits == 2 ? two_digit_square : one_digit_square)(mod, out, x);
}

SIMD static inline void element_divide_by_r(const modulus *mod, element *out, const element *x) {
  (mod->digits == 2 ? two_digit_divide_by_r : one_digit_divide_by_r)(mod, out, x);
}

/* 1 in Montgomery form: R. */
SIMD static inline void element_one(const parallel_ring *ring, element *out) {
  element_divide_by_r(&ring->mod, out, &ring->lift);
  if (ring->mod.digits == 2) {
    element_divide_by_r(&ring->mod, out, out);
  }
}

/* Copies a run of limbs in the lanes whose bits are set. Which ones must be public. */
SIMD static void copy_lanes(vector *out, const vector *from, size_t limb_count, unsigned lanes) {
  vector mask = all_lanes(0);
  EACH_LANE(lane) { mask[lane] = 0 - (uint64_t)(lanes >> lane & 1); }
  for (size_t i = 0; i < limb_count; i++) {
    out[i] = select_bits(mask, from[i], out[i]);
  }
}

#endif
