/*
 * Time zones from the system's tzdata (RFC 8536). The C library offers only one zone for a whole
 * process, and ICU carries a copy of the data that a distribution does not keep up to date.
 */
#ifndef SECSTREAM_LINUX_ZONES_H
#define SECSTREAM_LINUX_ZONES_H

#include "buffer.h"

/* The zone that was last asked for. All zeros is none. */
typedef struct {
  sl_buffer name;
  sl_buffer file;
} sl_zones;

/* As secstream_locale.zone_offset, with an sl_zones as its context. */
bool sl_zone_offset(void *context, secstream_bytes zone, int64_t millis, int32_t *seconds);

void sl_zones_free(sl_zones *zones);

#endif
