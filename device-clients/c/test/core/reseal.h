#ifndef SECSTREAM_RESEAL_H
#define SECSTREAM_RESEAL_H

#include "secstream.h"

/* Mends a changed bundle's digests, ids and checksum in place, wherever it still has them. */
void reseal(const secstream_crypto *crypto, uint8_t *bundle, size_t length);

/* Mends the checksum alone. */
void reseal_checksum(uint8_t *bundle, size_t length);

#endif
