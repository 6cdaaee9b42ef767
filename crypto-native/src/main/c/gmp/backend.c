/*
 * The back end on GMP's low-level functions. Secrets meet only the mpn_sec family, and the plain
 * additions and mpn_addmul_1 that it is built from.
 */
#include <gmp.h>

#include "../backend.h"

_Static_assert(GMP_NAIL_BITS == 0, "limbs must use all their bits");

typedef mp_limb_t limb;

static inline limb limbs_add(limb *out, const limb *x, const limb *y, size_t n) {
  return mpn_add_n(out, x, y, (mp_size_t)n);
}

static inline limb limbs_subtract(limb *out, const limb *x, const limb *y, size_t n) {
  return mpn_sub_n(out, x, y, (mp_size_t)n);
}

static inline limb limbs_add_multiple(limb *x, const limb *y, size_t n, limb factor) {
  return mpn_addmul_1(x, y, (mp_size_t)n, factor);
}

static inline void limbs_multiply(limb *product, const limb *x, const limb *y, size_t n) {
  limb no_scratch;
  mpn_sec_mul(product, x, (mp_size_t)n, y, (mp_size_t)n, &no_scratch);
}

static inline void limbs_multiply_public(limb *product, const limb *x, const limb *y, size_t n) {
  mpn_mul_n(product, x, y, (mp_size_t)n);
}

static inline void limbs_square(limb *product, const limb *x, size_t n) {
  limb no_scratch;
  mpn_sec_sqr(product, x, (mp_size_t)n, &no_scratch);
}

#include "../serial/backend.h"

const ss_backend *ss_backend_gmp(void) {
  bool needs_scratch =
      mpn_sec_mul_itch(MAX_LIMBS, MAX_LIMBS) > 0 || mpn_sec_sqr_itch(MAX_LIMBS) > 0;
  return needs_scratch ? NULL : &SERIAL_BACKEND;
}
