/* Reading, deriving and wiping keys. */
#include "schemes.h"

enum { MAX_PARTS = 8, MAX_DERIVED_BYTES = 255 * SECSTREAM_HASH_BYTES, KEY_VERSION = 1 };

void ss_wipe(void *memory, size_t length) {
  /* The compiler cannot know what a volatile pointer calls, so it cannot drop the call. */
  void *(*volatile fill)(void *, int, size_t) = memset;
  if (length > 0) {
    fill(memory, 0, length);
  }
}

secstream_status ss_derive(const secstream_crypto *crypto, secstream_bytes secret,
                           const secstream_bytes *parts, size_t count, uint8_t *out,
                           size_t length) {
  if (count > MAX_PARTS || length > MAX_DERIVED_BYTES) {
    return SECSTREAM_INVALID_ARGUMENT;
  }
  const uint8_t no_salt[SECSTREAM_HASH_BYTES] = {0};
  uint8_t key[SECSTREAM_HASH_BYTES];
  uint8_t block[SECSTREAM_HASH_BYTES];
  uint8_t previous[SECSTREAM_HASH_BYTES];
  uint8_t lengths[MAX_PARTS][4];
  uint8_t counter = 1;
  secstream_bytes message[2 * MAX_PARTS + 2] = {{previous, 0}};
  for (size_t i = 0; i < count; i++) {
    ss_write_big_endian(lengths[i], sizeof lengths[i], parts[i].length);
    message[2 * i + 1] = SS_ARRAY(lengths[i]);
    message[2 * i + 2] = parts[i];
  }
  message[2 * count + 1] = (secstream_bytes){&counter, 1};

  bool done = crypto->hmac_sha256(crypto->context, SS_ARRAY(no_salt), &secret, 1, key);
  for (size_t at = 0; done && at < length; at += sizeof block, counter++) {
    done = crypto->hmac_sha256(crypto->context, SS_ARRAY(key), message, 2 * count + 2, block);
    memcpy(out + at, block, length - at < sizeof block ? length - at : sizeof block);
    memcpy(previous, block, sizeof block);
    message[0].length = sizeof previous;
  }
  ss_wipe(out, done ? 0 : length);
  ss_wipe(key, sizeof key);
  ss_wipe(block, sizeof block);
  ss_wipe(previous, sizeof previous);
  return ss_platform(done);
}

secstream_status ss_derive_aes(const secstream_crypto *crypto, secstream_bytes secret,
                               const secstream_bytes *parts, size_t count, secstream_aes *aes) {
  uint8_t key[SS_KEY_BYTES];
  secstream_status status = ss_derive(crypto, secret, parts, count, key, sizeof key);
  if (status == SECSTREAM_OK) {
    status = ss_platform(crypto->aes_expand(crypto->context, SS_ARRAY(key), aes));
  }
  ss_wipe(key, sizeof key);
  return status;
}

secstream_status ss_read_key_header(secstream_bytes key, uint8_t *kind, size_t *bits) {
  if (key.length < SS_KEY_HEADER_BYTES || key.data[0] < KEY_VERSION) {
    return SECSTREAM_BUNDLE_ALTERED;
  }
  if (key.data[0] > KEY_VERSION) {
    return SECSTREAM_BUNDLE_TOO_NEW;
  }
  *kind = key.data[1];
  *bits = (size_t)key.data[2] << 8 | key.data[3];
  return SECSTREAM_OK;
}
