/* Every call gives what GMP's mpz functions give, on numbers that provoke carries. */
#include <gmp.h>
#include <string.h>

#include "kernel_test.h"

/* Batches are one more than the widest back end takes at once. */
enum { COUNT = 9, FACTORS = 37 };

static const uint32_t LENGTHS[COUNT] = {5, 1, 3, 17, 2, 2, 1, 4, 2};

static gmp_randstate_t randomness;

typedef struct {
  ss_ring *ring;
  uint32_t digits, root_bytes, width;
  mpz_t root, modulus;
} subject;

static void put(uint8_t *batch, size_t index, size_t width, const mpz_t x) {
  uint8_t *bytes = batch + index * width;
  memset(bytes, 0, width);
  mpz_export(bytes + width - (mpz_sizeinbase(x, 2) + 7) / 8, NULL, 1, 1, 0, 0, x);
}

static void get(mpz_t x, const uint8_t *batch, size_t index, size_t width) {
  mpz_import(x, width, 1, 1, 0, 0, batch + index * width);
}

/* A number below the bound: near either end, with long runs of ones and zeros, or uniform. */
static void draw(mpz_t x, const mpz_t bound) {
  unsigned long small = gmp_urandomm_ui(randomness, 3);
  switch (gmp_urandomm_ui(randomness, 8)) {
    case 0:
      mpz_set_ui(x, small);
      break;
    case 1:
      mpz_sub_ui(x, bound, 1 + small);
      break;
    case 2:
    case 3:
    case 4:
      mpz_rrandomb(x, randomness, mpz_sizeinbase(bound, 2) - small);
      break;
    default:
      mpz_urandomm(x, randomness, bound);
  }
  mpz_mod(x, x, bound);
}

/* Any bytes if there is no bound. */
static uint8_t *draw_batch(size_t count, size_t width, mpz_srcptr bound) {
  uint8_t *batch = guarded(count * width, 0);
  mpz_t x, any;
  mpz_inits(x, any, NULL);
  mpz_setbit(any, 8 * width);
  for (size_t i = 0; i < count; i++) {
    draw(x, bound == NULL ? any : bound);
    put(batch, i, width, x);
  }
  mpz_clears(x, any, NULL);
  return batch;
}

static uint8_t *draw_numbers(const subject *s, size_t count) {
  uint8_t *batch = draw_batch(count, s->width, s->digits == 2 ? NULL : s->modulus);
  /* A zero hides the other factors of its product, so only the last number may be one. */
  for (size_t i = 1; i < count; i++) {
    if (batch[i * s->width - 1] == 0 && batch[(i - 1) * s->width] == 0) {
      batch[i * s->width - 1] = 2;
    }
  }
  return batch;
}

static void open_subject(subject *s, const ss_backend *backend, const mpz_t root, uint32_t width,
                         uint32_t digits) {
  *s = (subject){.digits = digits, .root_bytes = width, .width = digits * width};
  mpz_init_set(s->root, root);
  mpz_init(s->modulus);
  mpz_pow_ui(s->modulus, root, digits);
  uint8_t *bytes = guarded(width, 0);
  put(bytes, 0, width, root);
  s->ring = new_ring(backend, bytes, width, digits);
}

static void close_subject(subject *s) { mpz_clears(s->root, s->modulus, NULL); }

/* Number `index` of the batch is reduced, and is the expected one over 2^drift. */
static void expect(const subject *s, const uint8_t *batch, size_t index, const mpz_t expected,
                   size_t drift, const char *rule) {
  mpz_t actual;
  mpz_init(actual);
  get(actual, batch, index, s->width);
  require(mpz_cmp(actual, s->modulus) < 0, "outputs are fully reduced");
  mpz_mul_2exp(actual, actual, drift);
  require(mpz_congruent_p(actual, expected, s->modulus), rule);
  mpz_clear(actual);
}

