/*
 * Song, Wagner and Perrig's search, construction A: a block for each distinct token, shuffled. A
 * token's word is the start of its hash, in Base64. Finding the tokens branches on the text.
 */
#include "siv.h"

enum {
  DIGEST_BYTES = 16,
  WORD_BYTES = 22,
  CHECK_BYTES = 8,
  BLOCK_BYTES = SS_SIV_OVERHEAD_BYTES + 1 + WORD_BYTES,
  LEFT_BYTES = BLOCK_BYTES - CHECK_BYTES,
  NONCE_BYTES = 16,
  HEADER_BYTES = 8,
  PREAMBLE_BYTES = HEADER_BYTES + 2 + NONCE_BYTES,
  MAX_TOKENS = 65535,
  MAX_DRAWS = 16
};

typedef struct {
  ss_siv words;
  uint8_t check_key[SS_KEY_BYTES];
  uint8_t stream_key[SS_KEY_BYTES];
  uint8_t header[HEADER_BYTES];
  secstream_bytes delimiter;
  size_t max_plain_bytes;
} swp;

typedef struct {
  uint8_t word[1 + WORD_BYTES];
  uint8_t hash[SECSTREAM_HASH_BYTES];
  uint8_t word_key[SECSTREAM_HASH_BYTES];
  uint8_t pad[LEFT_BYTES];
  uint8_t coins[SECSTREAM_HASH_BYTES];
  size_t coins_used; /* in this ciphertext */
  size_t count;
  uint8_t digests[][DIGEST_BYTES];
} swp_scratch;

static size_t most_tokens(size_t text_bytes, secstream_bytes delimiter) {
  size_t gap = delimiter.length == 0 ? 1 : delimiter.length;
  size_t tokens = (text_bytes + gap) / (1 + gap);
  return tokens < MAX_TOKENS ? tokens : MAX_TOKENS;
}

static secstream_status measure(const ss_column *column, ss_sizes *sizes) {
  if (column->key.length < SS_MIN_SEED_BYTES) {
    return SECSTREAM_BUNDLE_ALTERED;
  }
  size_t tokens = most_tokens(column->max_plain_bytes, column->delimiter);
  *sizes = (ss_sizes){.state = sizeof(swp),
                      .scratch = sizeof(swp_scratch) + tokens * DIGEST_BYTES,
                      .ciphertext = PREAMBLE_BYTES + tokens * BLOCK_BYTES};
  return SECSTREAM_OK;
}

static bool derive(const ss_cipher *cipher, const ss_column *column, secstream_bytes purpose,
                   uint8_t *out, size_t length) {
  secstream_bytes parts[] = {SS_LABEL("secstream/swp/1"), SS_LABEL("A/22"), purpose};
  return ss_derive(cipher->crypto, column->key, parts, 3, out, length) == SECSTREAM_OK;
}

static secstream_status start(const ss_cipher *cipher, const ss_column *column) {
  swp *state = cipher->state;
  const uint8_t kind[] = {1, 'W', 'A', WORD_BYTES};
  uint8_t key[SS_SIV_KEY_BYTES];
  memcpy(state->header, kind, sizeof kind);
  state->delimiter = column->delimiter;
  state->max_plain_bytes = column->max_plain_bytes;
  uint8_t *id = state->header + sizeof kind;
  bool done = derive(cipher, column, SS_LABEL("id"), id, SS_KEY_ID_BYTES) &&
              derive(cipher, column, SS_LABEL("check"), state->check_key, SS_KEY_BYTES) &&
              derive(cipher, column, SS_LABEL("stream"), state->stream_key, SS_KEY_BYTES) &&
              derive(cipher, column, SS_LABEL("token"), key, sizeof key) &&
              ss_siv_start(cipher->crypto, &state->words, key) == SECSTREAM_OK;
  ss_wipe(key, sizeof key);
  return ss_platform(done);
}

static bool is_repeat(const swp_scratch *scratch) {
  uint32_t repeat = 0;
  for (size_t i = 0; i < scratch->count; i++) {
    uint32_t differences = 0;
    for (size_t j = 0; j < DIGEST_BYTES; j++) {
      differences |= scratch->digests[i][j] ^ scratch->hash[j];
    }
    repeat |= ss_is_zero(differences);
  }
  return repeat == 1;
}

