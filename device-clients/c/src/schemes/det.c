/* A column under AES-SIV. */
#include "siv.h"

typedef struct {
  ss_siv siv;
  size_t max_plain_bytes;
} det;

static secstream_status measure(const ss_column *column, ss_sizes *sizes) {
  if (column->key.length != SS_SIV_KEY_BYTES) {
    return SECSTREAM_BUNDLE_ALTERED;
  }
  *sizes = (ss_sizes){.state = sizeof(det),
                      .ciphertext = SS_SIV_OVERHEAD_BYTES + column->max_plain_bytes};
  return SECSTREAM_OK;
}

static secstream_status start(const ss_cipher *cipher, const ss_column *column) {
  det *state = cipher->state;
  state->max_plain_bytes = column->max_plain_bytes;
  return ss_siv_start(cipher->crypto, &state->siv, column->key.data);
}

static secstream_status encrypt(const ss_cipher *cipher, const ss_plain *plain, uint64_t sequence,
                                void *item, uint8_t *out, size_t *length) {
  (void)sequence;
  (void)item;
  const det *state = cipher->state;
  if (plain->bytes.length > state->max_plain_bytes) {
    return SECSTREAM_OUT_OF_RANGE;
  }
  secstream_status status = ss_siv_encrypt(cipher->crypto, &state->siv, plain->bytes, out);
  if (status == SECSTREAM_OK) {
    *length = SS_SIV_OVERHEAD_BYTES + plain->bytes.length;
  }
  return status;
}

const ss_scheme ss_det = {
    .measure = measure, .start = start, .encrypt = encrypt, .deterministic = true};
