/* The masks of SAHE and SMHE: an AES-256 key stream in which each id has its own whole blocks. */
#ifndef SECSTREAM_MASK_SERIES_H
#define SECSTREAM_MASK_SERIES_H

#include "modular.h"

enum { SS_BOOT_ID_BYTES = 16, SS_SESSION_BYTES = SS_BOOT_ID_BYTES + 2 };

typedef struct {
  secstream_aes aes;
  size_t width; /* of a mask: a multiple of 8 bytes */
} ss_series;

static inline size_t ss_series_stride(size_t width) {
  return (width + SECSTREAM_BLOCK_BYTES - 1) / SECSTREAM_BLOCK_BYTES * SECSTREAM_BLOCK_BYTES;
}

/* Whether the column's key, sender and session have the form that a series needs. */
bool ss_series_fits(const ss_column *column);

void ss_series_session(const ss_column *column, uint8_t *session);

/* The context is `prefix`, of at most 24 bytes, and the contract's id. */
secstream_status ss_series_start(const secstream_crypto *crypto, ss_series *series,
                                 const ss_column *column, secstream_bytes scheme,
                                 secstream_bytes prefix, size_t width);

/* The masks of `count` ids in a row, a stride apart. */
secstream_status ss_series_masks(const secstream_crypto *crypto, const ss_series *series,
                                 uint64_t id, size_t count, uint8_t *masks);

/*
 * SAHE's K * number + mask - next mask, given both masks. `work` has room for three numbers of the
 * series' width, and the caller wipes it. Returns false if the number leaves no 64 bits spare.
 */
bool ss_series_hide(const ss_series *series, secstream_bytes number, const uint8_t *masks,
                    limb *work, uint8_t *out);

#endif
