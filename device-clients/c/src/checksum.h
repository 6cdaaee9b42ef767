#ifndef SECSTREAM_CHECKSUM_H
#define SECSTREAM_CHECKSUM_H

#include <stddef.h>
#include <stdint.h>

/* CRC-32C. `before` is that of the bytes before these, or zero at the start. */
uint32_t ss_crc32c(uint32_t before, const uint8_t *bytes, size_t length);

#endif
