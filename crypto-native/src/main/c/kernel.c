/* Checks arguments, hands the work to a back end, and joins the two halves of a decryption. */
#include <string.h>

#include "backend.h"
#include "natural.h"

enum { ROOT_BYTES_STEP = 8 };

uint32_t ss_lanes(const ss_backend *backend) { return backend->lanes; }

uint32_t ss_ring_bytes(const ss_backend *backend) { return backend->ring_bytes; }

ss_status ss_ring_init(ss_ring *ring, const ss_backend *backend, const uint8_t *root,
                       uint32_t root_bytes) {
  if ((uintptr_t)ring % SS_ALIGNMENT != 0 || root_bytes == 0 || root_bytes > SS_MAX_ROOT_BYTES ||
      root_bytes % ROOT_BYTES_STEP != 0 || root[0] >> 7 == 0 || root[root_bytes - 1] % 2 == 0) {
    return SS_BAD_ARGUMENT;
  }
  memset(ring, 0, backend->ring_bytes);
  ring->backend = backend;
  ring->root_bytes = root_bytes;
  memcpy(ring->root, root, root_bytes);
  return backend->ring_init(ring) ? SS_OK : SS_BAD_ARGUMENT;
}

uint32_t ss_drift_bits(const ss_ring *ring) { return (uint32_t)ring->backend->drift_bits(ring); }

ss_status ss_multiply(const ss_ring *ring, const uint8_t *factors, uint32_t factor_count,
                      const uint32_t *lengths, uint32_t count, uint8_t *products) {
  uint64_t total = 0;
  for (size_t i = 0; i < count; i++) {
    if (lengths[i] == 0) {
      return SS_BAD_ARGUMENT;
    }
    total += lengths[i];
  }
  if (total != factor_count) {
    return SS_BAD_ARGUMENT;
  }
  ring->backend->multiply(ring, factors, lengths, count, products);
  return SS_OK;
}

uint32_t ss_table_bytes(const ss_ring *ring) { return (uint32_t)ring->backend->table_bytes(ring); }

void ss_table_init(const ss_ring *ring, const uint8_t *base, void *table) {
  ring->backend->table_init(ring, base, table);
}

void ss_table_power(const ss_ring *ring, const void *table, const uint8_t *exponents,
                    uint32_t count, uint8_t *powers) {
  ring->backend->table_power(ring, table, exponents, count, powers);
}

void ss_encrypt(const ss_ring *ring, const uint8_t *plaintexts, const uint8_t *masks,
                uint32_t count, uint8_t *ciphertexts) {
  ring->backend->encrypt(ring, plaintexts, masks, count, ciphertexts);
}

uint32_t ss_workspace_bytes(const ss_ring *prime) {
  return (uint32_t)prime->backend->workspace_bytes(prime);
}

/* Replaces each pair of shares with share(p) * q + share(q) * p mod N, which is as wide. */
static void join_shares(const ss_ring *p_ring, const ss_ring *q_ring, uint8_t *pairs,
                        size_t count) {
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
    natural_write(&sum, pair);
  }
}

ss_status ss_decrypt(const ss_ring *p, const ss_ring *q, const uint8_t *weights,
                     const uint8_t *ciphertexts, uint32_t count, uint8_t *plaintexts,
                     void *workspace) {
  if (p->backend != q->backend || p->root_bytes != q->root_bytes ||
      2 * p->root_bytes > SS_MAX_ROOT_BYTES || (uintptr_t)workspace % SS_ALIGNMENT != 0) {
    return SS_BAD_ARGUMENT;
  }
  bool invertible = p->backend->shares(p, q, weights, ciphertexts, count, plaintexts, workspace);
  memset(workspace, 0, ss_workspace_bytes(p));
  if (!invertible) {
    memset(plaintexts, 0, 2 * p->root_bytes * count);
    return SS_NOT_INVERTIBLE;
  }
  join_shares(p, q, plaintexts, count);
  return SS_OK;
}
