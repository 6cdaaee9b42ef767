/* A column under AES-GCM. The key is new with each boot, and the nonce names column and reading. */
#include "schemes.h"

typedef struct {
  uint8_t key[SS_KEY_BYTES];
  uint8_t contract[8];
  uint32_t place;
  size_t max_plain_bytes;
} gcm;

static secstream_status measure(const ss_column *column, ss_sizes *sizes) {
  if (column->key.length < SS_MIN_SEED_BYTES) {
    return SECSTREAM_BUNDLE_ALTERED;
  }
  *sizes =
      (ss_sizes){.state = sizeof(gcm), .ciphertext = column->max_plain_bytes + SECSTREAM_TAG_BYTES};
  return SECSTREAM_OK;
}

static secstream_status start(const ss_cipher *cipher, const ss_column *column) {
  gcm *state = cipher->state;
  *state = (gcm){.place = column->place, .max_plain_bytes = column->max_plain_bytes};
  ss_write_big_endian(state->contract, sizeof state->contract, column->contract);
  secstream_bytes parts[] = {SS_LABEL("boot"), column->boot, column->stream};
  return ss_derive(cipher->crypto, column->key, parts, 3, state->key, sizeof state->key);
}

static secstream_status encrypt(const ss_cipher *cipher, const ss_plain *plain, uint64_t sequence,
                                void *item, uint8_t *out, size_t *length) {
  (void)item;
  const gcm *state = cipher->state;
  const secstream_crypto *crypto = cipher->crypto;
  size_t bytes = plain->bytes.length;
  if (bytes > state->max_plain_bytes) {
    return SECSTREAM_OUT_OF_RANGE;
  }
  uint8_t nonce[SECSTREAM_NONCE_BYTES];
  ss_write_big_endian(ss_write_big_endian(nonce, 4, state->place), 8, sequence);
  if (bytes > 0) {
    memmove(out, plain->bytes.data, bytes);
  }
  if (!crypto->gcm_seal(crypto->context, SS_ARRAY(state->key), nonce, SS_ARRAY(state->contract),
                        out, bytes, out + bytes)) {
    ss_wipe(out, bytes + SECSTREAM_TAG_BYTES);
    return SECSTREAM_PLATFORM_FAILED;
  }
  *length = bytes + SECSTREAM_TAG_BYTES;
  return SECSTREAM_OK;
}

const ss_scheme ss_gcm = {
    .measure = measure, .start = start, .encrypt = encrypt, .uses_sequence = true};
