/* Where each lane's bytes are. A lane that is NULL reads as zero, and is not written. */
#ifndef SECSTREAM_PARALLEL_PLACES_H
#define SECSTREAM_PARALLEL_PLACES_H

#include <stddef.h>
#include <stdint.h>

#define EACH_LANE(lane) _Pragma("GCC unroll 8") for (size_t lane = 0; (lane) < LANES; (lane)++)

typedef struct {
  const uint8_t *lane[LANES];
} sources;

typedef struct {
  uint8_t *lane[LANES];
} targets;

/* Up to `count` lanes, `stride` bytes apart. */
static inline sources sources_at(const uint8_t *first, size_t stride, size_t count) {
  sources from;
  EACH_LANE(lane) { from.lane[lane] = lane < count ? first + lane * stride : NULL; }
  return from;
}

static inline targets targets_at(uint8_t *first, size_t stride, size_t count) {
  targets to;
  EACH_LANE(lane) { to.lane[lane] = lane < count ? first + lane * stride : NULL; }
  return to;
}

#endif
