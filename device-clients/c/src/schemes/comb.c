#include "comb.h"

static size_t columns_of(const ss_comb *comb) {
  return (8 * comb->exponent_bytes + SS_COMB_TEETH - 1) / SS_COMB_TEETH;
}

/* Entry 1 is the base, and entry 2k is entry k squared once for each column. True when it is. */
static bool build_tooth(ss_comb *comb, const ss_modulus *modulus, limb *table, limb *spare) {
  size_t n = modulus->limbs;
  size_t index = comb->entries_built;
  limb *entry = table + index * n;
  if (!comb->entry_begun) {
    if (index == 1) {
      comb->squarings_left = ss_mod_begin_lift(modulus, entry);
    } else {
      memcpy(entry, table + index / 2 * n, n * SS_LIMB_BYTES);
      comb->squarings_left = columns_of(comb);
    }
    comb->entry_begun = true;
    return false;
  }
  if (comb->squarings_left > 0) {
    ss_mod_square(modulus, entry);
    comb->squarings_left--;
    return false;
  }
  if (index == 1) {
    ss_limbs_read(spare, n, comb->base);
    ss_mod_multiply(modulus, entry, entry, spare);
  }
  comb->entry_begun = false;
  return true;
}

void ss_comb_build(ss_comb *comb, const ss_modulus *modulus, limb *table, limb *spare) {
  size_t n = modulus->limbs;
  size_t index = comb->entries_built;
  size_t upper_bits = index & (index - 1);
  if (index == 0) {
    ss_mod_one(modulus, table);
  } else if (upper_bits != 0) {
    ss_mod_multiply(modulus, table + index * n, table + upper_bits * n,
                    table + (index - upper_bits) * n);
  } else if (!build_tooth(comb, modulus, table, spare)) {
    return;
  }
  comb->entries_built++;
}

/* Each column takes a product, and a squaring lies between two. */
size_t ss_comb_steps(const ss_comb *comb) { return 2 * columns_of(comb) - 1; }

static uint32_t column_bits(const ss_comb *comb, const uint8_t *exponent, size_t column) {
  uint32_t bits = 0;
  size_t place = column;
  for (uint32_t row = 0; place < 8 * comb->exponent_bytes; row++, place += columns_of(comb)) {
    bits |= (uint32_t)(exponent[comb->exponent_bytes - 1 - place / 8] >> (place % 8) & 1) << row;
  }
  return bits;
}

void ss_comb_step(const ss_comb *comb, const ss_modulus *modulus, const limb *table,
                  const uint8_t *exponent, size_t step, limb *power, limb *spare) {
  size_t n = modulus->limbs;
  if (step % 2 == 1) {
    ss_mod_square(modulus, power);
    return;
  }
  uint32_t wanted = column_bits(comb, exponent, columns_of(comb) - 1 - step / 2);
  limb *entry = step == 0 ? power : spare;
  memcpy(entry, table, n * SS_LIMB_BYTES);
  for (uint32_t index = 1; index < SS_COMB_ENTRIES; index++) {
    ss_limbs_copy_if(entry, table + index * n, n, ss_is_zero(index ^ wanted));
  }
  if (step > 0) {
    ss_mod_multiply(modulus, power, power, entry);
  }
}
