/* To Valgrind the secrets are undefined, so it reports any branch or address that one decides. */
#include <valgrind/memcheck.h>

#include "kernel_test.h"
#include "natural.h"

enum { EXPONENT_BYTES = 4 };

static uint8_t *new_root(size_t width, int fill) {
  uint8_t *root = guarded(width, fill);
  root[0] |= 0xC0;
  root[width - 1] |= 1;
  return root;
}

/* The roots are no primes, but 1 + pq decrypts under any. */
static uint8_t *new_ciphertexts(const uint8_t *p, const uint8_t *q, size_t width, size_t count) {
  uint8_t *batch = guarded(2 * width * count, 0);
  natural x, y, product;
  natural_read(&x, p, width / 2);
  natural_read(&y, q, width / 2);
  natural_multiply(&product, &x, &y);
  product.word[0]++;
  for (size_t i = 0; i < count; i++) {
    natural_write(&product, batch + (2 * i + 1) * width);
  }
  return batch;
}

static ss_ring *secret_ring(const ss_backend *backend, uint8_t *root, size_t width,
                            void (*hide)(const void *, size_t)) {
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
  uint8_t *p = new_root(width / 2, fill), *q = new_root(width / 2, fill);
  uint8_t *ciphertexts = new_ciphertexts(p, q, width, count);
  secret_batch b = {.count = count,
                    .width = width,
                    .exponent_bytes = EXPONENT_BYTES,
                    .n = new_ring(backend, new_root(width, RANDOM_BYTES), width, 2),
                    .plain = new_ring(backend, new_root(width, RANDOM_BYTES), width, 1),
                    .p = secret_ring(backend, p, width / 2, hide),
                    .q = secret_ring(backend, q, width / 2, hide),
                    .exponents = guarded((count + 1) * EXPONENT_BYTES, fill),
                    .plaintexts = guarded(total, fill),
                    .masks = guarded(2 * total, fill),
                    .ciphertexts = ciphertexts,
                    .weights = guarded(width, fill),
                    .out = guarded(OUTPUT_WIDTHS * total, 0),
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
  size_t total = (size_t)b->count * b->width;
  uint8_t *out = b->out;
  unsigned status = ss_table_power(b->n, b->table, b->exponents, size, b->count, out);
  status |= ss_encrypt(b->n, b->plaintexts, b->masks, b->count, out + 2 * total);
  status |= ss_table_power(b->plain, b->plain_table, b->exponents, size, b->count, out + 4 * total);
  status |= ss_power(b->plain, b->plaintexts, b->count, b->exponents, size, out + 5 * total,
                     b->workspace);
  status |= ss_multiply(b->plain, b->masks, 2 * b->count, b->pairs, b->count, out + 6 * total);
  return status | ss_decrypt(b->p, b->q, b->exponents, size, b->weights, b->ciphertexts, b->count,
                             out + 7 * total, b->workspace);
}

void leave_visible(const void *secret, size_t size) {
  (void)secret;
  (void)size;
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
