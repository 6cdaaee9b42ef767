/*
 * Each half is m^2 * g^(F(id) - F(id + 1)), and its tally is a SAHE value. Reading s takes the ids
 * 2s and 2s + 1, so an item serves one reading only: the one that is next but for the items before.
 */
#include "mask_series.h"
#include "pool.h"
#include "product.h"

enum { TALLY_BYTES = 16, MASKS = SS_HALVES + 1, MAX_VARINT_BYTES = 9, FIXED_ID_BYTES = 10 };

typedef struct {
  ss_group group;
  ss_series squares;
  ss_series tallies;
  secstream_bytes sender;
  uint8_t session[SS_SESSION_BYTES];
  uint64_t next_sequence;
  uint64_t items_out;
  size_t step;
} smhe;

typedef struct {
  ss_item_header header;
  uint64_t sequence;
  limb masks[SS_HALVES][SS_GROUP_LIMBS]; /* in Montgomery form */
  uint8_t exponents[MASKS][SS_GROUP_EXPONENT_BYTES];
  uint8_t tally_masks[MASKS * TALLY_BYTES];
} smhe_item;

typedef struct {
  limb wide[2 * SS_GROUP_LIMBS];
  ss_factors factors;
  smhe_item item;
} smhe_scratch;

static size_t ids_bytes(size_t sender_bytes, size_t varint_bytes) {
  return FIXED_ID_BYTES + sender_bytes + SS_SESSION_BYTES + varint_bytes;
}

static secstream_status measure(const ss_column *column, ss_sizes *sizes) {
  if (!ss_series_fits(column)) {
    return SECSTREAM_BUNDLE_ALTERED;
  }
  size_t ids = ids_bytes(column->pseudonym.length, (size_t)2 * MAX_VARINT_BYTES);
  size_t half = SS_HALF_OVERHEAD_BYTES + SS_GROUP_BYTES + TALLY_BYTES + 2 * ids;
  *sizes = (ss_sizes){.state = sizeof(smhe),
                      .scratch = sizeof(smhe_scratch),
                      .ciphertext = 2 + SS_HALVES * half,
                      .pool_item = ss_item_bytes(sizeof(smhe_item))};
  return SECSTREAM_OK;
}

static secstream_status start(const ss_cipher *cipher, const ss_column *column) {
  smhe *state = cipher->state;
  memset(state, 0, sizeof *state);
  state->sender = column->pseudonym;
  ss_series_session(column, state->session);
  ss_group_start(&state->group, cipher->scratch);
  secstream_status status =
      ss_series_start(cipher->crypto, &state->squares, column, SS_LABEL("smhe"), SS_LABEL(""),
                      SS_GROUP_EXPONENT_BYTES);
  return status != SECSTREAM_OK
             ? status
             : ss_series_start(cipher->crypto, &state->tallies, column, SS_LABEL("sahe"),
                               SS_LABEL("secstream/smhe/tally/"), TALLY_BYTES);
}

/* Works on the item of the reading that the item names. */
static secstream_status slice(const ss_cipher *cipher, size_t *step, void *memory, bool *whole) {
  const smhe *state = cipher->state;
  smhe_scratch *scratch = cipher->scratch;
  smhe_item *item = memory;
  size_t now = (*step)++;
  if (now == 0) {
    uint64_t id = SS_HALVES * item->sequence;
    secstream_status status =
        ss_series_masks(cipher->crypto, &state->squares, id, MASKS, (uint8_t *)item->exponents);
    return status != SECSTREAM_OK
               ? status
               : ss_series_masks(cipher->crypto, &state->tallies, id, MASKS, item->tally_masks);
  }
  size_t half = (now - 1) / SS_GENERATOR_STEPS;
  ss_modulus prime = ss_group_modulus(&state->group, scratch->wide);
  ss_generator_step(&prime, item->exponents[half], item->exponents[half + 1],
                    (now - 1) % SS_GENERATOR_STEPS, item->masks[half]);
  ss_wipe(scratch->wide, sizeof scratch->wide);
  *whole = now == (size_t)SS_HALVES * SS_GENERATOR_STEPS;
  return SECSTREAM_OK;
}

static secstream_status precompute(const ss_cipher *cipher, void *memory, bool *whole) {
  smhe *state = cipher->state;
  smhe_item *item = memory;
  uint64_t sequence = state->next_sequence + state->items_out;
  if (state->step == 0 || item->sequence != sequence) {
    state->step = 0;
    item->sequence = sequence;
  }
  secstream_status status = ss_item_advance(cipher, slice, &state->step, item, whole);
  state->items_out += *whole;
  return status;
}

