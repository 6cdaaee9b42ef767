/*
 * Powers of a fixed base by Lim and Lee's comb, one modular product at a time. The exponent is cut
 * into SS_COMB_TEETH rows, and a table has the product for each column of bits. It is read whole.
 */
#ifndef SECSTREAM_COMB_H
#define SECSTREAM_COMB_H

#include "modular.h"

#ifndef SS_COMB_TEETH
#define SS_COMB_TEETH (SS_LIMB_BITS == 64 ? 5 : 2)
#endif

_Static_assert(SS_COMB_TEETH >= 1 && SS_COMB_TEETH <= 8, "a comb has 1 to 8 teeth");

enum { SS_COMB_ENTRIES = 1 << SS_COMB_TEETH };

/* The caller sets the first two, and zeroes the rest. */
typedef struct {
  const uint8_t *base; /* big-endian, and as wide as the modulus */
  size_t exponent_bytes;
  size_t entries_built;
  size_t squarings_left; /* for the next entry */
  bool entry_begun;
} ss_comb;

static inline bool ss_comb_is_built(const ss_comb *comb) {
  return comb->entries_built == SS_COMB_ENTRIES;
}

/* One step towards a table of SS_COMB_ENTRIES numbers. `spare` has room for one. */
void ss_comb_build(ss_comb *comb, const ss_modulus *modulus, limb *table, limb *spare);

size_t ss_comb_steps(const ss_comb *comb);

/* After all steps in order, `power` is the base to the big-endian exponent, in Montgomery form. */
void ss_comb_step(const ss_comb *comb, const ss_modulus *modulus, const limb *table,
                  const uint8_t *exponent, size_t step, limb *power, limb *spare);

#endif
