/* A bare masked value, whose id is the sequence number. Each mask serves two readings in a row. */
#include "mask_series.h"

enum { MAX_PLAIN_BITS = 1 << 15, SIGN_AND_SPARE_BITS = 65 };

typedef struct {
  ss_series series;
  bool has_mask;
  uint64_t mask_id;
  uint8_t mask[];
} sahe;

static size_t width_of(const ss_column *column) {
  return ((size_t)column->total_bits + SIGN_AND_SPARE_BITS + 63) / 64 * 8;
}

/* Three numbers, then two masks. */
static size_t scratch_bytes(size_t width) { return 3 * width + 2 * ss_series_stride(width); }

static secstream_status measure(const ss_column *column, ss_sizes *sizes) {
  if (!ss_series_fits(column) || column->total_bits == 0 || column->total_bits > MAX_PLAIN_BITS) {
    return SECSTREAM_BUNDLE_ALTERED;
  }
  size_t width = width_of(column);
  *sizes = (ss_sizes){
      .state = sizeof(sahe) + width, .scratch = scratch_bytes(width), .ciphertext = width};
  return SECSTREAM_OK;
}

static secstream_status start(const ss_cipher *cipher, const ss_column *column) {
  sahe *state = cipher->state;
  state->has_mask = false;
  return ss_series_start(cipher->crypto, &state->series, column, SS_LABEL("sahe"), SS_LABEL(""),
                         width_of(column));
}

static secstream_status encrypt(const ss_cipher *cipher, const ss_plain *plain, uint64_t sequence,
                                void *item, uint8_t *out, size_t *length) {
  (void)item;
  if (sequence >= INT64_MAX) {
    return SECSTREAM_INVALID_ARGUMENT;
  }
  sahe *state = cipher->state;
  size_t width = state->series.width;
  uint8_t *masks = (uint8_t *)cipher->scratch + 3 * width;
  uint8_t *next = masks + ss_series_stride(width);
  secstream_status status;
  if (state->has_mask && state->mask_id == sequence) {
    memcpy(masks, state->mask, width);
    status = ss_series_masks(cipher->crypto, &state->series, sequence + 1, 1, next);
  } else {
    status = ss_series_masks(cipher->crypto, &state->series, sequence, 2, masks);
  }
  if (status == SECSTREAM_OK &&
      !ss_series_hide(&state->series, plain->bytes, masks, cipher->scratch, out)) {
    status = SECSTREAM_OUT_OF_RANGE;
  }
  if (status == SECSTREAM_OK) {
    memcpy(state->mask, next, width);
    state->mask_id = sequence + 1;
    state->has_mask = true;
    *length = width;
  }
  ss_wipe(cipher->scratch, scratch_bytes(width));
  return status;
}

const ss_scheme ss_sahe = {
    .measure = measure, .start = start, .encrypt = encrypt, .uses_sequence = true};
