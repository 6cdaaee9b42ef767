/*
 * CLWW order-revealing encryption. What is encrypted is a bit that is set unless the value is NULL,
 * followed by the value's offset from the least.
 */
#include "schemes.h"

enum { BLOCK = SECSTREAM_BLOCK_BYTES, BLOCK_BITS = 8 * BLOCK, CHECK_BYTES = 4, BATCH = 8 };

typedef struct {
  secstream_aes masks;
  secstream_aes checks;
  secstream_bytes min, max;
  size_t bits;
  uint8_t id[SS_KEY_ID_BYTES];
} ore;

typedef struct {
  uint8_t offset[BLOCK];
  uint8_t block[BLOCK];
  uint8_t prefixes[BATCH * BLOCK];
  uint8_t digits[BLOCK_BITS / 4];
} ore_scratch;

/* A width in which both numbers fit, and either less 2^127. */
static size_t common_width(secstream_bytes x, secstream_bytes y) {
  size_t longer = x.length > y.length ? x.length : y.length;
  return (longer > BLOCK ? longer : BLOCK) + 1;
}

/* Writes x - y, lowest byte first. False unless it is from 0 to 2^127 - 1. */
static bool difference(secstream_bytes x, secstream_bytes y, uint8_t *out) {
  uint32_t borrow = 0;
  uint32_t excess = 0;
  for (size_t i = 0; i < BLOCK || i < common_width(x, y); i++) {
    uint32_t byte = (uint32_t)ss_signed_byte(x, i) - ss_signed_byte(y, i) - borrow;
    borrow = byte >> 31;
    if (i < BLOCK) {
      out[i] = (uint8_t)byte;
    } else {
      excess |= byte & 0xFF;
    }
  }
  uint32_t fits = ss_is_zero(excess | out[BLOCK - 1] >> 7);
  SS_REVEAL(fits);
  return fits == 1;
}

static uint32_t bit_of(const uint8_t *offset, size_t place) {
  return (uint32_t)(offset[place / 8] >> (place % 8)) & 1;
}

/* Zero if the range is empty or too wide. */
static size_t bits_of(const ss_column *column) {
  uint8_t span[BLOCK];
  if (!difference(column->max, column->min, span)) {
    return 0;
  }
  size_t bits = BLOCK_BITS;
  while (bits > 1 && bit_of(span, bits - 2) == 0) {
    bits--;
  }
  return bits;
}

static size_t digit_bytes(size_t bits) { return (bits + 3) / 4; }

/* A byte takes less than three decimal digits, which leaves room for signs and a slash. */
static size_t text_bytes(size_t width) { return 6 * width; }

static secstream_status measure(const ss_column *column, ss_sizes *sizes) {
  size_t bits = bits_of(column);
  if (bits == 0 || column->key.length < SS_MIN_SEED_BYTES) {
    return SECSTREAM_BUNDLE_ALTERED;
  }
  size_t width = common_width(column->min, column->max);
  size_t naming = width + text_bytes(width);
  *sizes = (ss_sizes){.state = sizeof(ore),
                      .scratch = naming > sizeof(ore_scratch) ? naming : sizeof(ore_scratch),
                      .ciphertext = SS_KEY_ID_BYTES + digit_bytes(bits) + CHECK_BYTES};
  return SECSTREAM_OK;
}

/* Writes a public number, lowest byte first, in decimal before `end`, and returns its start. */
static uint8_t *put_decimal(uint8_t *end, uint8_t *number, size_t width) {
  bool negative = number[width - 1] >= 0x80;
  uint32_t carry = 1;
  for (size_t i = 0; negative && i < width; i++, carry >>= 8) {
    carry += number[i] ^ 0xFFU;
    number[i] = (uint8_t)carry;
  }
  for (bool left = true; left;) {
    uint32_t rest = 0;
    left = false;
    for (size_t i = width; i > 0; i--) {
      rest = rest << 8 | number[i - 1];
      number[i - 1] = (uint8_t)(rest / 10);
      rest %= 10;
      left = left || number[i - 1] != 0;
    }
    *--end = (uint8_t)('0' + rest);
  }
  if (negative) {
    *--end = '-';
  }
  return end;
}

/* The key's range as "least/greatest", where the least is NULL's place. */
static secstream_bytes name_range(const ore *state, uint8_t *scratch) {
  size_t width = common_width(state->min, state->max);
  uint8_t *number = scratch;
  uint8_t *end = scratch + width + text_bytes(width);
  for (size_t i = 0; i < width; i++) {
    number[i] = ss_signed_byte(state->max, i);
  }
  uint8_t *text = put_decimal(end, number, width);
  *--text = '/';
  size_t top = state->bits - 1;
  uint32_t borrow = 0;
  for (size_t i = 0; i < width; i++) {
    uint32_t byte = ss_signed_byte(state->min, i) - (i == top / 8 ? 1U << (top % 8) : 0) - borrow;
    borrow = byte >> 31;
    number[i] = (uint8_t)byte;
  }
  text = put_decimal(text, number, width);
  return (secstream_bytes){text, (size_t)(end - text)};
}

