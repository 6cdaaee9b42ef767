/* The arithmetic modulo M^2 that element.h describes. */
#ifndef SECSTREAM_PARALLEL_TWO_DIGITS_H
#define SECSTREAM_PARALLEL_TWO_DIGITS_H

#include "columns.h"

/* Divides 2n columns by R. Reduction yields both digits at once: its result and its quotient. */
SIMD static void split(const modulus *mod, element *out, vector *columns) {
  size_t n = mod->limbs;
  reduce(mod, columns, out->limb + n);
  carry(out->limb, columns + n, n);
}

SIMD static void two_digit_load(const modulus *mod, element *out, const sources *from) {
  vector columns[2 * MAX_LIMBS];
  read_limbs(columns, 2 * mod->limbs, from, 2 * mod->root_bytes);
  split(mod, out, columns);
}

/* (1 + M * the number of W bytes) / R. */
SIMD static void load_plaintext(const modulus *mod, element *out, const sources *from) {
  size_t n = mod->limbs;
  vector columns[2 * MAX_LIMBS];
  read_limbs(out->limb, n, from, mod->root_bytes);
  clear(columns, 2 * n);
  columns[0] = all_lanes(1);
  add_product(columns, out->limb, mod->root, n);
  split(mod, out, columns);
}

/* Completes a product from the columns of low * low and of the cross terms. */
SIMD static void finish_product(const modulus *mod, element *out, vector *low, vector *cross) {
  size_t n = mod->limbs;
  vector *quotient = out->limb + n;
  reduce(mod, low, quotient);
  if (3 * n > COLUMN_PRODUCTS) {
    carry(cross, cross, 2 * n);
  }
  reduce(mod, cross, out->limb);

  vector top = quotient[n - 1] >> (LIMB_BITS - FOLD_BITS);
  quotient[n - 1] = quotient[n - 1] & (LIMB_MASK >> FOLD_BITS);
  vector low_rest = all_lanes(0);
  vector high_rest = low_rest;
  vector fold_below = low_rest;
  for (size_t i = 0; i < n; i++) {
    vector high = add_low(quotient[i], top, mod->fold[i]) + add_high(cross[n + i], top, fold_below);
    fold_below = mod->fold[i];
    low_rest = (low_rest >> LIMB_BITS) + low[n + i];
    high_rest = (high_rest >> LIMB_BITS) + high;
    out->limb[i] = low_rest & LIMB_MASK;
    out->limb[n + i] = high_rest & LIMB_MASK;
  }
}

SIMD static void two_digit_multiply(const modulus *mod, element *out, const element *x,
                                    const element *y) {
  size_t n = mod->limbs;
  vector columns[4 * MAX_LIMBS];
  vector *cross = columns + 2 * n;
  clear(columns, 4 * n);
  add_product(columns, x->limb, y->limb, n);
  add_product(cross, x->limb, y->limb + n, n);
  add_product(cross, x->limb + n, y->limb, n);
  finish_product(mod, out, columns, cross);
}

SIMD static void two_digit_square(const modulus *mod, element *out, const element *x) {
  size_t n = mod->limbs;
  vector columns[4 * MAX_LIMBS];
  vector *cross = columns + 2 * n;
  clear(columns, 4 * n);

  vector twice[MAX_LIMBS];
  double_limbs(twice, x->limb, n);
  add_product(cross, twice, x->limb + n, n);
  add_square(columns, x->limb, twice, n);
  finish_product(mod, out, columns, cross);
}

SIMD static void two_digit_divide_by_r(const modulus *mod, element *out, const element *x) {
  size_t n = mod->limbs;
  vector columns[4 * MAX_LIMBS];
  vector *cross = columns + 2 * n;
  clear(columns, 4 * n);
  for (size_t i = 0; i < n; i++) {
    columns[i] = x->limb[i];
    cross[i] = x->limb[n + i];
  }
  finish_product(mod, out, columns, cross);
}

/* x += y, for two products. */
SIMD static void element_add(const modulus *mod, element *x, const element *y) {
  for (size_t i = 0; i < 2 * mod->limbs; i++) {
    x->limb[i] = x->limb[i] + y->limb[i];
  }
  carry(x->limb, x->limb, 2 * mod->limbs);
}

/* x = low + M * (-high / R mod M), once low is below M. */
SIMD static void two_digit_store(const modulus *mod, const element *x, const targets *to) {
  size_t n = mod->limbs;
  vector columns[2 * MAX_LIMBS];
  vector digit[MAX_LIMBS];
  clear(columns, 2 * n);
  for (size_t i = 0; i < n; i++) {
    columns[i] = x->limb[n + i];
  }
  reduce(mod, columns, digit);
  for (size_t i = 0; i < n; i++) {
    digit[i] = mod->root[i] - columns[n + i];
  }
  digit[0] = digit[0] + reduce_once(mod, columns, x->limb);
  reduce_once(mod, digit, digit);

  clear(columns + n, n);
  add_product(columns, digit, mod->root, n);
  carry(columns, columns, 2 * n);
  write_limbs(columns, 2 * n, to, 2 * mod->root_bytes);
}

/*
 * For x = 1 + L * M, writes weight * L mod M in W bytes. Returns the lanes where x is not so.
 * x comes from a division by R, so low is at most M. If it is 1, then L = -high / R.
 */
SIMD static unsigned store_share(const modulus *mod, const element *x, const sources *weights,
                                 const targets *to) {
  size_t n = mod->limbs;
  vector columns[2 * MAX_LIMBS];
  vector digit[MAX_LIMBS];
  read_limbs(digit, n, weights, mod->root_bytes);
  for (size_t i = 0; i < n; i++) {
    digit[i] = mod->root[i] - digit[i];
  }
  carry_signed(digit, digit, n);
  clear(columns, 2 * n);
  add_product(columns, x->limb + n, digit, n);
  reduce(mod, columns, digit);
  reduce_once(mod, digit, columns + n);
  write_limbs(digit, n, to, mod->root_bytes);

  vector difference = x->limb[0] ^ all_lanes(1);
  for (size_t i = 1; i < n; i++) {
    difference = difference | x->limb[i];
  }
  unsigned lanes = 0;
  EACH_LANE(lane) { lanes |= ss_any(difference[lane]) << lane; }
  return lanes;
}

#endif
