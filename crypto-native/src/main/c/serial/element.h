/*
 * The arithmetic of ../parallel/element.h on one number at a time, for any library that can
 * multiply arrays of limbs. It needs no heap and no division, and is as constant-time as these,
 * which the includer defines first. Arrays are lowest limb first, and n limbs long unless they are
 * products.
 *
 *     limb                                    an unsigned type of 32 or 64 bits
 *     limbs_add(out, x, y, n)                 returns the carry; out may be x or y
 *     limbs_subtract(out, x, y, n)            returns the borrow; out may be x or y
 *     limbs_add_multiple(x, y, n, factor)     x += y * factor; returns the limb above
 *     limbs_multiply(product, x, y, n)
 *     limbs_multiply_public(product, x, y, n) the same, but it may take short cuts
 *     limbs_square(product, x, n)
 *
 * A digit has n limbs, one more than M, and R is 2 to its bits. An element is a low digit below 4M
 * and, modulo M^2, a high digit. Together they stand for low - M * high / R. Products have a low
 * digit below 2M, so none needs a final subtraction.
 */
#ifndef SECSTREAM_SERIAL_ELEMENT_H
#define SECSTREAM_SERIAL_ELEMENT_H

#include "window.h"

enum {
  LIMB_BYTES = sizeof(limb),
  LIMB_BITS = 8 * LIMB_BYTES,
  MAX_LIMBS = SS_MAX_ROOT_BYTES / LIMB_BYTES + 1
};

/* The low digit is at[0..n), and the high digit at[n..2n). */
typedef struct {
  limb at[2 * MAX_LIMBS + BLOCK];
} element;

typedef struct {
  ss_ring common;
  size_t limbs; /* n */
  limb inverse; /* -1/M modulo one limb */
  limb root[MAX_LIMBS];
  limb fold[MAX_LIMBS]; /* R mod M */
  limb square[2 * MAX_LIMBS];
  element one;          /* in Montgomery form: R */
  element lift;         /* brings a loaded number into that form: R^2, or R^3 with two digits */
  element lift_shifted; /* times 2^(16W), for the upper half of a number of 4W bytes */
} serial_ring;

typedef void multiplier(limb *product, const limb *x, const limb *y, size_t n);

static const limb UNIT[MAX_LIMBS] = {1};

static inline bool has_high_digit(const serial_ring *ring) { return ring->common.digits == 2; }

static inline size_t element_limbs(const serial_ring *ring) {
  return ring->common.digits * ring->limbs;
}

static inline void copy_limbs(limb *out, const limb *x, size_t count) {
  memcpy(out, x, count * LIMB_BYTES);
}

