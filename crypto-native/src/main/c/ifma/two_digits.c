/* The arithmetic modulo M^2 that ifma.h describes. */
#include "columns.h"

/* Divides 2n columns by R. Reduction yields both digits at once: its result and its quotient. */
IFMA static void split(const modulus *mod, element *out, vector *columns) {
  size_t n = mod->limbs;
  reduce(mod, columns, out->limb + n);
  carry(out->limb, columns + n, n);
}

IFMA void two_digit_load(const modulus *mod, element *out, const sources *from) {
  vector columns[2 * MAX_LIMBS];
  ifma_read_limbs(columns, 2 * mod->limbs, from, 2 * mod->root_bytes);
  split(mod, out, columns);
}

IFMA void ifma_load_plaintext(const modulus *mod, element *out, const sources *from) {
  size_t n = mod->limbs;
  vector columns[2 * MAX_LIMBS];
  ifma_read_limbs(out->limb, n, from, mod->root_bytes);
  clear(columns, 2 * n);
  columns[0] = _mm512_set1_epi64(1);
  add_product(columns, out->limb, mod->root, n);
  split(mod, out, columns);
}

/* Completes a product from the columns of low * low and of the cross terms. */
IFMA static void finish_product(const modulus *mod, element *out, vector *low, vector *cross) {
  size_t n = mod->limbs;
  vector *quotient = out->limb + n;
  reduce(mod, low, quotient);
  reduce(mod, cross, out->limb);

  vector top = _mm512_srli_epi64(quotient[n - 1], LIMB_BITS - FOLD_BITS);
  quotient[n - 1] = _mm512_and_si512(quotient[n - 1], _mm512_srli_epi64(limb_mask(), FOLD_BITS));
  vector low_rest = _mm512_setzero_si512();
  vector high_rest = low_rest;
  vector fold_below = low_rest;
  for (size_t i = 0; i < n; i++) {
    vector high = _mm512_add_epi64(_mm512_madd52lo_epu64(quotient[i], top, mod->fold[i]),
                                   _mm512_madd52hi_epu64(cross[n + i], top, fold_below));
    fold_below = mod->fold[i];
    low_rest = _mm512_add_epi64(_mm512_srli_epi64(low_rest, LIMB_BITS), low[n + i]);
    high_rest = _mm512_add_epi64(_mm512_srli_epi64(high_rest, LIMB_BITS), high);
    out->limb[i] = _mm512_and_si512(low_rest, limb_mask());
    out->limb[n + i] = _mm512_and_si512(high_rest, limb_mask());
  }
}

IFMA void two_digit_multiply(const modulus *mod, element *out, const element *x, const element *y) {
  size_t n = mod->limbs;
  vector columns[4 * MAX_LIMBS];
  vector *cross = columns + 2 * n;
  clear(columns, 4 * n);
  add_product(columns, x->limb, y->limb, n);
  add_product(cross, x->limb, y->limb + n, n);
  add_product(cross, x->limb + n, y->limb, n);
  finish_product(mod, out, columns, cross);
}

IFMA void two_digit_square(const modulus *mod, element *out, const element *x) {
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

IFMA void two_digit_divide_by_r(const modulus *mod, element *out, const element *x) {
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

IFMA void ifma_add(const modulus *mod, element *x, const element *y) {
  for (size_t i = 0; i < 2 * mod->limbs; i++) {
    x->limb[i] = _mm512_add_epi64(x->limb[i], y->limb[i]);
  }
  carry(x->limb, x->limb, 2 * mod->limbs);
}

IFMA void ifma_copy_lanes(vector *out, const vector *from, size_t limb_count, __mmask8 lanes) {
  for (size_t i = 0; i < limb_count; i++) {
    out[i] = _mm512_mask_mov_epi64(out[i], lanes, from[i]);
  }
}

/* x = low + M * (-high / R mod M), once low is below M. */
IFMA void two_digit_store(const modulus *mod, const element *x, const targets *to) {
  size_t n = mod->limbs;
  vector columns[2 * MAX_LIMBS];
  vector digit[MAX_LIMBS];
  clear(columns, 2 * n);
  for (size_t i = 0; i < n; i++) {
    columns[i] = x->limb[n + i];
  }
  reduce(mod, columns, digit);
  for (size_t i = 0; i < n; i++) {
    digit[i] = _mm512_sub_epi64(mod->root[i], columns[n + i]);
  }
  digit[0] = _mm512_add_epi64(digit[0], reduce_once(mod, columns, x->limb));
  reduce_once(mod, digit, digit);

  clear(columns + n, n);
  add_product(columns, digit, mod->root, n);
  carry(columns, columns, 2 * n);
  ifma_write_limbs(columns, 2 * n, to, 2 * mod->root_bytes);
}

/* x comes from ifma_divide_by_r, so low is at most M. If it is 1, then L = -high / R. */
IFMA __mmask8 ifma_store_share(const modulus *mod, const element *x, const sources *weights,
                               const targets *to) {
  size_t n = mod->limbs;
  vector columns[2 * MAX_LIMBS];
  vector digit[MAX_LIMBS];
  ifma_read_limbs(digit, n, weights, mod->root_bytes);
  for (size_t i = 0; i < n; i++) {
    digit[i] = _mm512_sub_epi64(mod->root[i], digit[i]);
  }
  carry(digit, digit, n);
  clear(columns, 2 * n);
  add_product(columns, x->limb + n, digit, n);
  reduce(mod, columns, digit);
  reduce_once(mod, digit, columns + n);
  ifma_write_limbs(digit, n, to, mod->root_bytes);

  vector difference = _mm512_xor_si512(x->limb[0], _mm512_set1_epi64(1));
  for (size_t i = 1; i < n; i++) {
    difference = _mm512_or_si512(difference, x->limb[i]);
  }
  return _mm512_test_epi64_mask(difference, difference);
}