static secstream_status start(const ss_cipher *cipher, const ss_column *column) {
  ore *state = cipher->state;
  state->min = column->min;
  state->max = column->max;
  state->bits = bits_of(column);
  secstream_bytes parts[] = {SS_LABEL("secstream/ore/1"), name_range(state, cipher->scratch),
                             SS_LABEL("id")};
  secstream_status status =
      ss_derive(cipher->crypto, column->key, parts, 3, state->id, sizeof state->id);
  if (status == SECSTREAM_OK) {
    parts[2] = SS_LABEL("mask");
    status = ss_derive_aes(cipher->crypto, column->key, parts, 3, &state->masks);
  }
  if (status == SECSTREAM_OK) {
    parts[2] = SS_LABEL("check");
    status = ss_derive_aes(cipher->crypto, column->key, parts, 3, &state->checks);
  }
  return status;
}

/* (a block's number + bit) mod 3. As 256 is 1 modulo 3, the bytes can simply be added. */
static uint32_t digit_of(const uint8_t *block, uint32_t bit) {
  uint32_t sum = bit;
  for (size_t i = 0; i < BLOCK; i++) {
    sum += block[i];
  }
  return sum - 3 * (sum * 43691 >> 17);
}

/* Digit i is bit i plus a function of the bits before it, which a one bit ends. */
static bool make_digits(const ss_cipher *cipher, size_t first, size_t count) {
  const ore *state = cipher->state;
  ore_scratch *scratch = cipher->scratch;
  memset(scratch->prefixes, 0, sizeof scratch->prefixes);
  for (size_t i = first; i < first + count; i++) {
    uint8_t *prefix = scratch->prefixes + (i - first) * BLOCK;
    memcpy(prefix, scratch->block, i / 8);
    prefix[i / 8] = (uint8_t)((scratch->block[i / 8] & 0xFF00 >> (i % 8)) | 0x80 >> (i % 8));
  }
  bool done =
      cipher->crypto->aes_blocks(cipher->crypto->context, &state->masks, scratch->prefixes, count);
  for (size_t i = first; i < first + count; i++) {
    uint32_t bit = (uint32_t)(scratch->block[i / 8] >> (7 - i % 8)) & 1;
    uint32_t digit = digit_of(scratch->prefixes + (i - first) * BLOCK, bit);
    scratch->digits[i / 4] |= (uint8_t)(digit << (6 - 2 * (i % 4)));
  }
  return done;
}

/* Puts the bits at the top of the block. */
static bool fill_block(const ore *state, const ss_plain *plain, ore_scratch *scratch) {
  memset(scratch, 0, sizeof *scratch);
  secstream_bytes value = plain->null ? state->min : plain->bytes;
  if (!difference(state->max, value, scratch->offset) ||
      !difference(value, state->min, scratch->offset)) {
    return false;
  }
  scratch->block[0] = plain->null ? 0 : 0x80;
  for (size_t i = 1; i < state->bits; i++) {
    scratch->block[i / 8] |= (uint8_t)(bit_of(scratch->offset, state->bits - 1 - i) << (7 - i % 8));
  }
  return true;
}

static secstream_status encrypt(const ss_cipher *cipher, const ss_plain *plain, uint64_t sequence,
                                void *item, uint8_t *out, size_t *length) {
  (void)sequence;
  (void)item;
  const ore *state = cipher->state;
  const secstream_crypto *crypto = cipher->crypto;
  ore_scratch *scratch = cipher->scratch;
  secstream_status status =
      fill_block(state, plain, scratch) ? SECSTREAM_OK : SECSTREAM_OUT_OF_RANGE;
  for (size_t i = 0; status == SECSTREAM_OK && i < state->bits; i += BATCH) {
    status = ss_platform(make_digits(cipher, i, state->bits - i < BATCH ? state->bits - i : BATCH));
  }
  if (status == SECSTREAM_OK) {
    status = ss_platform(crypto->aes_blocks(crypto->context, &state->checks, scratch->block, 1));
  }
  if (status == SECSTREAM_OK) {
    size_t digits = digit_bytes(state->bits);
    memcpy(out, state->id, SS_KEY_ID_BYTES);
    memcpy(out + SS_KEY_ID_BYTES, scratch->digits, digits);
    memcpy(out + SS_KEY_ID_BYTES + digits, scratch->block, CHECK_BYTES);
    *length = SS_KEY_ID_BYTES + digits + CHECK_BYTES;
  }
  ss_wipe(scratch, sizeof *scratch);
  return status;
}

const ss_scheme ss_ore = {
    .measure = measure, .start = start, .encrypt = encrypt, .deterministic = true};
