/*
 * A ciphertext is (1 + mN) * r = r + m * rN modulo N^2, where r is a random power of the key's
 * base. An item has r and rN, so encrypting takes one row of a product for each limb of m.
 */
#include "comb.h"
#include "pool.h"

enum { UNUSED_BITS = 130, MAX_ORDER_BITS = 256 };

typedef struct {
  const uint8_t *root; /* N, big-endian */
  size_t limbs;        /* of N^2, and of every number here */
  size_t plain_bits;
  size_t step;
  ss_comb comb;
  limb numbers[]; /* N^2, then the comb's table */
} paillier;

/*
 * r, then rN times 2 to the bits of m's limbs, by which Montgomery's method divides. Until the
 * last step the second holds the exponent.
 */
typedef struct {
  ss_item_header header;
  limb numbers[];
} paillier_item;

/* The scratch has a product, a spare number, and an item. */
enum { SPARE_AT = 2, ITEM_AT = 3 };

static size_t item_bytes(size_t limbs) {
  return ss_item_bytes(sizeof(paillier_item) + 2 * limbs * SS_LIMB_BYTES);
}

static size_t scratch_bytes(size_t limbs) {
  return ITEM_AT * limbs * SS_LIMB_BYTES + item_bytes(limbs);
}

static limb *in_scratch(const ss_cipher *cipher, size_t place) {
  const paillier *state = cipher->state;
  return (limb *)cipher->scratch + place * state->limbs;
}

static ss_modulus square_of(const ss_cipher *cipher) {
  const paillier *state = cipher->state;
  return ss_modulus_of(state->numbers, state->limbs, cipher->scratch);
}

static secstream_status read_key(const ss_column *column, paillier *out) {
  uint8_t kind = 0;
  size_t bits = 0;
  secstream_status status = ss_read_key_header(column->key, &kind, &bits);
  if (status != SECSTREAM_OK) {
    return status;
  }
  const uint8_t *root = column->key.data + SS_KEY_HEADER_BYTES;
  size_t width = bits / 8;
  if ((kind != 'P' && kind != 'p') ||
      (bits != 512 && bits != 1024 && bits != 2048 && bits != 3072) ||
      column->key.length != SS_KEY_HEADER_BYTES + 3 * width || root[0] < 0x80 ||
      root[width - 1] % 2 == 0 || column->total_bits == 0 ||
      column->total_bits > bits - UNUSED_BITS) {
    return SECSTREAM_BUNDLE_ALTERED;
  }
  size_t order_bits = bits / 8 < MAX_ORDER_BITS ? bits / 8 : MAX_ORDER_BITS;
  size_t exponent_bits = kind == 'p' ? 2 * order_bits : bits / 2;
  *out = (paillier){.root = root,
                    .limbs = ss_limbs_for(2 * bits),
                    .plain_bits = column->total_bits,
                    .comb = {.base = root + width, .exponent_bytes = exponent_bits / 8}};
  return SECSTREAM_OK;
}

static secstream_status measure(const ss_column *column, ss_sizes *sizes) {
  paillier key;
  secstream_status status = read_key(column, &key);
  if (status == SECSTREAM_OK) {
    size_t width = key.limbs * SS_LIMB_BYTES;
    *sizes = (ss_sizes){.state = sizeof key + (1 + SS_COMB_ENTRIES) * width,
                        .scratch = scratch_bytes(key.limbs),
                        .ciphertext = width,
                        .pool_item = item_bytes(key.limbs)};
  }
  return status;
}

/* A base that is 0, 1 or -1 modulo N would hide nothing. Both sides are compared divided by R. */
static bool base_hides(const ss_modulus *root, const limb *base, limb *residue, limb *unit) {
  size_t n = root->limbs;
  const limb one = 1;
  ss_mod_reduce(root, residue, base, 2 * n);
  ss_mod_reduce(root, unit, &one, 1);
  bool hides = !ss_limbs_are_zero(residue, n) && memcmp(residue, unit, n * SS_LIMB_BYTES) != 0;
  ss_mod_add(root, residue, unit);
  return hides && !ss_limbs_are_zero(residue, n);
}

