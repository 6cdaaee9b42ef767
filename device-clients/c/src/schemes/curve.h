/* One residue m under EC-ElGamal, which is (r * G, r * Q + m * G) on the platform's P-256. */
#ifndef SECSTREAM_CURVE_H
#define SECSTREAM_CURVE_H

#include "schemes.h"

enum { SS_SHORT_POINT_BYTES = 33, SS_RESIDUE_BYTES = 66, SS_RESIDUE_STEPS = 2 };

/* An encryption of zero, until ss_residue_fill makes its first SS_RESIDUE_BYTES a ciphertext. */
typedef struct {
  uint8_t hint[SS_SHORT_POINT_BYTES];
  uint8_t mask[SECSTREAM_POINT_BYTES]; /* r, between the two steps */
} ss_residue;

/* Decompresses a public key, and fails unless it is on the curve and the platform has that. */
secstream_status ss_curve_read_key(const secstream_crypto *crypto, const uint8_t *compressed,
                                   uint8_t *key);

/* Each step is one multiplication, which the platform cannot cut shorter. */
secstream_status ss_residue_step(const secstream_crypto *crypto, const uint8_t *key, size_t step,
                                 ss_residue *residue);

/* Adds a magnitude below 2^16, or subtracts it if `negative` is 1. */
secstream_status ss_residue_fill(const secstream_crypto *crypto, ss_residue *residue,
                                 uint32_t magnitude, uint32_t negative);

#endif
