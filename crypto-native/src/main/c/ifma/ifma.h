/*
 * Arithmetic modulo M^2 on eight numbers at once, with AVX-512 IFMA.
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
 * Operands need low < 4M and high < R. Products have low < 2M and high < R/4.
 */
#ifndef SECSTREAM_IFMA_H
#define SECSTREAM_IFMA_H

/* GCC cannot know that n is positive, so it doubts every array that a loop over n fills. */
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

#include <immintrin.h>

#include "../backend.h"

/* Only functions with this mark may use AVX-512, so that the library loads on any x86-64. */
#define IFMA __attribute__((target("avx512f,avx512bw,avx512vbmi,avx512ifma")))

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
} modulus;

typedef struct {
  ss_ring common;
  modulus mod;
  element r_cubed;
  element r_fourth;
  element r_cubed_shifted; /* R^3 * 2^(16W), for the upper half of a number of 4W bytes */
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
  __asm__("" : "+v"(mask));
  return _mm512_ternarylogic_epi64(mask, chosen, other, 0xCA);
}

/* transpose.c. Up to `count` lanes, `stride` bytes apart. */
sources ifma_sources(const uint8_t *first, size_t stride, size_t count);
targets ifma_targets(uint8_t *first, size_t stride, size_t count);
IFMA void ifma_read_limbs(vector *limbs, size_t limb_count, const sources *from, size_t width);
IFMA void ifma_write_limbs(const vector *limbs, size_t limb_count, const targets *to, size_t width);

/* element.c. An output may be one of the inputs. */

/* The number of 2W bytes, over R. */
IFMA void ifma_load(const modulus *mod, element *out, const sources *from);
/* (1 + M * the number of W bytes) / R. */
IFMA void ifma_load_plaintext(const modulus *mod, element *out, const sources *from);
IFMA void ifma_store(const modulus *mod, const element *x, const targets *to);
/* For x = 1 + L * M, writes weight * L mod M in W bytes. Returns the lanes where x is not so. */
IFMA __mmask8 ifma_store_share(const modulus *mod, const element *x, const sources *weights,
                               const targets *to);
/* x * y / R, x * x / R, and x / R. */
IFMA void ifma_multiply(const modulus *mod, element *out, const element *x, const element *y);
IFMA void ifma_square(const modulus *mod, element *out, const element *x);
IFMA void ifma_divide_by_r(const modulus *mod, element *out, const element *x);
/* x += y, for two products. */
IFMA void ifma_add(const modulus *mod, element *x, const element *y);
/* Copies some lanes of a run of limbs. Which ones must be public. */
IFMA void ifma_copy_lanes(vector *out, const vector *from, size_t limb_count, __mmask8 lanes);

/* The operations of backend.h: products.c, encryption.c and decryption.c. */
IFMA void ifma_products(const ss_ring *ring, const uint8_t *factors, const uint32_t *lengths,
                        size_t count, uint8_t *products);
size_t ifma_table_bytes(const ss_ring *ring);
IFMA void ifma_table_init(const ss_ring *ring, const uint8_t *base, void *table);
IFMA void ifma_table_power(const ss_ring *ring, const void *table, const uint8_t *exponents,
                           size_t count, uint8_t *powers);
IFMA void ifma_encrypt(const ss_ring *ring, const uint8_t *plaintexts, const uint8_t *masks,
                       size_t count, uint8_t *ciphertexts);
size_t ifma_workspace_bytes(const ss_ring *prime);
IFMA bool ifma_shares(const ss_ring *p, const ss_ring *q, const uint8_t *weights,
                      const uint8_t *ciphertexts, size_t count, uint8_t *shares, void *workspace);

#endif
