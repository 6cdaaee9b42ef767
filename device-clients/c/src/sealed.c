/*
 * The ask and the answer by which a bundle reaches a device through a gateway that cannot read it.
 */
#include "bytes.h"
#include "scheme.h"
#include "secstream.h"

enum { VERSION = 1, ID_BYTES = 16, KEY_BYTES = 32, MAX_HOLDING = 64 };
enum { PROVISION_CREDENTIAL = 1, PROVISION_PSEUDONYM = 17, PROVISION_SECRET = 33 };
enum { ASK_NONCE = 17, ASK_COUNT = 33, ANSWER_TEXT = 1 + SECSTREAM_NONCE_BYTES };
enum { NO_NEWS, BUNDLE_FOLLOWS, REVOKED };

static bool is_provision(secstream_bytes provision) {
  return provision.length == SECSTREAM_PROVISION_BYTES && provision.data[0] == VERSION;
}

static secstream_status derive_key(const secstream_crypto *crypto, secstream_bytes provision,
                                   const char *purpose, uint8_t *key) {
  secstream_bytes parts[] = {ss_string("sealed-bundle"), ss_string(purpose)};
  return ss_derive(crypto, ss_slice(provision, PROVISION_SECRET, provision.length), parts, 2, key,
                   KEY_BYTES);
}

secstream_bytes secstream_provision_pseudonym(secstream_bytes provision) {
  return is_provision(provision) ? ss_slice(provision, PROVISION_PSEUDONYM, PROVISION_SECRET)
                                 : ss_string("");
}

secstream_status secstream_ask(const secstream_crypto *crypto, secstream_bytes provision,
                               const uint64_t *holding, size_t count, uint8_t *ask, size_t capacity,
                               size_t *length) {
  if (!is_provision(provision) || count > MAX_HOLDING) {
    return SECSTREAM_INVALID_ARGUMENT;
  }
  size_t total = SECSTREAM_ASK_BYTES + 8 * count;
  if (capacity < total) {
    return SECSTREAM_SHORT_OUTPUT;
  }
  uint8_t nonce[ID_BYTES];
  if (!crypto->random(crypto->context, nonce, sizeof nonce)) {
    return SECSTREAM_NO_ENTROPY;
  }
  memcpy(ask, provision.data, PROVISION_CREDENTIAL + ID_BYTES);
  memcpy(ask + ASK_NONCE, nonce, sizeof nonce);
  ask[ASK_COUNT] = (uint8_t)count;
  for (size_t i = 0; i < count; i++) {
    ss_write_big_endian(ask + ASK_COUNT + 1 + 8 * i, 8, holding[i]);
  }
  uint8_t key[KEY_BYTES];
  uint8_t hash[SECSTREAM_HASH_BYTES];
  secstream_bytes tagged = {ask, total - SECSTREAM_TAG_BYTES};
  bool done =
      derive_key(crypto, provision, "ask", key) == SECSTREAM_OK &&
      crypto->hmac_sha256(crypto->context, (secstream_bytes){key, KEY_BYTES}, &tagged, 1, hash);
  ss_wipe(key, sizeof key);
  if (!done) {
    ss_wipe(ask, total);
    return SECSTREAM_PLATFORM_FAILED;
  }
  memcpy(ask + tagged.length, hash, SECSTREAM_TAG_BYTES);
  *length = total;
  return SECSTREAM_OK;
}

static secstream_status read_news(secstream_bytes text, secstream_bytes *bundle) {
  if (text.data[0] >= REVOKED) {
    return text.data[0] == REVOKED ? SECSTREAM_REVOKED : SECSTREAM_BUNDLE_TOO_NEW;
  }
  if ((text.data[0] == NO_NEWS) != (text.length == 1)) {
    return SECSTREAM_BUNDLE_ALTERED;
  }
  *bundle = ss_slice(text, 1, text.length);
  return SECSTREAM_OK;
}

secstream_status secstream_open_answer(const secstream_crypto *crypto, secstream_bytes provision,
                                       secstream_bytes ask, uint8_t *answer, size_t length,
                                       secstream_bytes *bundle) {
  if (!is_provision(provision) || ask.length < SECSTREAM_ASK_BYTES) {
    return SECSTREAM_INVALID_ARGUMENT;
  }
  if (length > 0 && answer[0] != VERSION) {
    return answer[0] > VERSION ? SECSTREAM_BUNDLE_TOO_NEW : SECSTREAM_BUNDLE_ALTERED;
  }
  if (length < SECSTREAM_ANSWER_BYTES) {
    return SECSTREAM_BUNDLE_CUT_OFF;
  }
  uint8_t key[KEY_BYTES];
  uint8_t *text = answer + ANSWER_TEXT;
  size_t text_bytes = length - ANSWER_TEXT - SECSTREAM_TAG_BYTES;
  secstream_status status = derive_key(crypto, provision, "answer", key);
  if (status == SECSTREAM_OK &&
      !crypto->gcm_open(crypto->context, (secstream_bytes){key, KEY_BYTES}, answer + 1,
                        ss_slice(ask, ASK_NONCE, ASK_COUNT), text, text_bytes, text + text_bytes)) {
    /* A platform may have decrypted it before it checked the tag. */
    ss_wipe(answer, length);
    status = SECSTREAM_BUNDLE_ALTERED;
  }
  ss_wipe(key, sizeof key);
  return status != SECSTREAM_OK ? status : read_news((secstream_bytes){text, text_bytes}, bundle);
}