/* Packs if the slots have any bits. */
static void check_products(const subject *s, uint32_t slot_bits) {
  uint8_t *factors = draw_numbers(s, FACTORS);
  uint8_t *out = guarded(COUNT * s->width, 0);
  require(ss_multiply(s->ring, factors, FACTORS - 1, LENGTHS, COUNT, out) == SS_BAD_ARGUMENT &&
              ss_pack(s->ring, factors, FACTORS - 1, LENGTHS, COUNT, 1, out) == SS_BAD_ARGUMENT,
          "lengths beyond the factors are refused");
  require((slot_bits == 0
               ? ss_multiply(s->ring, factors, FACTORS, LENGTHS, COUNT, out)
               : ss_pack(s->ring, factors, FACTORS, LENGTHS, COUNT, slot_bits, out)) == SS_OK,
          "products succeed");
  mpz_t product, factor;
  mpz_inits(product, factor, NULL);
  for (size_t i = 0; i < COUNT; factors += LENGTHS[i++] * s->width) {
    size_t k = LENGTHS[i];
    mpz_set_ui(product, 1);
    for (size_t j = k; j-- > 0;) {
      get(factor, factors, j, s->width);
      mpz_powm_ui(product, product, 1UL << slot_bits, s->modulus);
      mpz_mul(product, product, factor);
    }
    size_t drift = ss_drift_bits(s->ring) * (k - 1 + ss_load_drift(s->ring) * k);
    expect(s, out, i, product, slot_bits == 0 ? drift : 0, "products and packs are right");
  }
  mpz_clears(product, factor, NULL);
}

static void check_table(const subject *s, uint32_t exponent_bytes) {
  mpz_t base, x;
  mpz_inits(base, x, NULL);
  do {
    mpz_urandomm(base, randomness, s->modulus);
    mpz_gcd(x, base, s->root);
  } while (s->digits == 2 && mpz_cmp_ui(x, 1) != 0);
  uint8_t *base_bytes = guarded(s->width, 0);
  put(base_bytes, 0, s->width, base);
  void *table = aligned(ss_table_bytes(s->ring, exponent_bytes));
  uint8_t *exponents = draw_batch(COUNT, exponent_bytes, NULL);
  uint8_t *out = guarded(COUNT * s->width, 0);
  require(ss_table_init(s->ring, base_bytes, 0, table) == SS_BAD_ARGUMENT,
          "an empty exponent is refused");
  require(ss_table_init(s->ring, base_bytes, exponent_bytes, table) == SS_OK &&
              ss_table_power(s->ring, table, exponents, exponent_bytes, COUNT, out) == SS_OK,
          "fixed-base powers succeed");
  for (size_t i = 0; i < COUNT; i++) {
    get(x, exponents, i, exponent_bytes);
    mpz_powm(x, base, x, s->modulus);
    expect(s, out, i, x, 0, "fixed-base powers are right");
  }
  mpz_clears(base, x, NULL);
}

static void check_powers(const subject *s, uint32_t exponent_bytes) {
  uint8_t *bases = draw_numbers(s, COUNT);
  uint8_t *exponent = guarded(exponent_bytes, RANDOM_BYTES);
  uint8_t *out = guarded(COUNT * s->width, 0);
  void *workspace = aligned(ss_workspace_bytes(s->ring));
  require(ss_power(s->ring, bases, COUNT, exponent, exponent_bytes, out, workspace) == SS_OK,
          "powers succeed");
  mpz_t x, e;
  mpz_inits(x, e, NULL);
  get(e, exponent, 0, exponent_bytes);
  for (size_t i = 0; i < COUNT; i++) {
    get(x, bases, i, s->width);
    mpz_powm(x, x, e, s->modulus);
    expect(s, out, i, x, 0, "powers are right");
  }
  mpz_clears(x, e, NULL);
}

static void check_encryption(const subject *s) {
  uint8_t *plaintexts = draw_batch(COUNT, s->root_bytes, NULL);
  uint8_t *masks = draw_numbers(s, COUNT);
  uint8_t *out = guarded(COUNT * s->width, 0);
  require(ss_encrypt(s->ring, plaintexts, masks, COUNT, out) == SS_OK, "encryption succeeds");
  mpz_t x, mask;
  mpz_inits(x, mask, NULL);
  for (size_t i = 0; i < COUNT; i++) {
    get(x, plaintexts, i, s->root_bytes);
    get(mask, masks, i, s->width);
    mpz_mul(x, x, s->root);
    mpz_add_ui(x, x, 1);
    mpz_mul(x, x, mask);
    expect(s, out, i, x, 0, "ciphertexts are right");
  }
  mpz_clears(x, mask, NULL);
}

/* A prime 2ek + 1 of exactly so many bytes. Short orders e keep emulation quick. */
static void draw_prime(mpz_t prime, unsigned long order, size_t width) {
  mpz_rrandomb(prime, randomness, 8 * width);
  mpz_setbit(prime, 8 * width - 2);
  mpz_sub_ui(prime, prime, mpz_fdiv_ui(prime, 2 * order));
  mpz_add_ui(prime, prime, 1);
  do {
    mpz_sub_ui(prime, prime, 2 * order);
  } while (mpz_probab_prime_p(prime, 1) == 0);
}

