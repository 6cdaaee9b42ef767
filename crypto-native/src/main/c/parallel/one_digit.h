/* The arithmetic modulo M alone: Montgomery's method, on the low digit. */
#ifndef SECSTREAM_PARALLEL_ONE_DIGIT_H
#define SECSTREAM_PARALLEL_ONE_DIGIT_H

#include "columns.h"

SIMD static void finish_one_digit(const modulus *mod, element *out, vector *columns) {
  reduce(mod, columns, out->limb);
  carry(out->limb, columns + mod->limbs, mod->limbs);
}

SIMD static void one_digit_load(const modulus *mod, element *out, const sources *from) {
  read_limbs(out->limb, mod->limbs, from, mod->root_bytes);
}

SIMD static void one_digit_store(const modulus *mod, const element *x, const targets *to) {
  vector digit[MAX_LIMBS];
  reduce_once(mod, digit, x->limb);
  write_limbs(digit, mod->limbs, to, mod->root_bytes);
}

SIMD static void one_digit_multiply(const modulus *mod, element *out, const element *x,
                                    const element *y) {
  vector columns[2 * MAX_LIMBS];
  clear(columns, 2 * mod->limbs);
  add_product(columns, x->limb, y->limb, mod->limbs);
  finish_one_digit(mod, out, columns);
}

SIMD static void one_digit_square(const modulus *mod, element *out, const element *x) {
  vector columns[2 * MAX_LIMBS];
  vector twice[MAX_LIMBS];
  clear(columns, 2 * mod->limbs);
  double_limbs(twice, x->limb, mod->limbs);
  add_square(columns, x->limb, twice, mod->limbs);
  finish_one_digit(mod, out, columns);
}

SIMD static void one_digit_divide_by_r(const modulus *mod, element *out, const element *x) {
  vector columns[2 * MAX_LIMBS];
  clear(columns, 2 * mod->limbs);
  for (size_t i = 0; i < mod->limbs; i++) {
    columns[i] = x->limb[i];
  }
  finish_one_digit(mod, out, columns);
}

#endif
