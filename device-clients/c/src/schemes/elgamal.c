/* Each half is (g^r, m^2 * h^r), and its tally is one residue under EC-ElGamal. */
#include "comb.h"
#include "curve.h"
#include "pool.h"
#include "product.h"

enum {
  PAIR_BYTES = 2 * SS_GROUP_BYTES,
  COLUMN_BYTES = 2 + SS_HALVES * (SS_HALF_OVERHEAD_BYTES + PAIR_BYTES + SS_RESIDUE_BYTES)
};

typedef struct {
  ss_group group;
  uint8_t tally_key[SECSTREAM_POINT_BYTES];
  size_t step;
  ss_comb comb;
  limb table[SS_COMB_ENTRIES * SS_GROUP_LIMBS];
} elgamal;

typedef struct {
  limb hint[SS_GROUP_LIMBS];
  limb mask[SS_GROUP_LIMBS]; /* in Montgomery form */
  uint8_t exponent[SS_GROUP_EXPONENT_BYTES];
  ss_residue tally;
} half_item;

typedef struct {
  ss_item_header header;
  half_item halves[SS_HALVES];
} elgamal_item;

typedef struct {
  limb wide[2 * SS_GROUP_LIMBS];
  limb spare[SS_GROUP_LIMBS];
  ss_factors factors;
  elgamal_item item;
} elgamal_scratch;

static secstream_status measure(const ss_column *column, ss_sizes *sizes) {
  uint8_t kind = 0;
  size_t bits = 0;
  secstream_status status = ss_read_key_header(column->key, &kind, &bits);
  if (status != SECSTREAM_OK) {
    return status;
  }
  if (kind != 'G' || bits != (size_t)8 * SS_GROUP_BYTES ||
      column->key.length != SS_KEY_HEADER_BYTES + SS_GROUP_BYTES + SS_SHORT_POINT_BYTES) {
    return SECSTREAM_BUNDLE_ALTERED;
  }
  *sizes = (ss_sizes){.state = sizeof(elgamal),
                      .scratch = sizeof(elgamal_scratch),
                      .ciphertext = COLUMN_BYTES,
                      .pool_item = ss_item_bytes(sizeof(elgamal_item))};
  return SECSTREAM_OK;
}

/* 0, 1 and -1 would hide nothing. */
static bool element_hides(const ss_modulus *prime, limb *element) {
  if (!ss_mod_holds(prime, element)) {
    return false;
  }
  for (int sign = 0; sign < 2; sign++) {
    if (element[0] <= 1 && ss_limbs_are_zero(element + 1, SS_GROUP_LIMBS - 1)) {
      return false;
    }
    ss_mod_negate_if(prime, element, 1);
  }
  return true;
}

static secstream_status start(const ss_cipher *cipher, const ss_column *column) {
  elgamal *state = cipher->state;
  elgamal_scratch *scratch = cipher->scratch;
  const uint8_t *element = column->key.data + SS_KEY_HEADER_BYTES;
  state->step = 0;
  state->comb = (ss_comb){.base = element, .exponent_bytes = SS_GROUP_EXPONENT_BYTES};
  ss_group_start(&state->group, scratch->wide);
  ss_modulus prime = ss_group_modulus(&state->group, scratch->wide);
  ss_limbs_read(scratch->spare, SS_GROUP_LIMBS, element);
  if (!element_hides(&prime, scratch->spare)) {
    return SECSTREAM_BUNDLE_ALTERED;
  }
  return ss_curve_read_key(cipher->crypto, element + SS_GROUP_BYTES, state->tally_key);
}

static size_t pair_steps(const elgamal *state) {
  return 1 + SS_GENERATOR_STEPS + 1 + ss_comb_steps(&state->comb);
}

