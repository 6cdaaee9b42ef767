/*
 * The limb functions of serial/element.h in plain C11. They are constant-time where the processor's
 * widening multiplication is; a Cortex-M3's is not. Limbs have 64 bits if the compiler has a
 * 128-bit type, unless SS_NARROW_LIMBS is defined, and 32 bits otherwise.
 */
#ifndef SECSTREAM_PORTABLE_LIMBS_H
#define SECSTREAM_PORTABLE_LIMBS_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__SIZEOF_INT128__) && !defined(SS_NARROW_LIMBS)
typedef uint64_t limb;
__extension__ typedef unsigned __int128 double_limb;
#else
typedef uint32_t limb;
typedef uint64_t double_limb;
#endif

static inline limb upper_limb(double_limb x) { return (limb)(x >> (8 * sizeof(limb))); }

static inline limb limbs_add(limb *out, const limb *x, const limb *y, size_t n) {
  limb carry = 0;
  for (size_t i = 0; i < n; i++) {
    double_limb sum = (double_limb)x[i] + y[i] + carry;
    out[i] = (limb)sum;
    carry = upper_limb(sum);
  }
  return carry;
}

static inline limb limbs_subtract(limb *out, const limb *x, const limb *y, size_t n) {
  limb borrow = 0;
  for (size_t i = 0; i < n; i++) {
    double_limb difference = (double_limb)x[i] - y[i] - borrow;
    out[i] = (limb)difference;
    borrow = upper_limb(difference) & 1;
  }
  return borrow;
}

static limb limbs_add_multiple(limb *x, const limb *y, size_t n, limb factor) {
  limb carry = 0;
  _Pragma("GCC unroll 4") for (size_t i = 0; i < n; i++) {
    double_limb product = (double_limb)y[i] * factor;
    if (sizeof(limb) == sizeof(uint64_t)) {
      /* On 64-bit processors these comparisons become carries, and beat a 128-bit sum by far. */
      limb low = (limb)product + x[i];
      limb high = upper_limb(product) + (low < x[i]);
      x[i] = low + carry;
      carry = high + (x[i] < low);
    } else {
      double_limb sum = product + x[i] + carry;
      x[i] = (limb)sum;
      carry = upper_limb(sum);
    }
  }
  return carry;
}

static inline void limbs_multiply(limb *product, const limb *x, const limb *y, size_t n) {
  memset(product, 0, n * sizeof(limb));
  for (size_t i = 0; i < n; i++) {
    product[n + i] = limbs_add_multiple(product + i, x, n, y[i]);
  }
}

static inline void limbs_multiply_public(limb *product, const limb *x, const limb *y, size_t n) {
  limbs_multiply(product, x, y, n);
}

/* Each mixed term is computed once, and doubled. */
static inline void limbs_square(limb *product, const limb *x, size_t n) {
  memset(product, 0, n * sizeof(limb));
  for (size_t i = 0; i < n; i++) {
    product[n + i] = limbs_add_multiple(product + 2 * i + 1, x + i + 1, n - i - 1, x[i]);
  }
  limb carry = 0;
  for (size_t i = 0; i < n; i++) {
    double_limb square = (double_limb)x[i] * x[i];
    double_limb even = 2 * (double_limb)product[2 * i] + (limb)square + carry;
    double_limb odd = 2 * (double_limb)product[2 * i + 1] + upper_limb(square) + upper_limb(even);
    product[2 * i] = (limb)even;
    product[2 * i + 1] = (limb)odd;
    carry = upper_limb(odd);
  }
}

#endif
