/* Checks arguments, hands the work to a back end, and joins the two halves of a decryption. */
#include <string.h>

#include "backend.h"
#include "natural.h"

enum { ROOT_BYTES_STEP = 8 };

static bool is_aligned(const void *memory) { return (uintptr_t)memory % SS_ALIGNMENT == 0; }

static bool is_exponent_width(size_t bytes) { return bytes > 0 && bytes <= SS_MAX_EXPONENT_BYTES; }

static bool is_root(const uint8_t *root, size_t width, size_t digits) {
  if (width == 0 || width > SS_MAX_ROOT_BYTES || width % ROOT_BYTES_STEP != 0 ||
      root[width - 1] % 2 == 0) {
    return false;
  }
  if (digits == 2) {
    return root[0] >> 7 == 1;
  }
  unsigned above_one = root[width - 1] >> 1;
  for (size_t i = 0; i < width - 1; i++) {
    above_one |= root[i];
  }
  return digits == 1 && above_one != 0;
}

static bool lengths_total(const uint32_t *lengths, size_t count, size_t factor_count) {
  uint64_t total = 0;
  for (size_t i = 0; i < count; i++) {
    if (lengths[i] == 0) {
      return false;
    }
    total += lengths[i];
  }
  return total == factor_count;
}

uint32_t ss_lanes(const ss_backend *backend) { return backend->lanes; }

uint32_t ss_ring_bytes(const ss_backend *backend) { return backend->ring_bytes; }

ss_status ss_ring_init(ss_ring *ring, const ss_backend *backend, const uint8_t *root,
                       uint32_t root_bytes, uint32_t digits) {
  if (!is_aligned(ring) || !is_root(root, root_bytes, digits)) {
    return SS_BAD_ARGUMENT;
  }
  memset(ring, 0, backend->ring_bytes);
  ring->backend = backend;
  ring->digits = digits;
  ring->root_bytes = root_bytes;
  ring->number_bytes = ring->digits * root_bytes;
  memcpy(ring->root, root, root_bytes);
  return backend->ring_init(ring);
}

uint32_t ss_drift_bits(const ss_ring *ring) { return (uint32_t)ring->drift_bits; }

uint32_t ss_load_drift(const ss_ring *ring) { return ring->load_drifts; }

ss_status ss_multiply(const ss_ring *ring, const uint8_t *factors, uint32_t factor_count,
                      const uint32_t *lengths, uint32_t count, uint8_t *products) {
  if (!lengths_total(lengths, count, factor_count)) {
    return SS_BAD_ARGUMENT;
  }
  return ring->backend->multiply(ring, factors, lengths, count, products);
}

ss_status ss_pack(const ss_ring *ring, const uint8_t *factors, uint32_t factor_count,
                  const uint32_t *lengths, uint32_t count, uint32_t slot_bits, uint8_t *products) {
  if (ring->digits != 2 || slot_bits > 8 * ring->root_bytes ||
      !lengths_total(lengths, count, factor_count)) {
    return SS_BAD_ARGUMENT;
  }
  return ring->backend->pack(ring, factors, lengths, count, slot_bits, products);
}

uint32_t ss_table_bytes(const ss_ring *ring, uint32_t exponent_bytes) {
  if (!is_exponent_width(exponent_bytes)) {
    return 0;
  }
  return (uint32_t)(ss_window_count(exponent_bytes) * ring->backend->window_bytes(ring));
}

ss_status ss_table_init(const ss_ring *ring, const uint8_t *base, uint32_t exponent_bytes,
                        void *table) {
  if (!is_exponent_width(exponent_bytes) || !is_aligned(table)) {
    return SS_BAD_ARGUMENT;
  }
  return ring->backend->table_init(ring, base, ss_window_count(exponent_bytes), table);
}

ss_status ss_table_power(const ss_ring *ring, const void *table, const uint8_t *exponents,
                         uint32_t exponent_bytes, uint32_t count, uint8_t *powers) {
  if (!is_exponent_width(exponent_bytes) || !is_aligned(table)) {
    return SS_BAD_ARGUMENT;
  }
  return ring->backend->table_power(ring, table, exponents, exponent_bytes, count, powers);
}

uint32_t ss_workspace_bytes(const ss_ring *ring) {
  return (uint32_t)ring->backend->workspace_bytes(ring);
}

ss_status ss_power(const ss_ring *ring, const uint8_t *bases, uint32_t count,
                   const uint8_t *exponent, uint32_t exponent_bytes, uint8_t *powers,
                   void *workspace) {
  if (ring->digits != 1 || !is_exponent_width(exponent_bytes) || !is_aligned(workspace)) {
    return SS_BAD_ARGUMENT;
  }
  ss_status status =
      ring->backend->power(ring, bases, count, exponent, exponent_bytes, powers, workspace);
  memset(workspace, 0, ss_workspace_bytes(ring));
  return status;
}

ss_status ss_encrypt(const ss_ring *ring, const uint8_t *plaintexts, const uint8_t *masks,
                     uint32_t count, uint8_t *ciphertexts) {
  if (ring->digits != 2) {
    return SS_BAD_ARGUMENT;
  }
  return ring->backend->encrypt(ring, plaintexts, masks, count, ciphertexts);
}

/* Replaces each pair of shares with share(p) * q + share(q) * p mod N, which is as wide. */
static void join_shares(const ss_ring *p_ring, const ss_ring *q_ring, uint8_t *pairs, size_t count,
                        uint32_t keep_mask) {
  size_t width = p_ring->root_bytes;
  natural p, q, modulus, share, sum, term;
  natural_read(&p, p_ring->root, width);
  natural_read(&q, q_ring->root, width);
  natural_multiply(&modulus, &p, &q);
  for (size_t i = 0; i < count; i++) {
    uint8_t *pair = pairs + 2 * width * i;
    natural_read(&share, pair, width);
    natural_multiply(&sum, &share, &q);
    natural_read(&share, pair + width, width);
    natural_multiply(&term, &share, &p);
    natural_add_mod(&sum, &term, &modulus);
    for (size_t j = 0; j < sum.words; j++) {
      sum.word[j] &= keep_mask;
    }
    natural_write(&sum, pair);
  }
}

ss_status ss_decrypt(const ss_ring *p, const ss_ring *q, const uint8_t *orders,
                     uint32_t order_bytes, const uint8_t *weights, const uint8_t *ciphertexts,
                     uint32_t count, uint8_t *plaintexts, void *workspace) {
  if (p->backend != q->backend || p->root_bytes != q->root_bytes || p->digits != 2 ||
      q->digits != 2 || 2 * p->root_bytes > SS_MAX_ROOT_BYTES || !is_exponent_width(order_bytes) ||
      !is_aligned(workspace)) {
    return SS_BAD_ARGUMENT;
  }
  ss_prime first = {p, orders, order_bytes, weights};
  ss_prime second = {q, orders + order_bytes, order_bytes, weights + p->root_bytes};
  ss_status status = p->backend->shares(&first, &second, ciphertexts, count, plaintexts, workspace);
  memset(workspace, 0, ss_workspace_bytes(p));
  /* Volatile, so that the compiler cannot turn the mask back into a branch. */
  volatile uint32_t keep_mask = ss_any(status) - 1;
  join_shares(p, q, plaintexts, count, keep_mask);
  return status;
}