static size_t varint_bytes(uint64_t number) {
  size_t bytes = 1;
  for (; number >= 0x80; number >>= 7) {
    bytes++;
  }
  return bytes;
}

/* A weight in zigzag form, and one range of one id. */
static uint8_t *put_weight(uint8_t *out, uint8_t weight, uint64_t id) {
  *out++ = weight;
  *out++ = 1;
  for (; id >= 0x80; id >>= 7) {
    *out++ = (uint8_t)(id | 0x80);
  }
  *out++ = (uint8_t)id;
  *out++ = 0;
  return out;
}

static uint8_t *put_part(uint8_t *out, secstream_bytes part) {
  *out++ = (uint8_t)part.length;
  for (size_t i = 0; i < part.length; i++) {
    *out++ = part.data[i];
  }
  return out;
}

/* One series with two weights: -1 for the next id, and 1 for this. */
static uint8_t *put_ids(uint8_t *out, const smhe *state, uint64_t id) {
  *out++ = 1;
  out = put_part(put_part(out, state->sender), SS_ARRAY(state->session));
  *out++ = 2;
  return put_weight(put_weight(out, 1, id + 1), 2, id);
}

static uint8_t *put_half(const ss_cipher *cipher, smhe_item *item, size_t half, uint8_t *out) {
  const smhe *state = cipher->state;
  smhe_scratch *scratch = cipher->scratch;
  uint64_t id = SS_HALVES * item->sequence + half;
  size_t ids = ids_bytes(state->sender.length, varint_bytes(id) + varint_bytes(id + 1));
  uint8_t *square = NULL;
  uint8_t *tally = NULL;
  ss_half_frame(out, half, SS_GROUP_BYTES + ids, TALLY_BYTES + ids, &square, &tally);
  ss_factors_hide(&scratch->factors, half, &state->group, scratch->wide, item->masks[half]);
  ss_limbs_write(square, item->masks[half], SS_GROUP_LIMBS);
  put_ids(square + SS_GROUP_BYTES, state, id);

  uint8_t count[2];
  ss_write_big_endian(count, sizeof count, scratch->factors.tallies[half]);
  ss_series_hide(&state->tallies, SS_ARRAY(count), item->tally_masks + half * TALLY_BYTES,
                 scratch->wide, tally);
  ss_wipe(count, sizeof count);
  return put_ids(tally + TALLY_BYTES, state, id);
}

/* An item that was made for another reading is dropped. */
static secstream_status obtain(const ss_cipher *cipher, uint64_t sequence, void **item) {
  smhe_item *spare = &((smhe_scratch *)cipher->scratch)->item;
  if (*item != NULL) {
    secstream_status status = ss_item_obtain(cipher, slice, item, spare);
    if (status != SECSTREAM_OK) {
      return status;
    }
    if (((const smhe_item *)*item)->sequence == sequence) {
      return SECSTREAM_OK;
    }
    ss_wipe(*item, sizeof *spare);
    *item = NULL;
  }
  spare->sequence = sequence;
  return ss_item_obtain(cipher, slice, item, spare);
}

static secstream_status encrypt(const ss_cipher *cipher, const ss_plain *plain, uint64_t sequence,
                                void *item, uint8_t *out, size_t *length) {
  if (sequence >= INT64_MAX / SS_HALVES) {
    return SECSTREAM_INVALID_ARGUMENT;
  }
  smhe *state = cipher->state;
  smhe_scratch *scratch = cipher->scratch;
  state->items_out -= item != NULL && state->items_out > 0;
  secstream_status status = ss_factors_read(&scratch->factors, plain)
                                ? obtain(cipher, sequence, &item)
                                : SECSTREAM_OUT_OF_RANGE;
  if (status == SECSTREAM_OK) {
    *length = (size_t)(put_half(cipher, item, 1, put_half(cipher, item, 0, out)) - out);
    state->next_sequence = sequence + 1;
    ss_wipe(item, sizeof(smhe_item));
  }
  ss_wipe(scratch, sizeof *scratch);
  return status;
}

const ss_scheme ss_smhe = {.measure = measure,
                           .start = start,
                           .precompute = precompute,
                           .encrypt = encrypt,
                           .uses_sequence = true};
