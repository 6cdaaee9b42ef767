/* The schemes, and the small things that several of them need. */
#ifndef SECSTREAM_SCHEMES_H
#define SECSTREAM_SCHEMES_H

#include <string.h>

#include "bytes.h"
#include "scheme.h"

extern const ss_scheme ss_paillier, ss_sahe, ss_elgamal, ss_smhe, ss_ec_elgamal, ss_det, ss_ore,
    ss_swp, ss_gcm;

/*
 * Marks what follows from secrets and may be shown, such as whether a value is in its range.
 * The test for secret-dependent branches tells Valgrind so.
 */
#ifdef SS_TRACK_SECRETS
#include <valgrind/memcheck.h>
#define SS_REVEAL(variable) ((void)VALGRIND_MAKE_MEM_DEFINED(&(variable), sizeof(variable)))
#else
#define SS_REVEAL(variable) ((void)0)
#endif

#define SS_LABEL(literal) ((secstream_bytes){(const uint8_t *)(literal), sizeof(literal) - 1})
#define SS_ARRAY(array) ((secstream_bytes){(array), sizeof(array)})

enum { SS_KEY_BYTES = 32, SS_KEY_ID_BYTES = 4, SS_MIN_SEED_BYTES = 16, SS_KEY_HEADER_BYTES = 4 };

static inline secstream_status ss_platform(bool done) {
  return done ? SECSTREAM_OK : SECSTREAM_PLATFORM_FAILED;
}

static inline secstream_status ss_draw(const secstream_crypto *crypto, uint8_t *out,
                                       size_t length) {
  return crypto->random(crypto->context, out, length) ? SECSTREAM_OK : SECSTREAM_NO_ENTROPY;
}

/* All ones for 1, and zero for 0. Volatile, so that the compiler cannot make a branch of it. */
static inline uint32_t ss_mask(uint32_t bit) {
  volatile uint32_t mask = 0 - bit;
  return mask;
}

static inline uint32_t ss_is_zero(uint32_t x) { return (~x & (x - 1)) >> 31; }

static inline void ss_xor(uint8_t *target, const uint8_t *source, size_t length) {
  for (size_t i = 0; i < length; i++) {
    target[i] ^= source[i];
  }
}

/* Byte `place`, counted from the lowest, of a number in two's complement. */
static inline uint8_t ss_signed_byte(secstream_bytes number, size_t place) {
  if (place < number.length) {
    return number.data[number.length - 1 - place];
  }
  return number.length == 0 ? 0 : (uint8_t)(0 - (number.data[0] >> 7));
}

/* (2 * remainder + bit) mod modulus. A processor's division would take a time that shows them. */
static inline uint32_t ss_shift_in(uint32_t remainder, uint32_t bit, uint32_t modulus) {
  uint32_t less = 2 * remainder + bit - modulus;
  return less + (modulus & ss_mask(less >> 31));
}

/* Checks a public key's version, and reads its kind and size. */
secstream_status ss_read_key_header(secstream_bytes key, uint8_t *kind, size_t *bits);

/* Expands the AES-256 key HKDF(secret; parts). */
secstream_status ss_derive_aes(const secstream_crypto *crypto, secstream_bytes secret,
                               const secstream_bytes *parts, size_t count, secstream_aes *aes);

#endif