static secstream_status start(const ss_cipher *cipher, const ss_column *column) {
  paillier *state = cipher->state;
  secstream_status status = read_key(column, state);
  if (status != SECSTREAM_OK) {
    return status;
  }
  size_t half = state->limbs / 2;
  limb *root = in_scratch(cipher, 1);
  limb *base = in_scratch(cipher, 2);
  limb *spare = in_scratch(cipher, 3);
  ss_limbs_read(root, half, state->root);
  ss_limbs_read(base, state->limbs, state->comb.base);
  limbs_square(state->numbers, root, half);
  ss_modulus square = square_of(cipher);
  ss_modulus modulus = ss_modulus_of(root, half, cipher->scratch);
  return ss_mod_holds(&square, base) && base_hides(&modulus, base, spare, spare + half)
             ? SECSTREAM_OK
             : SECSTREAM_BUNDLE_ALTERED;
}

static secstream_status slice(const ss_cipher *cipher, size_t *step, void *item, bool *whole) {
  paillier *state = cipher->state;
  size_t n = state->limbs;
  ss_modulus square = square_of(cipher);
  limb *table = state->numbers + n;
  limb *spare = in_scratch(cipher, SPARE_AT);
  limb *r = ((paillier_item *)item)->numbers;
  uint8_t *exponent = (uint8_t *)(r + n);
  size_t power_steps = ss_comb_steps(&state->comb);
  if (*step == 0) {
    ++*step;
    return ss_draw(cipher->crypto, exponent, state->comb.exponent_bytes);
  }
  if (!ss_comb_is_built(&state->comb)) {
    ss_comb_build(&state->comb, &square, table, spare);
    return SECSTREAM_OK;
  }
  if (*step <= power_steps) {
    ss_comb_step(&state->comb, &square, table, exponent, *step - 1, r, spare);
  } else if (*step == power_steps + 1) {
    memset(spare, 0, n * SS_LIMB_BYTES);
    ss_limbs_read(spare + ss_limbs_for(state->plain_bits), n / 2, state->root);
    ss_mod_multiply(&square, r + n, r, spare);
  } else {
    ss_mod_reduce(&square, r, r, n);
    *whole = true;
  }
  ++*step;
  ss_wipe(cipher->scratch, ITEM_AT * n * SS_LIMB_BYTES);
  return SECSTREAM_OK;
}

static secstream_status precompute(const ss_cipher *cipher, void *item, bool *whole) {
  paillier *state = cipher->state;
  return ss_item_advance(cipher, slice, &state->step, item, whole);
}

static secstream_status encrypt(const ss_cipher *cipher, const ss_plain *plain, uint64_t sequence,
                                void *item, uint8_t *out, size_t *length) {
  (void)sequence;
  const paillier *state = cipher->state;
  size_t n = state->limbs;
  limb *magnitude = in_scratch(cipher, SPARE_AT);
  uint32_t negative = 0;
  secstream_status status = ss_item_obtain(cipher, slice, &item, in_scratch(cipher, ITEM_AT));
  if (status == SECSTREAM_OK &&
      !ss_limbs_read_signed(magnitude, state->plain_bits, plain->bytes, &negative)) {
    status = SECSTREAM_OUT_OF_RANGE;
  }
  if (status == SECSTREAM_OK) {
    ss_modulus square = square_of(cipher);
    limb *r = ((paillier_item *)item)->numbers;
    ss_mod_multiply_short(&square, r + n, r + n, magnitude, ss_limbs_for(state->plain_bits));
    ss_mod_negate_if(&square, r + n, negative);
    ss_mod_add(&square, r, r + n);
    ss_limbs_write(out, r, n);
    *length = n * SS_LIMB_BYTES;
    ss_wipe(item, item_bytes(n));
  }
  ss_wipe(cipher->scratch, scratch_bytes(n));
  return status;
}

const ss_scheme ss_paillier = {
    .measure = measure, .start = start, .precompute = precompute, .encrypt = encrypt};