/* Draws r, raises g to it, leaves Montgomery form, and raises h to it. */
static secstream_status pair_step(const ss_cipher *cipher, const ss_modulus *prime, size_t step,
                                  half_item *half) {
  const elgamal *state = cipher->state;
  elgamal_scratch *scratch = cipher->scratch;
  if (step == 0) {
    return ss_draw(cipher->crypto, half->exponent, sizeof half->exponent);
  }
  if (step <= SS_GENERATOR_STEPS) {
    ss_generator_step(prime, half->exponent, NULL, step - 1, half->hint);
  } else if (step == SS_GENERATOR_STEPS + 1) {
    ss_mod_reduce(prime, half->hint, half->hint, SS_GROUP_LIMBS);
  } else {
    ss_comb_step(&state->comb, prime, state->table, half->exponent, step - SS_GENERATOR_STEPS - 2,
                 half->mask, scratch->spare);
  }
  ss_wipe(scratch, offsetof(elgamal_scratch, factors));
  return SECSTREAM_OK;
}

static secstream_status slice(const ss_cipher *cipher, size_t *step, void *item, bool *whole) {
  elgamal *state = cipher->state;
  elgamal_scratch *scratch = cipher->scratch;
  half_item *halves = ((elgamal_item *)item)->halves;
  ss_modulus prime = ss_group_modulus(&state->group, scratch->wide);
  if (!ss_comb_is_built(&state->comb)) {
    ss_comb_build(&state->comb, &prime, state->table, scratch->spare);
    return SECSTREAM_OK;
  }
  size_t now = (*step)++;
  size_t each = pair_steps(state);
  if (now < SS_HALVES * each) {
    return pair_step(cipher, &prime, now % each, &halves[now / each]);
  }
  now -= SS_HALVES * each;
  *whole = now + 1 == (size_t)SS_HALVES * SS_RESIDUE_STEPS;
  return ss_residue_step(cipher->crypto, state->tally_key, now % SS_RESIDUE_STEPS,
                         &halves[now / SS_RESIDUE_STEPS].tally);
}

static secstream_status precompute(const ss_cipher *cipher, void *item, bool *whole) {
  elgamal *state = cipher->state;
  return ss_item_advance(cipher, slice, &state->step, item, whole);
}

static secstream_status spend(const ss_cipher *cipher, elgamal_item *item, uint8_t *out) {
  const elgamal *state = cipher->state;
  elgamal_scratch *scratch = cipher->scratch;
  secstream_status status = SECSTREAM_OK;
  for (size_t i = 0; status == SECSTREAM_OK && i < SS_HALVES; i++) {
    status =
        ss_residue_fill(cipher->crypto, &item->halves[i].tally, scratch->factors.tallies[i], 0);
  }
  for (size_t i = 0; status == SECSTREAM_OK && i < SS_HALVES; i++) {
    half_item *half = &item->halves[i];
    uint8_t *pair = NULL;
    uint8_t *tally = NULL;
    ss_factors_hide(&scratch->factors, i, &state->group, scratch->wide, half->mask);
    ss_half_frame(out, i, PAIR_BYTES, SS_RESIDUE_BYTES, &pair, &tally);
    ss_limbs_write(pair, half->hint, SS_GROUP_LIMBS);
    ss_limbs_write(pair + SS_GROUP_BYTES, half->mask, SS_GROUP_LIMBS);
    memcpy(tally, &half->tally, SS_RESIDUE_BYTES);
    out = tally + SS_RESIDUE_BYTES;
  }
  ss_wipe(item, sizeof *item);
  return status;
}

static secstream_status encrypt(const ss_cipher *cipher, const ss_plain *plain, uint64_t sequence,
                                void *item, uint8_t *out, size_t *length) {
  (void)sequence;
  elgamal_scratch *scratch = cipher->scratch;
  secstream_status status = SECSTREAM_OUT_OF_RANGE;
  if (ss_factors_read(&scratch->factors, plain)) {
    status = ss_item_obtain(cipher, slice, &item, &scratch->item);
  }
  if (status == SECSTREAM_OK) {
    status = spend(cipher, item, out);
  }
  if (status == SECSTREAM_OK) {
    *length = COLUMN_BYTES;
  }
  ss_wipe(scratch, sizeof *scratch);
  return status;
}

const ss_scheme ss_elgamal = {
    .measure = measure, .start = start, .precompute = precompute, .encrypt = encrypt};
