#include "secstream_openssl.h"

#include <limits.h>
#include <openssl/bn.h>
#include <openssl/core_names.h>
#include <openssl/crypto.h>
#include <openssl/ec.h>
#include <openssl/evp.h>
#include <openssl/obj_mac.h>
#include <openssl/params.h>
#include <openssl/rand.h>
#include <string.h>

/* OpenSSL's expanded keys live on the heap and must be freed, so the key itself is kept. */
typedef struct {
  uint8_t key[32];
  size_t length;
} aes_key;

_Static_assert(sizeof(aes_key) <= sizeof(secstream_aes), "a key fits the platform's room for it");

typedef enum { ECB, CTR, GCM } aes_mode;

static bool draw(void *context, uint8_t *out, size_t length) {
  (void)context;
  return length <= INT_MAX && RAND_priv_bytes(out, (int)length) == 1;
}

static bool sha256(void *context, const secstream_bytes *parts, size_t count, uint8_t *hash) {
  (void)context;
  EVP_MD_CTX *digest = EVP_MD_CTX_new();
  bool done = digest != NULL && EVP_DigestInit_ex(digest, EVP_sha256(), NULL) == 1;
  for (size_t i = 0; done && i < count; i++) {
    done = EVP_DigestUpdate(digest, parts[i].data, parts[i].length) == 1;
  }
  done = done && EVP_DigestFinal_ex(digest, hash, NULL) == 1;
  EVP_MD_CTX_free(digest);
  return done;
}

static bool hmac_sha256(void *context, secstream_bytes key, const secstream_bytes *parts,
                        size_t count, uint8_t *hash) {
  (void)context;
  char name[] = "SHA256";
  OSSL_PARAM parameters[] = {OSSL_PARAM_construct_utf8_string(OSSL_MAC_PARAM_DIGEST, name, 0),
                             OSSL_PARAM_construct_end()};
  EVP_MAC *hmac = EVP_MAC_fetch(NULL, "HMAC", NULL);
  EVP_MAC_CTX *mac = hmac == NULL ? NULL : EVP_MAC_CTX_new(hmac);
  /* To OpenSSL, NULL means the previous key and not the empty one. */
  const uint8_t *secret = key.length == 0 ? (const uint8_t *)"" : key.data;
  bool done = mac != NULL && EVP_MAC_init(mac, secret, key.length, parameters) == 1;
  for (size_t i = 0; done && i < count; i++) {
    done = parts[i].length == 0 || EVP_MAC_update(mac, parts[i].data, parts[i].length) == 1;
  }
  size_t written = 0;
  done = done && EVP_MAC_final(mac, hash, &written, SECSTREAM_HASH_BYTES) == 1;
  EVP_MAC_CTX_free(mac);
  EVP_MAC_free(hmac);
  return done;
}

static const EVP_CIPHER *aes_of(size_t key_bytes, aes_mode mode) {
  switch (key_bytes) {
    case 16:
      return (const EVP_CIPHER *[]){EVP_aes_128_ecb(), EVP_aes_128_ctr(), EVP_aes_128_gcm()}[mode];
    case 24:
      return (const EVP_CIPHER *[]){EVP_aes_192_ecb(), EVP_aes_192_ctr(), EVP_aes_192_gcm()}[mode];
    case 32:
      return (const EVP_CIPHER *[]){EVP_aes_256_ecb(), EVP_aes_256_ctr(), EVP_aes_256_gcm()}[mode];
    default:
      return NULL;
  }
}

/* NULL if it fails. */
static EVP_CIPHER_CTX *begin(secstream_bytes key, aes_mode mode, const uint8_t *iv, bool encrypt) {
  const EVP_CIPHER *aes = aes_of(key.length, mode);
  EVP_CIPHER_CTX *cipher = aes == NULL ? NULL : EVP_CIPHER_CTX_new();
  if (cipher != NULL && EVP_CipherInit_ex(cipher, aes, NULL, key.data, iv, encrypt) != 1) {
    EVP_CIPHER_CTX_free(cipher);
    return NULL;
  }
  return cipher;
}

static bool feed(EVP_CIPHER_CTX *cipher, uint8_t *out, const uint8_t *in, size_t length) {
  int written = 0;
  return cipher != NULL && length <= INT_MAX &&
         (length == 0 || EVP_CipherUpdate(cipher, out, &written, in, (int)length) == 1);
}

static bool finish(EVP_CIPHER_CTX *cipher) {
  uint8_t nothing[SECSTREAM_BLOCK_BYTES];
  int written = 0;
  return EVP_CipherFinal_ex(cipher, nothing, &written) == 1;
}

static bool gcm_seal(void *context, secstream_bytes key, const uint8_t *nonce,
                     secstream_bytes associated, uint8_t *text, size_t length, uint8_t *tag) {
  (void)context;
  EVP_CIPHER_CTX *cipher = begin(key, GCM, nonce, true);
  bool done = feed(cipher, NULL, associated.data, associated.length) &&
              feed(cipher, text, text, length) && finish(cipher) &&
              EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_GCM_GET_TAG, SECSTREAM_TAG_BYTES, tag) == 1;
  EVP_CIPHER_CTX_free(cipher);
  return done;
}

