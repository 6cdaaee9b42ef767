/* Only BearSSL's constant-time code for 32-bit processors is named, so only that is linked. */
#include "secstream_bearssl.h"

#include <string.h>

#include "scheme.h"

typedef br_aes_ct_ctrcbc_keys aes_key;

_Static_assert(sizeof(aes_key) <= sizeof(secstream_aes), "a key fits the platform's room for it");

static bool draw(void *context, uint8_t *out, size_t length) {
  secstream_bearssl *port = context;
  if (port->seeded) {
    br_hmac_drbg_generate(&port->generator, out, length);
  }
  return port->seeded;
}

static bool sha256(void *context, const secstream_bytes *parts, size_t count, uint8_t *hash) {
  (void)context;
  br_sha256_context digest;
  br_sha256_init(&digest);
  for (size_t i = 0; i < count; i++) {
    br_sha256_update(&digest, parts[i].data, parts[i].length);
  }
  br_sha256_out(&digest, hash);
  ss_wipe(&digest, sizeof digest);
  return true;
}

static bool hmac_sha256(void *context, secstream_bytes key, const secstream_bytes *parts,
                        size_t count, uint8_t *hash) {
  (void)context;
  br_hmac_key_context expanded;
  br_hmac_context mac;
  br_hmac_key_init(&expanded, &br_sha256_vtable, key.data, key.length);
  br_hmac_init(&mac, &expanded, 0);
  for (size_t i = 0; i < count; i++) {
    br_hmac_update(&mac, parts[i].data, parts[i].length);
  }
  br_hmac_out(&mac, hash);
  ss_wipe(&expanded, sizeof expanded);
  ss_wipe(&mac, sizeof mac);
  return true;
}

static bool is_aes_key(secstream_bytes key) {
  return key.length == 16 || key.length == 24 || key.length == 32;
}

/* Seals if `new_tag` is given, and otherwise opens. */
static bool run_gcm(secstream_bytes key, const uint8_t *nonce, secstream_bytes associated,
                    uint8_t *text, size_t length, uint8_t *new_tag, const uint8_t *old_tag) {
  if (!is_aes_key(key)) {
    return false;
  }
  br_aes_ct_ctr_keys aes;
  br_gcm_context gcm;
  br_aes_ct_ctr_init(&aes, key.data, key.length);
  br_gcm_init(&gcm, &aes.vtable, br_ghash_ctmul32);
  br_gcm_reset(&gcm, nonce, SECSTREAM_NONCE_BYTES);
  if (associated.length > 0) {
    br_gcm_aad_inject(&gcm, associated.data, associated.length);
  }
  br_gcm_flip(&gcm);
  if (length > 0) {
    br_gcm_run(&gcm, new_tag != NULL, text, length);
  }
  bool done = true;
  if (new_tag != NULL) {
    br_gcm_get_tag(&gcm, new_tag);
  } else if (br_gcm_check_tag(&gcm, old_tag) != 1) {
    ss_wipe(text, length);
    done = false;
  }
  ss_wipe(&aes, sizeof aes);
  ss_wipe(&gcm, sizeof gcm);
  return done;
}

static bool gcm_seal(void *context, secstream_bytes key, const uint8_t *nonce,
                     secstream_bytes associated, uint8_t *text, size_t length, uint8_t *tag) {
  (void)context;
  return run_gcm(key, nonce, associated, text, length, tag, NULL);
}

static bool gcm_open(void *context, secstream_bytes key, const uint8_t *nonce,
                     secstream_bytes associated, uint8_t *text, size_t length, const uint8_t *tag) {
  (void)context;
  return run_gcm(key, nonce, associated, text, length, NULL, tag);
}

static bool aes_expand(void *context, secstream_bytes key, secstream_aes *aes) {
  (void)context;
  if (is_aes_key(key)) {
    br_aes_ct_ctrcbc_init((aes_key *)aes, key.data, key.length);
  }
  return is_aes_key(key);
}

static bool aes_stream(void *context, const secstream_aes *aes, const uint8_t *counter,
                       uint8_t *blocks, size_t count) {
  (void)context;
  uint8_t running[SECSTREAM_BLOCK_BYTES];
  memcpy(running, counter, sizeof running);
  memset(blocks, 0, count * SECSTREAM_BLOCK_BYTES);
  br_aes_ct_ctrcbc_ctr((const aes_key *)aes, running, blocks, count * SECSTREAM_BLOCK_BYTES);
  ss_wipe(running, sizeof running);
  return true;
}

/* BearSSL has no ECB, but a key stream begins with its counter, encrypted. */
static bool aes_blocks(void *context, const secstream_aes *aes, uint8_t *blocks, size_t count) {
  for (size_t i = 0; i < count; i++, blocks += SECSTREAM_BLOCK_BYTES) {
    aes_stream(context, aes, blocks, blocks, 1);
  }
  return true;
}

#ifndef SS_WITHOUT_P256
static bool p256_multiply(void *context, const uint8_t *point, secstream_bytes scalar,
                          uint8_t *out) {
  (void)context;
  if (point == NULL) {
    return br_ec_p256_m31.mulgen(out, scalar.data, scalar.length, BR_EC_secp256r1) != 0;
  }
  memmove(out, point, SECSTREAM_POINT_BYTES);
  return br_ec_p256_m31.mul(out, SECSTREAM_POINT_BYTES, scalar.data, scalar.length,
                            BR_EC_secp256r1) == 1;
}

static bool p256_add_multiple(void *context, uint8_t *point, secstream_bytes scalar) {
  (void)context;
  const uint8_t once = 1;
  return br_ec_p256_m31.muladd(point, NULL, SECSTREAM_POINT_BYTES, &once, 1, scalar.data,
                               scalar.length, BR_EC_secp256r1) == 1;
}
#endif

void secstream_bearssl_crypto(secstream_crypto *out, secstream_bearssl *port) {
  br_hmac_drbg_init(&port->generator, &br_sha256_vtable, "", 0);
  port->seeded = false;
  *out = (secstream_crypto){.context = port,
                            .random = draw,
                            .sha256 = sha256,
                            .hmac_sha256 = hmac_sha256,
                            .gcm_seal = gcm_seal,
                            .gcm_open = gcm_open,
                            .aes_expand = aes_expand,
                            .aes_blocks = aes_blocks,
                            .aes_stream = aes_stream};
#ifndef SS_WITHOUT_P256
  out->p256_multiply = p256_multiply;
  out->p256_add_multiple = p256_add_multiple;
#endif
}

secstream_status secstream_bearssl_seed(secstream_bearssl *port, secstream_bytes seed) {
  if (seed.length < SECSTREAM_BEARSSL_SEED_BYTES) {
    return SECSTREAM_NO_ENTROPY;
  }
  br_hmac_drbg_update(&port->generator, seed.data, seed.length);
  port->seeded = true;
  return SECSTREAM_OK;
}
