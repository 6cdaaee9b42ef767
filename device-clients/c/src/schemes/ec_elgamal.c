/* A number as its centred residues modulo the largest primes below 2^16, each with its own r. */
#include "curve.h"
#include "modular.h"
#include "pool.h"

enum {
  MAX_VALUE_BITS = 4096,
  MAX_TERMS = 1 << 20,
  ABOVE_PRIMES = 65523,
  /* Twice the greatest sum, and one more prime. */
  MAX_DIGITS = (MAX_VALUE_BITS + 21) / 16 + 3
};

typedef struct {
  uint8_t key[SECSTREAM_POINT_BYTES];
  size_t value_bits;
  size_t count;
  size_t step;
  uint16_t moduli[];
} ec_elgamal;

typedef struct {
  ss_item_header header;
  ss_residue residues[];
} ec_elgamal_item;

static uint32_t prime_below(uint32_t odd) {
  uint32_t candidate = odd - 2;
  for (uint32_t divisor = 3; divisor * divisor <= candidate; divisor += 2) {
    if (candidate % divisor == 0) {
      candidate -= 2;
      divisor = 1;
    }
  }
  return candidate;
}

/* Divides a public number of 16-bit digits, and says whether anything is left. */
static bool divide(uint16_t *digits, size_t count, uint32_t divisor) {
  uint32_t rest = 0;
  bool left = false;
  for (size_t i = count; i > 0; i--) {
    rest = rest << 16 | digits[i - 1];
    digits[i - 1] = (uint16_t)(rest / divisor);
    rest %= divisor;
    left = left || digits[i - 1] != 0;
  }
  return left;
}

/* How many primes it takes for their product to exceed 2 * max_terms * (2^value_bits - 1). */
static size_t count_moduli(const ss_column *column) {
  uint16_t range[MAX_DIGITS];
  size_t digits = (column->value_bits + 21) / 16 + 2;
  uint64_t carry = 0;
  for (size_t i = 0; i < digits; i++, carry >>= 16) {
    size_t ones = 16 * i < column->value_bits ? column->value_bits - 16 * i : 0;
    carry += 2 * column->max_terms * (ones < 16 ? (1U << ones) - 1 : 0xFFFF);
    range[i] = (uint16_t)carry;
  }
  size_t count = 1;
  for (uint32_t prime = prime_below(ABOVE_PRIMES); divide(range, digits, prime); count++) {
    prime = prime_below(prime);
  }
  return count;
}

static size_t item_bytes(size_t count) {
  return ss_item_bytes(sizeof(ec_elgamal_item) + count * sizeof(ss_residue));
}

/* An item, then the magnitude. */
static size_t scratch_bytes(size_t count, size_t value_bits) {
  return item_bytes(count) + ss_limbs_for(value_bits) * SS_LIMB_BYTES;
}

static secstream_status measure(const ss_column *column, ss_sizes *sizes) {
  uint8_t kind = 0;
  size_t bits = 0;
  secstream_status status = ss_read_key_header(column->key, &kind, &bits);
  if (status != SECSTREAM_OK) {
    return status;
  }
  if (kind != 'E' || bits != 256 ||
      column->key.length != SS_KEY_HEADER_BYTES + SS_SHORT_POINT_BYTES || column->value_bits == 0 ||
      column->value_bits > MAX_VALUE_BITS || column->max_terms == 0 ||
      column->max_terms > MAX_TERMS) {
    return SECSTREAM_BUNDLE_ALTERED;
  }
  size_t count = count_moduli(column);
  *sizes = (ss_sizes){.state = sizeof(ec_elgamal) + count * sizeof(uint16_t),
                      .scratch = scratch_bytes(count, column->value_bits),
                      .ciphertext = count * SS_RESIDUE_BYTES,
                      .pool_item = item_bytes(count)};
  return SECSTREAM_OK;
}

static secstream_status start(const ss_cipher *cipher, const ss_column *column) {
  ec_elgamal *state = cipher->state;
  *state = (ec_elgamal){.value_bits = column->value_bits, .count = count_moduli(column)};
  uint32_t prime = ABOVE_PRIMES;
  for (size_t i = 0; i < state->count; i++) {
    prime = prime_below(prime);
    state->moduli[i] = (uint16_t)prime;
  }
  return ss_curve_read_key(cipher->crypto, column->key.data + SS_KEY_HEADER_BYTES, state->key);
}

static secstream_status slice(const ss_cipher *cipher, size_t *step, void *item, bool *whole) {
  const ec_elgamal *state = cipher->state;
  size_t now = (*step)++;
  *whole = *step == state->count * SS_RESIDUE_STEPS;
  return ss_residue_step(cipher->crypto, state->key, now % SS_RESIDUE_STEPS,
                         &((ec_elgamal_item *)item)->residues[now / SS_RESIDUE_STEPS]);
}

static secstream_status precompute(const ss_cipher *cipher, void *item, bool *whole) {
  ec_elgamal *state = cipher->state;
  return ss_item_advance(cipher, slice, &state->step, item, whole);
}

static secstream_status fill(const ss_cipher *cipher, const limb *magnitude, uint32_t negative,
                             uint32_t modulus, ss_residue *residue) {
  const ec_elgamal *state = cipher->state;
  uint32_t rest = 0;
  for (size_t bit = state->value_bits; bit-- > 0;) {
    uint32_t next = (uint32_t)(magnitude[bit / SS_LIMB_BITS] >> (bit % SS_LIMB_BITS)) & 1;
    rest = ss_shift_in(rest, next, modulus);
  }
  uint32_t upper_half = (modulus / 2 - rest) >> 31;
  rest ^= (rest ^ (modulus - rest)) & ss_mask(upper_half);
  return ss_residue_fill(cipher->crypto, residue, rest, negative ^ upper_half);
}

static secstream_status spend(const ss_cipher *cipher, const limb *magnitude, uint32_t negative,
                              ec_elgamal_item *item, uint8_t *out, size_t *length) {
  const ec_elgamal *state = cipher->state;
  secstream_status status = SECSTREAM_OK;
  for (size_t i = 0; status == SECSTREAM_OK && i < state->count; i++) {
    status = fill(cipher, magnitude, negative, state->moduli[i], &item->residues[i]);
  }
  if (status == SECSTREAM_OK) {
    for (size_t i = 0; i < state->count; i++) {
      memcpy(out + i * SS_RESIDUE_BYTES, &item->residues[i], SS_RESIDUE_BYTES);
    }
    *length = state->count * SS_RESIDUE_BYTES;
  }
  ss_wipe(item, item_bytes(state->count));
  return status;
}

static secstream_status encrypt(const ss_cipher *cipher, const ss_plain *plain, uint64_t sequence,
                                void *item, uint8_t *out, size_t *length) {
  (void)sequence;
  const ec_elgamal *state = cipher->state;
  limb *magnitude = (limb *)cipher->scratch + item_bytes(state->count) / SS_LIMB_BYTES;
  uint32_t negative = 0;
  secstream_status status = SECSTREAM_OUT_OF_RANGE;
  if (ss_limbs_read_signed(magnitude, state->value_bits, plain->bytes, &negative)) {
    status = ss_item_obtain(cipher, slice, &item, cipher->scratch);
  }
  if (status == SECSTREAM_OK) {
    status = spend(cipher, magnitude, negative, item, out, length);
  }
  ss_wipe(cipher->scratch, scratch_bytes(state->count, state->value_bits));
  return status;
}

const ss_scheme ss_ec_elgamal = {
    .measure = measure, .start = start, .precompute = precompute, .encrypt = encrypt};
