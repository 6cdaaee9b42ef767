/* Algorithm 7 of NIST SP 800-38G, on the platform's AES. */
#include "schemes.h"
#include "secstream.h"

enum {
  BLOCK = SECSTREAM_BLOCK_BYTES,
  ROUNDS = 10,
  MIN_DOMAIN = 1000000,
  MAX_RADIX = 256,
  MAX_HALF_BYTES = SECSTREAM_FF1_MAX_NUMERALS / 2
};

typedef struct {
  const secstream_crypto *crypto;
  secstream_aes aes;
  uint32_t radix;
  size_t half_bytes; /* the standard's b */
  bool failed;
  size_t filled;
  uint8_t mac[BLOCK];
  uint8_t number[MAX_HALF_BYTES + BLOCK];
} ff1;

static void encrypt_blocks(ff1 *state, uint8_t *blocks, size_t count) {
  state->failed |= !state->crypto->aes_blocks(state->crypto->context, &state->aes, blocks, count);
}

/* Feeds the CBC-MAC. */
static void absorb(ff1 *state, const uint8_t *bytes, size_t length) {
  for (size_t i = 0; i < length; i++) {
    state->mac[state->filled++] ^= bytes[i];
    if (state->filled == BLOCK) {
      encrypt_blocks(state, state->mac, 1);
      state->filled = 0;
    }
  }
}

/* number = number * radix + numeral, in so many bytes, big-endian. */
static void push_numeral(ff1 *state, size_t width, uint32_t numeral) {
  uint32_t carry = numeral;
  for (size_t i = width; i > 0; i--, carry >>= 8) {
    carry += state->number[i - 1] * state->radix;
    state->number[i - 1] = (uint8_t)carry;
  }
}

/* Divides by the radix and returns the remainder. The reciprocal is exact below 256 * radix. */
static uint32_t pop_numeral(ff1 *state, size_t width) {
  uint32_t reciprocal = ((UINT32_C(1) << 24) + state->radix - 1) / state->radix;
  uint32_t rest = 0;
  for (size_t i = 0; i < width; i++) {
    rest = rest << 8 | state->number[i];
    state->number[i] = (uint8_t)(rest * reciprocal >> 24);
    rest -= state->number[i] * state->radix;
  }
  return rest;
}

/* The bytes of the greatest number of so many numerals. */
static size_t bytes_for(ff1 *state, size_t numerals) {
  memset(state->number, 0, numerals);
  for (size_t i = 0; i < numerals; i++) {
    push_numeral(state, numerals, state->radix - 1);
  }
  size_t zeros = 0;
  while (state->number[zeros] == 0) {
    zeros++;
  }
  return numerals - zeros;
}

/* Ends the MAC with the round and one half, stretches it, and adds that to the other half. */
static void run_round(ff1 *state, uint8_t round, secstream_bytes source, uint8_t *target,
                      size_t count) {
  memset(state->number, 0, state->half_bytes);
  for (size_t i = 0; i < source.length; i++) {
    push_numeral(state, state->half_bytes, source.data[i]);
  }
  absorb(state, &round, 1);
  absorb(state, state->number, state->half_bytes);

  size_t width = (state->half_bytes + 3) / 4 * 4 + 4;
  size_t blocks = (width + BLOCK - 1) / BLOCK;
  for (size_t i = 0; i < blocks; i++) {
    memcpy(state->number + i * BLOCK, state->mac, BLOCK);
    state->number[i * BLOCK + BLOCK - 1] ^= (uint8_t)i;
  }
  if (blocks > 1) {
    encrypt_blocks(state, state->number + BLOCK, blocks - 1);
  }

  uint32_t carry = 0;
  for (size_t i = count; i > 0; i--) {
    uint32_t less = target[i - 1] + pop_numeral(state, width) + carry - state->radix;
    carry = 1 - (less >> 31);
    target[i - 1] = (uint8_t)(less + (state->radix & ss_mask(less >> 31)));
  }
}

