/*
 * Format-preserving encryption (FF1, NIST SP 800-38G), for values that you send yourself: no
 * contract uses it. It shows which values repeat under one tweak, and it is not authenticated.
 * A key has 16, 24 or 32 bytes, and a tweak is public and may be empty. A domain of fewer than a
 * million values gives SECSTREAM_INVALID_ARGUMENT.
 */
#ifndef SECSTREAM_FF1_H
#define SECSTREAM_FF1_H

#include "secstream_platform.h"

enum { SECSTREAM_FF1_MAX_NUMERALS = 1024 };

/*
 * Encrypts in place numerals below a radix of 2 to 256, as Java's Ff1Text does the places of its
 * symbols in their alphabet. If the platform fails, they are zeroed.
 */
secstream_status secstream_ff1_encrypt(const secstream_crypto *crypto, secstream_bytes key,
                                       secstream_bytes tweak, unsigned radix, uint8_t *numerals,
                                       size_t count);

/*
 * Turns a number from `min` to `max` into another, as Java's Ff1Integers does. Give each range a
 * key of its own. It encrypts until the result is in the range, so its time depends on the value.
 */
secstream_status secstream_ff1_encrypt_integer(const secstream_crypto *crypto, secstream_bytes key,
                                               secstream_bytes tweak, int64_t min, int64_t max,
                                               int64_t *number);

#endif