static secstream_status keep_token(const ss_cipher *cipher, secstream_bytes token) {
  swp_scratch *scratch = cipher->scratch;
  if (!cipher->crypto->sha256(cipher->crypto->context, &token, 1, scratch->hash)) {
    return SECSTREAM_PLATFORM_FAILED;
  }
  if (!is_repeat(scratch)) {
    if (scratch->count == MAX_TOKENS) {
      return SECSTREAM_OUT_OF_RANGE;
    }
    memcpy(scratch->digests[scratch->count++], scratch->hash, DIGEST_BYTES);
  }
  return SECSTREAM_OK;
}

static secstream_status keep_tokens(const ss_cipher *cipher, secstream_bytes text) {
  const swp *state = cipher->state;
  secstream_status status = SECSTREAM_OK;
  size_t first = 0;
  for (size_t at = 0; status == SECSTREAM_OK && at <= text.length;) {
    size_t gap = at == text.length ? 1 : ss_delimiter_at(text, at, state->delimiter);
    if (gap > 0 && at > first) {
      status = keep_token(cipher, (secstream_bytes){text.data + first, at - first});
    }
    at += gap > 0 ? gap : 1;
    first = gap > 0 ? at : first;
  }
  return status;
}

/* Uniform below the bound, and from the same bytes as Java's Random.nextInt. */
static secstream_status draw_below(const secstream_crypto *crypto, uint32_t bound, uint32_t *out) {
  uint8_t bytes[4];
  for (int i = 0; i < MAX_DRAWS && ss_draw(crypto, bytes, sizeof bytes) == SECSTREAM_OK; i++) {
    uint32_t drawn = 0;
    uint32_t rest = 0;
    for (size_t place = 0; place < 31; place++) {
      uint32_t bit = (uint32_t)(bytes[place / 8] >> (7 - place % 8)) & 1;
      drawn = drawn << 1 | bit;
      rest = ss_shift_in(rest, bit, bound);
    }
    *out = (bound & (bound - 1)) == 0 ? (drawn >> 15) * bound >> 16 : rest;
    uint32_t biased = (drawn - rest + bound - 1) >> 31;
    SS_REVEAL(biased);
    if (!biased) {
      return SECSTREAM_OK;
    }
  }
  return SECSTREAM_NO_ENTROPY;
}

/* Fisher and Yates, touching every place that might be swapped. */
static secstream_status shuffle(const secstream_crypto *crypto, swp_scratch *scratch) {
  for (uint32_t left = (uint32_t)scratch->count; left > 1; left--) {
    uint32_t chosen = 0;
    secstream_status status = draw_below(crypto, left, &chosen);
    if (status != SECSTREAM_OK) {
      return status;
    }
    uint8_t *last = scratch->digests[left - 1];
    for (uint32_t i = 0; i + 1 < left; i++) {
      uint32_t mask = ss_mask(ss_is_zero(i ^ chosen));
      for (size_t j = 0; j < DIGEST_BYTES; j++) {
        uint8_t change = (uint8_t)((last[j] ^ scratch->digests[i][j]) & mask);
        last[j] ^= change;
        scratch->digests[i][j] ^= change;
      }
    }
  }
  return SECSTREAM_OK;
}

static uint32_t if_from(uint32_t sextet, uint32_t first, int step) {
  return ss_mask((first - 1 - sextet) >> 31) & (uint32_t)step;
}

/* Without a table, which the sextet would index. */
static uint8_t base64_of(uint32_t sextet) {
  return (uint8_t)(sextet + 'A' + if_from(sextet, 26, 'a' - 'Z' - 1) +
                   if_from(sextet, 52, '0' - 'z' - 1) + if_from(sextet, 62, '+' - '9' - 1) +
                   if_from(sextet, 63, '/' - '+' - 1));
}

static void make_word(const uint8_t *digest, uint8_t *word) {
  word[0] = WORD_BYTES;
  for (size_t i = 0; i < WORD_BYTES; i++) {
    size_t at = 6 * i / 8;
    uint32_t pair = (uint32_t)digest[at] << 8 | (at + 1 < DIGEST_BYTES ? digest[at + 1] : 0U);
    word[1 + i] = base64_of(pair >> (10 - 6 * i % 8) & 63);
  }
}

