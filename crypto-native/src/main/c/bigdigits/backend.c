/* The back end on BigDigits 2.6. Its additions and multiplications branch on their operands. */
#include <bigdigits.h>

#include "../backend.h"

typedef DIGIT_T limb;

static inline limb limbs_add(limb *out, const limb *x, const limb *y, size_t n) {
  /* BigDigits lets a result replace its first operand only. */
  limb second[2 * (SS_MAX_ROOT_BYTES / sizeof(limb) + 1)];
  mpSetEqual(second, y, n);
  return mpAdd(out, x, second, n);
}

static inline limb limbs_subtract(limb *out, const limb *x, const limb *y, size_t n) {
  limb second[2 * (SS_MAX_ROOT_BYTES / sizeof(limb) + 1)];
  mpSetEqual(second, y, n);
  return mpSubtract(out, x, second, n);
}

static inline limb limbs_add_multiple(limb *x, const limb *y, size_t n, limb factor) {
  limb multiple[SS_MAX_ROOT_BYTES / sizeof(limb) + 1];
  limb above = mpShortMult(multiple, y, factor, n);
  return above + mpAdd(x, x, multiple, n);
}

static inline void limbs_multiply(limb *product, const limb *x, const limb *y, size_t n) {
  mpMultiply(product, x, y, n);
}

static inline void limbs_multiply_public(limb *product, const limb *x, const limb *y, size_t n) {
  mpMultiply(product, x, y, n);
}

static inline void limbs_square(limb *product, const limb *x, size_t n) { mpSquare(product, x, n); }

#include "../serial/backend.h"

const ss_backend *ss_backend_bigdigits(void) { return &SERIAL_BACKEND; }
