/*
 * Arithmetic modulo M^2 or M on eight numbers at once, with AVX-512 IFMA.
 *
 * A vector holds the same 52-bit limb of eight numbers. M takes n limbs, and R = 2^(52n) is at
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
 */
#ifndef SECSTREAM_IFMA_H
#define SECSTREAM_IFMA_H

/* GCC cannot know that n is positive, so it doubts every array that a loop over n fills. */
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

#include "../backend.h"
#include "processor.h"

enum {
  LANES = 8,
  LIMB_BITS = 52,
  /* n is a multiple of this: ten multipliers and eleven columns stay in registers. */
  TILE = 10,
  MAX_LIMBS = 60,
  /* So many top bits of m are folded back modulo M, which keeps the high digit below R/4. */
  FOLD_BITS = 4
};

typedef __m512i vector;

/* The low digit is limb[0..n), and the high digit limb[n..2n). */
typedef struct {
  vector limb[2 * MAX_LIMBS];
} element;

/* Each lane may have an M of its own. */
typedef struct {
  vector root[MAX_LIMBS];
  vector fold[MAX_LIMBS]; /* R / 2^FOLD_BITS mod M */
  vector inverse;         /* -1/M mod 2^52 */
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
} ifma_ring;

/* Where each lane's bytes are. A lane that is NULL reads as zero, and is not written. */
typedef struct {
  const uint8_t *lane[LANES];
} sources;

typedef struct {
  uint8_t *lane[LANES];
} targets;

static inline const ifma_ring *ifma_ring_of(const ss_ring *ring) { return (const ifma_ring *)ring; }

/* The bits of `chosen` where the mask is set, else of `other`. */
IFMA static inline vector ifma_select(vector mask, vector chosen, vector other) {
  /* Hides the mask, or a compiler could use masked loads, whose timing may depend on it. */
  HIDE(mask);
  return _mm512_ternarylogic_epi64(mask, chosen, other, 0xCA);
}

/* transpose.c. Up to `count` lanes, `stride` bytes apart. */
sources ifma_sources(const uint8_t *first, size_t stride, size_t count);
targets ifma_targets(uint8_t *first, size_t stride, size_t count);
IFMA void ifma_read_limbs(vector *limbs, size_t limb_count, const sources *from, size_t width);
IFMA void ifma_write_limbs(const vector *limbs, size_t limb_count, const targets *to, size_t width);

/* one_digit.c and two_digits.c, for the functions that follow. */
IFMA void one_digit_load(const modulus *mod, element *out, const sources *from);
IFMA void two_digit_load(const modulus *mod, element *out, const sources *from);
IFMA void one_digit_store(const modulus *mod, const element *x, const targets *to);
IFMA void two_digit_store(const modulus *mod, const element *x, const targets *to);
IFMA void one_digit_multiply(const modulus *mod, element *out, const element *x, const element *y);
IFMA void two_digit_multiply(const modulus *mod, element *out, const element *x, const element *y);
IFMA void one_digit_square(const modulus *mod, element *out, const element *x);
IFMA void two_digit_square(const modulus *mod, element *out, const element *x);
IFMA void one_digit_divide_by_r(const modulus *mod, element *out, const element *x);
IFMA void two_digit_divide_by_r(const modulus *mod, element *out, const element *x);

static inline size_t ifma_element_limbs(const modulus *mod) { return mod->digits * mod->limbs; }

/* The number itself with one digit, and over R with two. */
IFMA static inline void ifma_load(const modulus *mod, element *out, const sources *from) {
  (mod->digits == 2 ? two_digit_load : one_digit_load)(mod, out, from);
}

IFMA static inline void ifma_store(const modulus *mod, const element *x, const targets *to) {
  (mod->digits == 2 ? two_digit_store : one_digit_store)(mod, x, to);
}

/* x * y / R, x * x / R, and x / R. An output may be one of the inputs. */
IFMA static inline void ifma_multiply(const modulus *mod, element *out, const element *x,
                                      const element *y) {
  (mod->digits == 2 ? two_digit_multiply : one_digit_multiply)(mod, out, x, y);
}

IFMA static inline void ifma_square(const modulus *mod, element *out, const element *x) {
  (mod->digits == 2 ? two_digit_square : one_digit_square)(mod, out, x);
}

IFMA static inline void ifma_divide_by_r(const modulus *mod, element *out, const element *x) {
  (mod->digits == 2 ? two_digit_divide_by_r : one_digit_divide_by_r)(mod, out, x);
}

/* 1 in Montgomery form: R. */
IFMA static inline void ifma_one(const ifma_ring *ring, element *out) {
  ifma_divide_by_r(&ring->mod, out, &ring->lift);
  if (ring->mod.digits == 2) {
    ifma_divide_by_r(&ring->mod, out, out);
  }
}

/* The rest of two_digits.c. (1 + M * the number of W bytes) / R. */
IFMA void ifma_load_plaintext(const modulus *mod, element *out, const sources *from);
/* For x = 1 + L * M, writes weight * L mod M in W bytes. Returns the lanes where x is not so. */
IFMA __mmask8 ifma_store_share(const modulus *mod, const element *x, const sources *weights,
                               const targets *to);
/* x += y, for two products. */
IFMA void ifma_add(const modulus *mod, element *x, const element *y);
/* Copies some lanes of a run of limbs. Which ones must be public. */
IFMA void ifma_copy_lanes(vector *out, const vector *from, size_t limb_count, __mmask8 lanes);

/* The operations of backend.h: products.c, encryption.c and powers.c. */
IFMA ss_status ifma_products(const ss_ring *ring, const uint8_t *factors, const uint32_t *lengths,
                             size_t count, uint8_t *products);
IFMA ss_status ifma_pack(const ss_ring *ring, const uint8_t *factors, const uint32_t *lengths,
                         size_t count, size_t slot_bits, uint8_t *products);
size_t ifma_window_bytes(const ss_ring *ring);
IFMA ss_status ifma_table_init(const ss_ring *ring, const uint8_t *base, size_t windows,
                               void *table);
IFMA ss_status ifma_table_power(const ss_ring *ring, const void *table, const uint8_t *exponents,
                                size_t exponent_bytes, size_t count, uint8_t *powers);
IFMA ss_status ifma_encrypt(const ss_ring *ring, const uint8_t *plaintexts, const uint8_t *masks,
                            size_t count, uint8_t *ciphertexts);
size_t ifma_workspace_bytes(const ss_ring *ring);
IFMA ss_status ifma_power(const ss_ring *ring, const uint8_t *bases, size_t count,
                          const uint8_t *exponent, size_t exponent_bytes, uint8_t *powers,
                          void *workspace);
IFMA ss_status ifma_shares(const ss_prime *p, const ss_prime *q, const uint8_t *ciphertexts,
                           size_t count, uint8_t *shares, void *workspace);

#endif
