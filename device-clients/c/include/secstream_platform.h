/* The statuses of all calls, and what a platform supplies. */
#ifndef SECSTREAM_PLATFORM_H
#define SECSTREAM_PLATFORM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Unless its contract says otherwise, a call that fails has written and changed nothing. */
typedef enum {
  SECSTREAM_OK = 0,
  SECSTREAM_BUNDLE_CUT_OFF,
  SECSTREAM_BUNDLE_ALTERED,
  SECSTREAM_BUNDLE_TOO_NEW,
  SECSTREAM_BUNDLE_OLDER_EPOCH,
  SECSTREAM_BUNDLE_OF_ANOTHER,
  SECSTREAM_LEFT_OUT, /* the contract needs a scheme or a function that this build lacks */
  SECSTREAM_UNKNOWN_STREAM,
  SECSTREAM_UNKNOWN_FIELD,
  SECSTREAM_WRONG_TYPE,
  SECSTREAM_OUT_OF_RANGE,
  SECSTREAM_MISSING_VALUE,
  SECSTREAM_WRONG_DEVICE,
  SECSTREAM_OVERFLOW,
  SECSTREAM_NOT_FLUSHED,
  SECSTREAM_SHORT_OUTPUT,
  SECSTREAM_SHORT_MEMORY,
  SECSTREAM_NO_ENTROPY,
  SECSTREAM_NO_CLOCK,
  SECSTREAM_FULL,
  SECSTREAM_EMPTY,
  SECSTREAM_STORAGE_FAILED,
  SECSTREAM_PLATFORM_FAILED,
  SECSTREAM_REVOKED,
  SECSTREAM_UNREACHABLE,
  SECSTREAM_REFUSED,
  SECSTREAM_INVALID_ARGUMENT
} secstream_status;

typedef struct {
  const uint8_t *data;
  size_t length;
} secstream_bytes;

enum { SECSTREAM_HASH_BYTES = 32, SECSTREAM_NONCE_BYTES = 12, SECSTREAM_TAG_BYTES = 16 };

enum { SECSTREAM_BLOCK_BYTES = 16, SECSTREAM_POINT_BYTES = 65 };

/* An AES key in whatever form the platform likes. It is copied and wiped, but never released. */
typedef struct {
  uint64_t opaque[32];
} secstream_aes;

/* Each function gets `context`, and returns false if it fails. */
typedef struct {
  void *context;
  /* Fails until its generator has been seeded. */
  bool (*random)(void *context, uint8_t *out, size_t length);
  bool (*sha256)(void *context, const secstream_bytes *parts, size_t count, uint8_t *hash);
  bool (*hmac_sha256)(void *context, secstream_bytes key, const secstream_bytes *parts,
                      size_t count, uint8_t *hash);
  /* AES-GCM in place. Opening fails if the tag is wrong. */
  bool (*gcm_seal)(void *context, secstream_bytes key, const uint8_t *nonce,
                   secstream_bytes associated, uint8_t *text, size_t length, uint8_t *tag);
  bool (*gcm_open)(void *context, secstream_bytes key, const uint8_t *nonce,
                   secstream_bytes associated, uint8_t *text, size_t length, const uint8_t *tag);
  /* Takes a key of 16, 24 or 32 bytes. */
  bool (*aes_expand)(void *context, secstream_bytes key, secstream_aes *aes);
  /* Encrypts each of `count` blocks by itself, in place. */
  bool (*aes_blocks)(void *context, const secstream_aes *aes, uint8_t *blocks, size_t count);
  /* Writes `count` blocks of CTR key stream. The whole block `counter` counts, big-endian. */
  bool (*aes_stream)(void *context, const secstream_aes *aes, const uint8_t *counter,
                     uint8_t *blocks, size_t count);
  /*
   * P-256, for ElGamal and EC-ElGamal alone. Points are uncompressed, as in SEC 1. A scalar is
   * secret, big-endian, and from 1 to the order less one. The first sets `out` to scalar * point,
   * where NULL is the generator; the second adds scalar * generator to `point`.
   */
  bool (*p256_multiply)(void *context, const uint8_t *point, secstream_bytes scalar, uint8_t *out);
  bool (*p256_add_multiple)(void *context, uint8_t *point, secstream_bytes scalar);
} secstream_crypto;

#endif