static void check_decryption(const ss_backend *backend, uint32_t width) {
  static const uint8_t ORDERS[] = {0xFF, 0xF1, 0x80, 0x03};
  const size_t count = COUNT / 2 + 1;
  subject prime[2];
  mpz_t n, square, mask, x;
  mpz_inits(n, square, mask, x, NULL);
  uint8_t *orders = memcpy(guarded(sizeof ORDERS, 0), ORDERS, sizeof ORDERS);
  unsigned long order[2] = {0xFFF1, 0x8003};
  for (size_t i = 0; i < 2; i++) {
    draw_prime(x, order[i], width);
    open_subject(&prime[i], backend, x, width, 2);
  }
  mpz_mul(n, prime[0].root, prime[1].root);
  mpz_mul(square, n, n);

  uint8_t *weights = guarded(2 * width, 0);
  mpz_urandomm(mask, randomness, n);
  mpz_powm(mask, mask, n, square);
  for (size_t i = 0; i < 2; i++) {
    mpz_mul_ui(x, prime[1 - i].modulus, order[i]);
    mpz_invert(x, x, prime[i].root);
    put(weights, i, width, x);
    mpz_fdiv_q_ui(x, prime[i].root, order[i]);
    mpz_powm(mask, mask, x, square);
  }
  uint8_t *plaintexts = draw_batch(count, 2 * width, n);
  uint8_t *ciphertexts = guarded(count * 4 * width, 0);
  for (size_t i = 0; i < count; i++) {
    get(x, plaintexts, i, 2 * width);
    mpz_mul(x, x, n);
    mpz_add_ui(x, x, 1);
    mpz_powm_ui(mask, mask, 3, square);
    mpz_mul(x, x, mask);
    mpz_mod(x, x, square);
    put(ciphertexts, i, 4 * width, x);
  }

  uint8_t *out = guarded(count * 2 * width, 0);
  void *workspace = aligned(ss_workspace_bytes(prime[0].ring));
  require(ss_decrypt(prime[0].ring, prime[1].ring, orders, 2, weights, ciphertexts, count, out,
                     workspace) == SS_OK &&
              memcmp(out, plaintexts, count * 2 * width) == 0,
          "ciphertexts decrypt");
  put(ciphertexts, 1, 4 * width, prime[guard_after].root);
  require(ss_decrypt(prime[0].ring, prime[1].ring, orders, 2, weights, ciphertexts, 2, out,
                     workspace) == SS_NOT_A_CIPHERTEXT &&
              memcmp(out, guarded(4 * width, 0), 4 * width) == 0,
          "a multiple of a prime is refused, and gives no plaintext away");
  size_t workspace_bytes = ss_workspace_bytes(prime[0].ring);
  require(memcmp(workspace, guarded(workspace_bytes, 0), workspace_bytes) == 0,
          "the workspace is wiped");
  close_subject(&prime[0]);
  close_subject(&prime[1]);
  mpz_clears(n, square, mask, x, NULL);
}

static void check_width(const ss_backend *backend, uint32_t width, uint32_t exponent_bytes) {
  subject s;
  mpz_t root, bound;
  mpz_inits(root, bound, NULL);
  mpz_setbit(bound, 8 * width);
  draw(root, bound);
  mpz_setbit(root, 0);
  mpz_setbit(root, 1);
  open_subject(&s, backend, root, width, 1);
  check_products(&s, 0);
  check_table(&s, exponent_bytes);
  check_powers(&s, exponent_bytes);
  close_subject(&s);

  mpz_setbit(root, 8 * width - 1);
  open_subject(&s, backend, root, width, 2);
  check_products(&s, 0);
  check_products(&s, 3);
  check_table(&s, exponent_bytes);
  check_encryption(&s);
  close_subject(&s);
  mpz_clears(root, bound, NULL);
  if (width % 16 == 0) {
    check_decryption(backend, width / 2);
  }
}

void check_answers(const ss_backend *backend) {
  /* Many rounds where they are cheap, and the real sizes with a guard on either side. */
  static const uint32_t WIDTHS[] = {8,  8,  8,  8,  16, 16,  16,  16,  24,  32,  64,
                                    64, 64, 64, 72, 72, 128, 128, 256, 256, 384, 384};
  gmp_randinit_default(randomness);
  for (uint32_t i = 0; i < sizeof WIDTHS / sizeof WIDTHS[0]; i++) {
    guard_after = i % 2 == 0;
    check_width(backend, WIDTHS[i], 1 + i % 5);
  }
  gmp_randclear(randomness);
}
