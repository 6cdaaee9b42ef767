/* What a back end provides. kernel.c checks the arguments first. */
#ifndef SECSTREAM_BACKEND_H
#define SECSTREAM_BACKEND_H

#include <stdbool.h>
#include <stddef.h>

#include "secstream_kernel.h"

/* The first member of each back end's own ring. */
struct ss_ring {
  const ss_backend *backend;
  size_t digits;
  size_t root_bytes;
  size_t number_bytes;
  uint8_t root[SS_MAX_ROOT_BYTES];

  /* These two are the back end's to set. */
  size_t drift_bits;
  bool load_drifts;
};

/* One prime's part of a private key. */
typedef struct {
  const ss_ring *ring;
  const uint8_t *order;
  size_t order_bytes;
  const uint8_t *weight;
} ss_prime;

struct ss_backend {
  uint32_t lanes;
  uint32_t ring_bytes;

  /* Fills in the rest of the ring, which is zeroed. */
  ss_status (*ring_init)(ss_ring *ring);
  ss_status (*multiply)(const ss_ring *ring, const uint8_t *factors, const uint32_t *lengths,
                        size_t count, uint8_t *products);
  ss_status (*pack)(const ss_ring *ring, const uint8_t *factors, const uint32_t *lengths,
                    size_t count, size_t slot_bits, uint8_t *products);
  /* The size of one window of a table. */
  size_t (*window_bytes)(const ss_ring *ring);
  ss_status (*table_init)(const ss_ring *ring, const uint8_t *base, size_t windows, void *table);
  ss_status (*table_power)(const ss_ring *ring, const void *table, const uint8_t *exponents,
                           size_t exponent_bytes, size_t count, uint8_t *powers);
  size_t (*workspace_bytes)(const ss_ring *ring);
  ss_status (*power)(const ss_ring *ring, const uint8_t *bases, size_t count,
                     const uint8_t *exponent, size_t exponent_bytes, uint8_t *powers,
                     void *workspace);
  ss_status (*encrypt)(const ss_ring *ring, const uint8_t *plaintexts, const uint8_t *masks,
                       size_t count, uint8_t *ciphertexts);

  /*
   * For each ciphertext c, the share of p and then of q, W bytes each: weight * L mod M, where
   * c^order = 1 + L * M mod M^2. SS_NOT_A_CIPHERTEXT if some power is not of that form.
   */
  ss_status (*shares)(const ss_prime *p, const ss_prime *q, const uint8_t *ciphertexts,
                      size_t count, uint8_t *shares, void *workspace);
};

/* A fixed-base table holds base^(d * 2^(5w)) for every window w and digit d of an exponent. */
enum { SS_WINDOW_BITS = 5, SS_WINDOW_DIGITS = 1 << SS_WINDOW_BITS };

static inline size_t ss_window_count(size_t exponent_bytes) {
  return (8 * exponent_bytes + SS_WINDOW_BITS - 1) / SS_WINDOW_BITS;
}

/* The digit of an exponent in one window; window 0 is the lowest. */
static inline uint32_t ss_window_digit(const uint8_t *exponent, size_t exponent_bytes,
                                       size_t window) {
  size_t bit = window * SS_WINDOW_BITS;
  size_t at = exponent_bytes - 1 - bit / 8;
  uint32_t pair = exponent[at] | (at > 0 ? (uint32_t)exponent[at - 1] << 8 : 0);
  return (pair >> (bit % 8)) % SS_WINDOW_DIGITS;
}

/* 1 unless the bits are all zero, without a branch. */
static inline uint32_t ss_any(uint64_t bits) { return (uint32_t)((bits | (0 - bits)) >> 63); }

/* SS_NOT_A_CIPHERTEXT unless the bits are all zero. */
static inline ss_status ss_verdict(uint64_t faults) {
  return (ss_status)(SS_NOT_A_CIPHERTEXT * ss_any(faults));
}

/* constants.c. -1/M mod 2^64. */
uint64_t ss_negated_inverse(const ss_ring *ring);

/* 2^exponent mod M^digits in digits * W bytes, for a power that is wider than that. */
void ss_power_of_two(const ss_ring *ring, size_t digits, size_t exponent, uint8_t *power);

#endif
