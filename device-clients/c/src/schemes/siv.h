/* AES-SIV of RFC 5297 with one empty item of associated data, on the platform's AES. */
#ifndef SECSTREAM_SIV_H
#define SECSTREAM_SIV_H

#include "schemes.h"

enum { SS_SIV_KEY_BYTES = 64, SS_SIV_OVERHEAD_BYTES = SECSTREAM_BLOCK_BYTES };

typedef struct {
  secstream_aes mac;
  secstream_aes stream;
  uint8_t subkey[SECSTREAM_BLOCK_BYTES];     /* CMAC's, for a whole last block */
  uint8_t associated[SECSTREAM_BLOCK_BYTES]; /* S2V's sum before the plaintext */
} ss_siv;

secstream_status ss_siv_start(const secstream_crypto *crypto, ss_siv *siv, const uint8_t *key);

/* `out` does not overlap the plaintext, and is zeroed if the platform fails. */
secstream_status ss_siv_encrypt(const secstream_crypto *crypto, const ss_siv *siv,
                                secstream_bytes plain, uint8_t *out);

#endif