/* Written out, so that compilers see a byte swap. */
static inline uint32_t read_word(const uint8_t *bytes) {
  return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static void read_limbs(limb *out, size_t count, const uint8_t *bytes, size_t width) {
  size_t filled = width / LIMB_BYTES;
  for (size_t i = filled; i > 0; i--, bytes += LIMB_BYTES) {
    uint64_t word = read_word(bytes);
    out[i - 1] = (limb)(LIMB_BITS == 32 ? word : word << 32 | read_word(bytes + 4));
  }
  memset(out + filled, 0, (count - filled) * LIMB_BYTES);
}

static void write_limbs(uint8_t *bytes, size_t width, const limb *x) {
  for (size_t i = width / LIMB_BYTES; i > 0; i--, bytes += LIMB_BYTES) {
    limb word = x[i - 1];
    _Pragma("GCC unroll 8") for (size_t j = 0; j < LIMB_BYTES; j++) {
      bytes[j] = (uint8_t)(word >> (LIMB_BITS - 8 - 8 * j));
    }
  }
}

/* Subtracts the modulus unless x is below it. Returns 1 if it did, else 0. */
static limb reduce_once(limb *x, const limb *modulus, size_t count) {
  limb less[2 * MAX_LIMBS];
  limb borrow = limbs_subtract(less, x, modulus, count);
  limb keep = mask_of(borrow);
  for (size_t i = 0; i < count; i++) {
    x[i] = (x[i] & keep) | (less[i] & ~keep);
  }
  return 1 - borrow;
}

/* out = (wide + quotient * M) / R, with the quotient that makes it whole. Spoils `wide`. */
static void reduce(const serial_ring *ring, limb *out, limb *quotient, limb *wide) {
  size_t n = ring->limbs;
  size_t top = n - 1;
  /* Row i carries into limb top + i. Only the last row needs one of those before the end. */
  limb carries[MAX_LIMBS + 1];
  for (size_t i = 0; i < n; i++) {
    limb digit = (wide[i] + (i == top && i > 0 ? carries[0] : 0)) * ring->inverse;
    quotient[i] = digit;
    carries[i] = limbs_add_multiple(wide + i, ring->root, top, digit);
  }
  carries[n] = 0;
  limbs_add(wide + top, wide + top, carries, n + 1);
  copy_limbs(out, wide + n, n);
}

/* x * y / R modulo M alone. It is below 2M if x * y is below R * M. */
static void multiply_digits(const serial_ring *ring, limb *out, const limb *x, const limb *y) {
  limb wide[2 * MAX_LIMBS], quotient[MAX_LIMBS];
  limbs_multiply(wide, x, y, ring->limbs);
  reduce(ring, out, quotient, wide);
}

/* high += term, less R and plus R mod M if that overflows. Returns 1 if it overflows again. */
static limb add_to_high(const serial_ring *ring, limb *high, const limb *term) {
  limb overflow = limbs_add(high, high, term, ring->limbs);
  return limbs_add_multiple(high, ring->fold, ring->limbs, overflow);
}

/* Completes a product from low * low and the cross terms. */
static void finish_product(const serial_ring *ring, element *out, limb *low, limb *cross) {
  limb *high = out->at + ring->limbs;
  reduce(ring, out->at, high, low);
  if (has_high_digit(ring)) {
    limb term[MAX_LIMBS], quotient[MAX_LIMBS];
    reduce(ring, term, quotient, cross);
    /* The term is a few times M, so what an overflow leaves is small. */
    add_to_high(ring, high, term);
  }
}

/* The products that follow are divided by R. Their output may be one of their inputs. */
static void multiply_with(multiplier *times, const serial_ring *ring, element *out,
                          const element *x, const element *y) {
  size_t n = ring->limbs;
  limb low[2 * MAX_LIMBS], cross[2 * MAX_LIMBS];
  if (has_high_digit(ring)) {
    times(cross, x->at, y->at + n, n);
    times(low, x->at + n, y->at, n);
    limbs_add(cross, cross, low, 2 * n);
  }
  times(low, x->at, y->at, n);
  finish_product(ring, out, low, cross);
}

static void multiply(const serial_ring *ring, element *out, const element *x, const element *y) {
  multiply_with(limbs_multiply, ring, out, x, y);
}

/* For a y without a high digit. */
static void multiply_by_low(const serial_ring *ring, element *x, const limb *y) {
  size_t n = ring->limbs;
  limb low[2 * MAX_LIMBS], cross[2 * MAX_LIMBS];
  if (has_high_digit(ring)) {
    limbs_multiply(cross, x->at + n, y, n);
  }
  limbs_multiply(low, x->at, y, n);
  finish_product(ring, x, low, cross);
}

static void square_with(multiplier *times, const serial_ring *ring, element *x) {
  size_t n = ring->limbs;
  limb low[2 * MAX_LIMBS], cross[2 * MAX_LIMBS];
  if (has_high_digit(ring)) {
    limbs_add(low, x->at, x->at, n);
    times(cross, low, x->at + n, n);
  }
  limbs_square(low, x->at, n);
  finish_product(ring, x, low, cross);
}

/* x += y, for two products of two digits. */
static void add(const serial_ring *ring, element *x, const element *y) {
  size_t n = ring->limbs;
  limbs_add(x->at, x->at, y->at, n);
  limb overflow = add_to_high(ring, x->at + n, y->at + n);
  limbs_add_multiple(x->at + n, ring->fold, n, overflow);
}

/* The number itself with one digit. With two it is divided by R, which yields both at once. */
static void load(const serial_ring *ring, element *out, const uint8_t *bytes) {
  if (has_high_digit(ring)) {
    limb wide[2 * MAX_LIMBS];
    read_limbs(wide, 2 * ring->limbs, bytes, ring->common.number_bytes);
    reduce(ring, out->at, out->at + ring->limbs, wide);
  } else {
    read_limbs(out->at, ring->limbs, bytes, ring->common.number_bytes);
  }
}

/* The number times R. */
static void load_montgomery(const serial_ring *ring, element *out, const uint8_t *bytes) {
  load(ring, out, bytes);
  multiply(ring, out, out, &ring->lift);
}

/* Rewrites a product as low + M * high, both below M. It is no element after that. */
static void normalise(const serial_ring *ring, element *x) {
  size_t n = ring->limbs;
  limb carry = reduce_once(x->at, ring->root, n);
  if (has_high_digit(ring)) {
    limb *high = x->at + n;
    limb wide[2 * MAX_LIMBS], quotient[MAX_LIMBS];
    copy_limbs(wide, high, n);
    memset(wide + n, 0, n * LIMB_BYTES);
    reduce(ring, high, quotient, wide);
    limbs_subtract(high, ring->root, high, n);
    limbs_add_multiple(high, UNIT, n, carry);
    reduce_once(high, ring->root, n);
  }
}

/* The value of a product of two digits, in 2n limbs. Spoils x. */
static void join_digits(const serial_ring *ring, limb *wide, element *x) {
  size_t n = ring->limbs;
  normalise(ring, x);
  limbs_multiply(wide, x->at + n, ring->root, n);
  memset(x->at + n, 0, n * LIMB_BYTES);
  limbs_add(wide, wide, x->at, 2 * n);
}

/* Spoils x. */
static void store(const serial_ring *ring, uint8_t *bytes, element *x) {
  if (has_high_digit(ring)) {
    limb wide[2 * MAX_LIMBS];
    join_digits(ring, wide, x);
    write_limbs(bytes, ring->common.number_bytes, wide);
  } else {
    normalise(ring, x);
    write_limbs(bytes, ring->common.number_bytes, x->at);
  }
}

/* Writes (1 + k * M) * x = x + M * (k * x mod M) mod M^2, for 2n limbs of x below 2^(16W). */
static void store_shifted(const serial_ring *ring, uint8_t *bytes, const limb *x, const limb *k) {
  size_t n = ring->limbs;
  limb wide[2 * MAX_LIMBS], digit[MAX_LIMBS], quotient[MAX_LIMBS];
  copy_limbs(wide, x, 2 * n);
  reduce(ring, digit, quotient, wide);
  multiply_digits(ring, digit, digit, k);
  multiply_digits(ring, digit, digit, ring->lift.at);
  reduce_once(digit, ring->root, n);
  limbs_multiply(wide, digit, ring->root, n);
  limbs_add(wide, wide, x, 2 * n);
  /* The top bit of M is set, so x is below 4 M^2. */
  for (int i = 0; i < 4; i++) {
    reduce_once(wide, ring->square, 2 * n);
  }
  write_limbs(bytes, ring->common.number_bytes, wide);
}

#endif