static bool hmac(const secstream_crypto *crypto, const uint8_t *key, const secstream_bytes *parts,
                 size_t count, uint8_t *hash) {
  return crypto->hmac_sha256(crypto->context, (secstream_bytes){key, SS_KEY_BYTES}, parts, count,
                             hash);
}

/* The next bytes of the stream HMAC(preamble, counter). */
static bool make_pad(const ss_cipher *cipher, const uint8_t *preamble) {
  const swp *state = cipher->state;
  swp_scratch *scratch = cipher->scratch;
  bool done = true;
  for (size_t i = 0; i < LEFT_BYTES; i++, scratch->coins_used++) {
    if (scratch->coins_used % sizeof scratch->coins == 0) {
      uint8_t counter[4];
      ss_write_big_endian(counter, sizeof counter, scratch->coins_used / sizeof scratch->coins);
      secstream_bytes parts[] = {{preamble, PREAMBLE_BYTES}, SS_ARRAY(counter)};
      done = done && hmac(cipher->crypto, state->stream_key, parts, 2, scratch->coins);
    }
    scratch->pad[i] = scratch->coins[scratch->coins_used % sizeof scratch->coins];
  }
  return done;
}

static bool put_block(const ss_cipher *cipher, const uint8_t *preamble, const uint8_t *digest,
                      uint8_t *block) {
  const swp *state = cipher->state;
  const secstream_crypto *crypto = cipher->crypto;
  swp_scratch *scratch = cipher->scratch;
  secstream_bytes left = {block, LEFT_BYTES};
  secstream_bytes pad = SS_ARRAY(scratch->pad);
  make_word(digest, scratch->word);
  bool done =
      ss_siv_encrypt(crypto, &state->words, SS_ARRAY(scratch->word), block) == SECSTREAM_OK &&
      make_pad(cipher, preamble) && hmac(crypto, state->check_key, &left, 1, scratch->word_key) &&
      hmac(crypto, scratch->word_key, &pad, 1, scratch->hash);
  ss_xor(block, scratch->pad, LEFT_BYTES);
  ss_xor(block + LEFT_BYTES, scratch->hash, CHECK_BYTES);
  return done;
}

static secstream_status put_blocks(const ss_cipher *cipher, uint8_t *out, size_t *length) {
  const swp *state = cipher->state;
  const swp_scratch *scratch = cipher->scratch;
  uint8_t preamble[PREAMBLE_BYTES];
  memcpy(preamble, state->header, HEADER_BYTES);
  uint8_t *nonce = ss_write_big_endian(preamble + HEADER_BYTES, 2, scratch->count);
  secstream_status status = ss_draw(cipher->crypto, nonce, NONCE_BYTES);
  if (status != SECSTREAM_OK) {
    return status;
  }
  size_t total = PREAMBLE_BYTES + scratch->count * BLOCK_BYTES;
  for (size_t i = 0; i < scratch->count; i++) {
    if (!put_block(cipher, preamble, scratch->digests[i], out + PREAMBLE_BYTES + i * BLOCK_BYTES)) {
      ss_wipe(out, total);
      return SECSTREAM_PLATFORM_FAILED;
    }
  }
  memcpy(out, preamble, sizeof preamble);
  *length = total;
  return SECSTREAM_OK;
}

static secstream_status encrypt(const ss_cipher *cipher, const ss_plain *plain, uint64_t sequence,
                                void *item, uint8_t *out, size_t *length) {
  (void)sequence;
  (void)item;
  const swp *state = cipher->state;
  swp_scratch *scratch = cipher->scratch;
  secstream_bytes text = plain->null ? SS_LABEL("") : plain->bytes;
  if (text.length > state->max_plain_bytes) {
    return SECSTREAM_OUT_OF_RANGE;
  }
  memset(scratch, 0, sizeof *scratch);
  secstream_status status = keep_tokens(cipher, text);
  if (status == SECSTREAM_OK) {
    status = shuffle(cipher->crypto, scratch);
  }
  if (status == SECSTREAM_OK) {
    status = put_blocks(cipher, out, length);
  }
  ss_wipe(scratch, sizeof *scratch + scratch->count * DIGEST_BYTES);
  return status;
}

const ss_scheme ss_swp = {.measure = measure, .start = start, .encrypt = encrypt};
