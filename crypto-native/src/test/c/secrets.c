/* To Valgrind the secrets are undefined, so it reports any branch or address that one decides. */
#include <valgrind/memcheck.h>

#include "kernel_test.h"

enum { EXPONENT_BYTES = 4 };

static uint8_t *new_root(size_t width, int fill) {
  uint8_t *root = guarded(width, fill);
  root[0] |= 0xC0;
  root[width - 1] |= 1;
  return root;
}

static ss_ring *secret_ring(const ss_backend *backend, size_t width, int fill,
                            void (*hide)(const void *, size_t)) {
  uint8_t *root = new_root(width, fill);
  hide(root, width);
  /* Setting them again makes the top and the bottom bit known, as they are to everyone. */
  root[0] |= 0x80;
  root[width - 1] |= 1;
  return new_ring(backend, root, width, 2);
}

static void *new_table(const ss_ring *ring, size_t number_bytes) {
  void *table = aligned(ss_table_bytes(ring, EXPONENT_BYTES));
  uint8_t *base = guarded(number_bytes, 0);
  base[number_bytes - 1] = 2;
  require(ss_table_init(ring, base, EXPONENT_BYTES, table) == SS_OK, "a table initialises");
  return table;
}

secret_batch new_secret_batch(const ss_backend *backend, uint32_t width, uint32_t count, int fill,
                              void (*hide)(const void *secret, size_t size)) {
  size_t total = (size_t)count * width;
  secret_batch b = {.count = count,
                    .width = width,
                    .exponent_bytes = EXPONENT_BYTES,
                    .n = new_ring(backend, new_root(width, RANDOM_BYTES), width, 2),
                    .plain = new_ring(backend, new_root(width, RANDOM_BYTES), width, 1),
                    .p = secret_ring(backend, width / 2, fill, hide),
                    .q = secret_ring(backend, width / 2, fill, hide),
                    .exponents = guarded((count + 1) * EXPONENT_BYTES, fill),
                    .plaintexts = guarded(total, fill),
                    .masks = guarded(2 * total, fill),
                    .ciphertexts = guarded(2 * total, RANDOM_BYTES),
                    .weights = guarded(width, fill),
                    .out = guarded(2 * total, 0),
                    .pairs = aligned(count * sizeof(uint32_t))};
  b.table = new_table(b.n, 2 * width);
  b.plain_table = new_table(b.plain, width);
  b.workspace = aligned(ss_workspace_bytes(b.n));
  for (size_t i = 0; i < count; i++) {
    b.pairs[i] = 2;
  }
  hide(b.exponents, (count + 1) * EXPONENT_BYTES);
  hide(b.plaintexts, total);
  hide(b.masks, 2 * total);
  hide(b.weights, width);
  return b;
}

unsigned use_secrets(const secret_batch *b) {
  uint32_t size = b->exponent_bytes;
  unsigned status = ss_table_power(b->n, b->table, b->exponents, size, b->count, b->out);
  status |= ss_encrypt(b->n, b->plaintexts, b->masks, b->count, b->out);
  status |= ss_table_power(b->plain, b->plain_table, b->exponents, size, b->count, b->out);
  status |= ss_power(b->plain, b->plaintexts, b->count, b->exponents, size, b->out, b->workspace);
  status |= ss_multiply(b->plain, b->masks, 2 * b->count, b->pairs, b->count, b->out);
  /* The roots are no primes, so this may well refuse. It does the same work if it does. */
  return status | (ss_decrypt(b->p, b->q, b->exponents, size, b->weights, b->ciphertexts, b->count,
                              b->out, b->workspace) &
                   ~(unsigned)SS_NOT_A_CIPHERTEXT);
}

static void make_undefined(const void *secret, size_t size) {
  (void)VALGRIND_MAKE_MEM_UNDEFINED(secret, size);
}

void check_secrets(const ss_backend *backend) {
  require(RUNNING_ON_VALGRIND, "Valgrind is watching");
  for (uint32_t width = 256; width <= 384; width += 128) {
    secret_batch batch = new_secret_batch(backend, width, 2, RANDOM_BYTES, make_undefined);
    unsigned status = use_secrets(&batch);
    (void)VALGRIND_MAKE_MEM_DEFINED(&status, sizeof status);
    require(status == SS_OK, "the calls succeed");
  }
}