static void run_rounds(ff1 *state, secstream_bytes tweak, uint8_t *numerals, size_t count) {
  size_t lengths[] = {count / 2, count - count / 2};
  uint8_t *halves[] = {numerals, numerals + lengths[0]};
  uint8_t header[BLOCK] = {1, 2, 1, 0, 0, 0, ROUNDS, (uint8_t)lengths[0]};
  ss_write_big_endian(header + 3, 3, state->radix);
  ss_write_big_endian(ss_write_big_endian(header + 8, 4, count), 4, tweak.length);
  state->half_bytes = bytes_for(state, lengths[1]);
  state->filled = 0;
  memset(state->mac, 0, BLOCK);
  absorb(state, header, BLOCK);
  absorb(state, tweak.data, tweak.length);
  for (const uint8_t zero = 0; (state->filled + 1 + state->half_bytes) % BLOCK != 0;) {
    absorb(state, &zero, 1);
  }

  /* The MAC of every round begins alike. */
  size_t filled = state->filled;
  uint8_t *begun = header;
  memcpy(begun, state->mac, BLOCK);
  for (size_t round = 0; round < ROUNDS; round++) {
    size_t target = round % 2;
    state->filled = filled;
    memcpy(state->mac, begun, BLOCK);
    run_round(state, (uint8_t)round, (secstream_bytes){halves[1 - target], lengths[1 - target]},
              halves[target], lengths[target]);
  }
  ss_wipe(begun, BLOCK);
}

static bool is_large_enough(unsigned radix, size_t count) {
  uint32_t domain = 1;
  for (size_t i = 0; i < count && domain < MIN_DOMAIN; i++) {
    domain *= radix;
  }
  return domain >= MIN_DOMAIN;
}

secstream_status secstream_ff1_encrypt(const secstream_crypto *crypto, secstream_bytes key,
                                       secstream_bytes tweak, unsigned radix, uint8_t *numerals,
                                       size_t count) {
  if (crypto == NULL || numerals == NULL || key.data == NULL ||
      (key.length != 16 && key.length != 24 && key.length != 32) || radix < 2 ||
      radix > MAX_RADIX || count > SECSTREAM_FF1_MAX_NUMERALS || !is_large_enough(radix, count)) {
    return SECSTREAM_INVALID_ARGUMENT;
  }
  uint32_t too_large = 0;
  for (size_t i = 0; i < count; i++) {
    too_large |= (radix - 1 - numerals[i]) >> 31;
  }
  SS_REVEAL(too_large);
  if (too_large) {
    return SECSTREAM_OUT_OF_RANGE;
  }
  ff1 state = {.crypto = crypto, .radix = radix};
  bool done = crypto->aes_expand(crypto->context, key, &state.aes);
  if (done) {
    run_rounds(&state, tweak, numerals, count);
    done = !state.failed;
  }
  ss_wipe(numerals, done ? 0 : count);
  ss_wipe(&state, sizeof state);
  return ss_platform(done);
}

secstream_status secstream_ff1_encrypt_integer(const secstream_crypto *crypto, secstream_bytes key,
                                               secstream_bytes tweak, int64_t min, int64_t max,
                                               int64_t *number) {
  uint64_t span = (uint64_t)max - (uint64_t)min;
  if (number == NULL || min > max || span < MIN_DOMAIN - 1) {
    return SECSTREAM_INVALID_ARGUMENT;
  }
  uint64_t offset = (uint64_t)*number - (uint64_t)min;
  if (offset > span) {
    return SECSTREAM_OUT_OF_RANGE;
  }
  uint8_t bits[64];
  size_t count = 0;
  for (uint64_t rest = span; rest != 0; rest >>= 1) {
    count++;
  }
  for (size_t i = 0; i < count; i++) {
    bits[i] = (uint8_t)(offset >> (count - 1 - i) & 1);
  }
  secstream_status status;
  do {
    status = secstream_ff1_encrypt(crypto, key, tweak, 2, bits, count);
    offset = 0;
    for (size_t i = 0; i < count; i++) {
      offset = offset << 1 | bits[i];
    }
  } while (status == SECSTREAM_OK && offset > span);
  if (status == SECSTREAM_OK) {
    *number = (int64_t)((uint64_t)min + offset);
  }
  ss_wipe(bits, sizeof bits);
  return status;
}