static bool gcm_open(void *context, secstream_bytes key, const uint8_t *nonce,
                     secstream_bytes associated, uint8_t *text, size_t length, const uint8_t *tag) {
  (void)context;
  uint8_t wanted[SECSTREAM_TAG_BYTES];
  memcpy(wanted, tag, sizeof wanted);
  EVP_CIPHER_CTX *cipher = begin(key, GCM, nonce, false);
  bool done = feed(cipher, NULL, associated.data, associated.length) &&
              feed(cipher, text, text, length) &&
              EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_GCM_SET_TAG, sizeof wanted, wanted) == 1 &&
              finish(cipher);
  EVP_CIPHER_CTX_free(cipher);
  if (!done && length > 0) {
    OPENSSL_cleanse(text, length);
  }
  return done;
}

static bool aes_expand(void *context, secstream_bytes key, secstream_aes *aes) {
  (void)context;
  if (aes_of(key.length, ECB) == NULL) {
    return false;
  }
  aes_key kept = {.length = key.length};
  memcpy(kept.key, key.data, key.length);
  memcpy(aes, &kept, sizeof kept);
  OPENSSL_cleanse(&kept, sizeof kept);
  return true;
}

static bool run_aes(const secstream_aes *aes, aes_mode mode, const uint8_t *counter,
                    uint8_t *blocks, size_t count) {
  aes_key kept;
  memcpy(&kept, aes, sizeof kept);
  EVP_CIPHER_CTX *cipher = begin((secstream_bytes){kept.key, kept.length}, mode, counter, true);
  bool done = feed(cipher, blocks, blocks, count * SECSTREAM_BLOCK_BYTES);
  EVP_CIPHER_CTX_free(cipher);
  OPENSSL_cleanse(&kept, sizeof kept);
  return done;
}

static bool aes_blocks(void *context, const secstream_aes *aes, uint8_t *blocks, size_t count) {
  (void)context;
  return run_aes(aes, ECB, NULL, blocks, count);
}

static bool aes_stream(void *context, const secstream_aes *aes, const uint8_t *counter,
                       uint8_t *blocks, size_t count) {
  (void)context;
  memset(blocks, 0, count * SECSTREAM_BLOCK_BYTES);
  return run_aes(aes, CTR, counter, blocks, count);
}

static bool read_point(const EC_GROUP *curve, EC_POINT *point, const uint8_t *bytes) {
  return EC_POINT_oct2point(curve, point, bytes, SECSTREAM_POINT_BYTES, NULL) == 1;
}

/* scalar * base + addend. One scalar for each call keeps OpenSSL on its constant-time path. */
static bool combine(const uint8_t *base, secstream_bytes scalar, const uint8_t *addend,
                    uint8_t *out) {
  EC_GROUP *curve = EC_GROUP_new_by_curve_name(NID_X9_62_prime256v1);
  if (curve == NULL) {
    return false;
  }
  EC_POINT *given = EC_POINT_new(curve);
  EC_POINT *result = EC_POINT_new(curve);
  BIGNUM *factor = BN_bin2bn(scalar.data, (int)scalar.length, NULL);
  bool done = given != NULL && result != NULL && factor != NULL;
  if (done) {
    BN_set_flags(factor, BN_FLG_CONSTTIME);
    done = base == NULL ? EC_POINT_mul(curve, result, factor, NULL, NULL, NULL) == 1
                        : read_point(curve, given, base) &&
                              EC_POINT_mul(curve, result, NULL, given, factor, NULL) == 1;
  }
  if (done && addend != NULL) {
    done = read_point(curve, given, addend) && EC_POINT_add(curve, result, result, given, NULL);
  }
  done = done && EC_POINT_point2oct(curve, result, POINT_CONVERSION_UNCOMPRESSED, out,
                                    SECSTREAM_POINT_BYTES, NULL) == SECSTREAM_POINT_BYTES;
  BN_clear_free(factor);
  EC_POINT_clear_free(result);
  EC_POINT_clear_free(given);
  EC_GROUP_free(curve);
  return done;
}

static bool p256_multiply(void *context, const uint8_t *point, secstream_bytes scalar,
                          uint8_t *out) {
  (void)context;
  return combine(point, scalar, NULL, out);
}

static bool p256_add_multiple(void *context, uint8_t *point, secstream_bytes scalar) {
  (void)context;
  return combine(NULL, scalar, point, point);
}

void secstream_openssl_crypto(secstream_crypto *out) {
  *out = (secstream_crypto){.random = draw,
                            .sha256 = sha256,
                            .hmac_sha256 = hmac_sha256,
                            .gcm_seal = gcm_seal,
                            .gcm_open = gcm_open,
                            .aes_expand = aes_expand,
                            .aes_blocks = aes_blocks,
                            .aes_stream = aes_stream,
                            .p256_multiply = p256_multiply,
                            .p256_add_multiple = p256_add_multiple};
}
