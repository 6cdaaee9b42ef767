/* The platform's primitives from BearSSL, with no heap. Link with secstream_bearssl. */
#ifndef SECSTREAM_BEARSSL_H
#define SECSTREAM_BEARSSL_H

#include <bearssl.h>

#include "secstream.h"

enum { SECSTREAM_BEARSSL_SEED_BYTES = 32 };

/* The random generator, HMAC-DRBG. It is not thread-safe. */
typedef struct {
  br_hmac_drbg_context generator;
  bool seeded;
} secstream_bearssl;

/* `port` must outlive `out`. Nothing can be encrypted until it has been seeded. */
void secstream_bearssl_crypto(secstream_crypto *out, secstream_bearssl *port);

/*
 * Mixes in fresh entropy, as from a hardware generator. A seed must never come twice, not even
 * after a reset. One of less than SECSTREAM_BEARSSL_SEED_BYTES gives SECSTREAM_NO_ENTROPY.
 */
secstream_status secstream_bearssl_seed(secstream_bearssl *port, secstream_bytes seed);

#endif
