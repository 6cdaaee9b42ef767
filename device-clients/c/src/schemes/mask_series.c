#include "mask_series.h"

enum { MAX_PREFIX_BYTES = 24, MAX_SENDER_BYTES = 255, SIGN_AND_SPARE_BITS = 65 };

static const uint8_t CHECK_FACTOR[] = {0x4F, 0x1B, 0xBC, 0xDC, 0xBF, 0xA5, 0x3E, 0x0B};

bool ss_series_fits(const ss_column *column) {
  return column->key.length == SS_KEY_BYTES && column->boot.length == SS_BOOT_ID_BYTES &&
         column->pseudonym.length <= MAX_SENDER_BYTES && column->place <= UINT16_MAX;
}

void ss_series_session(const ss_column *column, uint8_t *session) {
  memcpy(session, column->boot.data, SS_BOOT_ID_BYTES);
  ss_write_big_endian(session + SS_BOOT_ID_BYTES, 2, column->place);
}

secstream_status ss_series_start(const secstream_crypto *crypto, ss_series *series,
                                 const ss_column *column, secstream_bytes scheme,
                                 secstream_bytes prefix, size_t width) {
  uint8_t context[MAX_PREFIX_BYTES + sizeof column->contract];
  uint8_t session[SS_SESSION_BYTES];
  memcpy(context, prefix.data, prefix.length);
  ss_write_big_endian(context + prefix.length, sizeof column->contract, column->contract);
  ss_series_session(column, session);
  secstream_bytes parts[] = {
      scheme, {context, prefix.length + sizeof column->contract}, SS_ARRAY(session)};
  series->width = width;
  return ss_derive_aes(crypto, column->key, parts, 3, &series->aes);
}

secstream_status ss_series_masks(const secstream_crypto *crypto, const ss_series *series,
                                 uint64_t id, size_t count, uint8_t *masks) {
  /* The counter is the width in 4 bytes, and id * blocks in 12. */
  size_t blocks = ss_series_stride(series->width) / SECSTREAM_BLOCK_BYTES;
  uint64_t low = (id & UINT32_MAX) * blocks;
  uint8_t counter[SECSTREAM_BLOCK_BYTES];
  ss_write_big_endian(counter, 4, series->width);
  ss_write_big_endian(counter + 4, 8, (id >> 32) * blocks + (low >> 32));
  ss_write_big_endian(counter + 12, 4, low);
  return ss_platform(
      crypto->aes_stream(crypto->context, &series->aes, counter, masks, count * blocks));
}

bool ss_series_hide(const ss_series *series, secstream_bytes number, const uint8_t *masks,
                    limb *work, uint8_t *out) {
  size_t n = series->width / SS_LIMB_BYTES;
  limb *value = work;
  limb *sum = work + n;
  limb *spare = work + 2 * n;
  uint32_t negative = 0;
  memset(work, 0, 3 * series->width);
  if (!ss_limbs_read_signed(value, 8 * series->width - SIGN_AND_SPARE_BITS, number, &negative)) {
    return false;
  }
  limbs_subtract(spare, spare, value, n);
  ss_limbs_copy_if(value, spare, n, negative);

  enum { FACTOR_LIMBS = sizeof CHECK_FACTOR / SS_LIMB_BYTES };
  limb factor[FACTOR_LIMBS];
  ss_limbs_read(factor, FACTOR_LIMBS, CHECK_FACTOR);
  ss_limbs_read(sum, n, masks);
  for (size_t i = 0; i < FACTOR_LIMBS; i++) {
    limbs_add_multiple(sum + i, value, n - i, factor[i]);
  }
  ss_limbs_read(spare, n, masks + ss_series_stride(series->width));
  limbs_subtract(sum, sum, spare, n);
  ss_limbs_write(out, sum, n);
  return true;
}
