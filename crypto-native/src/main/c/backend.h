/* What a back end provides. kernel.c checks the arguments first. */
#ifndef SECSTREAM_BACKEND_H
#define SECSTREAM_BACKEND_H

#include <stdbool.h>
#include <stddef.h>

#include "secstream_kernel.h"

/* The first member of each back end's own ring. */
struct ss_ring {
  const ss_backend *backend;
  size_t root_bytes;
  uint8_t root[SS_MAX_ROOT_BYTES];
};

struct ss_backend {
  uint32_t lanes;
  uint32_t ring_bytes;

  /* Fills in what follows the common part of the ring. False if the size is beyond the back end. */
  bool (*ring_init)(ss_ring *ring);
  size_t (*drift_bits)(const ss_ring *ring);
  void (*multiply)(const ss_ring *ring, const uint8_t *factors, const uint32_t *lengths,
                   size_t count, uint8_t *products);
  size_t (*table_bytes)(const ss_ring *ring);
  void (*table_init)(const ss_ring *ring, const uint8_t *base, void *table);
  void (*table_power)(const ss_ring *ring, const void *table, const uint8_t *exponents,
                      size_t count, uint8_t *powers);
  void (*encrypt)(const ss_ring *ring, const uint8_t *plaintexts, const uint8_t *masks,
                  size_t count, uint8_t *ciphertexts);
  size_t (*workspace_bytes)(const ss_ring *prime);

  /*
   * For each ciphertext c, the share of p and then of q, W bytes each: weight * L mod M, where
   * c^(M-1) = 1 + L * M mod M^2. False if some c is a multiple of a prime.
   */
  bool (*shares)(const ss_ring *p, const ss_ring *q, const uint8_t *weights,
                 const uint8_t *ciphertexts, size_t count, uint8_t *shares, void *workspace);
};

/* A fixed-base table holds base^(d * 2^(5w)) for every window w and digit d of an exponent. */
enum { SS_WINDOW_BITS = 5, SS_WINDOW_DIGITS = 1 << SS_WINDOW_BITS };

static inline size_t ss_exponent_bytes(const ss_ring *ring) { return ring->root_bytes / 2; }

static inline size_t ss_window_count(const ss_ring *ring) {
  return (8 * ss_exponent_bytes(ring) + SS_WINDOW_BITS - 1) / SS_WINDOW_BITS;
}

/* The digit of an exponent in one window; window 0 is the lowest. */
static inline uint32_t ss_window_digit(const ss_ring *ring, const uint8_t *exponent,
                                       size_t window) {
  size_t bit = window * SS_WINDOW_BITS;
  size_t at = ss_exponent_bytes(ring) - 1 - bit / 8;
  uint32_t pair = exponent[at] | (at > 0 ? (uint32_t)exponent[at - 1] << 8 : 0);
  return (pair >> (bit % 8)) % SS_WINDOW_DIGITS;
}

/* -1/odd mod 2^64. Each Newton step doubles the three bits that are right at the start. */
static inline uint64_t ss_negated_inverse(uint64_t odd) {
  uint64_t inverse = odd;
  for (int step = 0; step < 5; step++) {
    inverse *= 2 - odd * inverse;
  }
  return 0 - inverse;
}

#endif
