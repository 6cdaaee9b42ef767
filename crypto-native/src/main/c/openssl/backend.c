/*
 * The back end on libcrypto's BIGNUM. Its numbers are opaque and its reduction keeps the quotient
 * to itself, so this one cannot share serial/, and uses Montgomery's method on the whole modulus.
 *
 * Secret exponents go to OpenSSL's constant-time power, or through a scan of the whole window. But
 * a BIGNUM drops leading zeros after every step, so the back end as a whole is not constant-time.
 */
#include <openssl/bn.h>
#include <openssl/err.h>

typedef uint64_t limb;

#include "../serial/window.h"

enum { MAX_LIMBS = 2 * (SS_MAX_ROOT_BYTES / sizeof(limb)) + BLOCK };

/* A ring owns no heap memory, so each call sets this up anew. After a failure, steps do nothing. */
typedef struct {
  const ss_ring *ring;
  BN_CTX *pool;
  BN_MONT_CTX *montgomery;
  BIGNUM *root, *modulus, *x, *y, *z;
  bool ok;
} context;

static void read_bytes(context *c, BIGNUM *out, const uint8_t *bytes, size_t width) {
  c->ok = c->ok && BN_bin2bn(bytes, (int)width, out) != NULL;
}

static void write_bytes(context *c, uint8_t *bytes, size_t width, const BIGNUM *x) {
  c->ok = c->ok && BN_bn2binpad(x, bytes, (int)width) >= 0;
}

static context open_context(const ss_ring *ring) {
  context c = {.ring = ring, .pool = BN_CTX_new(), .montgomery = BN_MONT_CTX_new()};
  if (c.pool != NULL) {
    BN_CTX_start(c.pool);
    c.root = BN_CTX_get(c.pool);
    c.modulus = BN_CTX_get(c.pool);
    c.x = BN_CTX_get(c.pool);
    c.y = BN_CTX_get(c.pool);
    c.z = BN_CTX_get(c.pool);
  }
  c.ok = c.montgomery != NULL && c.z != NULL;
  read_bytes(&c, c.root, ring->root, ring->root_bytes);
  c.ok = c.ok &&
         (ring->digits == 2 ? BN_sqr(c.modulus, c.root, c.pool)
                            : BN_copy(c.modulus, c.root) != NULL) &&
         BN_MONT_CTX_set(c.montgomery, c.modulus, c.pool);
  return c;
}

/* Freeing wipes the numbers. */
static ss_status close_context(context *c) {
  if (c->pool != NULL) {
    BN_CTX_end(c->pool);
  }
  BN_CTX_free(c->pool);
  BN_MONT_CTX_free(c->montgomery);
  if (!c->ok) {
    ERR_clear_error();
  }
  return c->ok ? SS_OK : SS_LIBRARY_FAILED;
}

static void reduce(context *c, BIGNUM *x) {
  c->ok = c->ok && (BN_ucmp(x, c->modulus) < 0 || BN_nnmod(x, x, c->modulus, c->pool));
}

static void load(context *c, BIGNUM *out, const uint8_t *bytes) {
  read_bytes(c, out, bytes, c->ring->number_bytes);
  reduce(c, out);
}

static void store(context *c, uint8_t *bytes, const BIGNUM *x) {
  write_bytes(c, bytes, c->ring->number_bytes, x);
}

/* x = x * y / R. */
static void multiply(context *c, BIGNUM *x, const BIGNUM *y) {
  c->ok = c->ok && BN_mod_mul_montgomery(x, x, y, c->montgomery, c->pool);
}

static void to_montgomery(context *c, BIGNUM *x) {
  c->ok = c->ok && BN_to_montgomery(x, x, c->montgomery, c->pool);
}

/* z = x^y. */
static void exponentiate(context *c) {
  c->ok = c->ok && BN_mod_exp_mont_consttime(c->z, c->x, c->y, c->modulus, c->pool, c->montgomery);
}

static ss_status ring_init(ss_ring *ring) {
  context c = open_context(ring);
  if (c.ok) {
    ring->drift_bits = (size_t)(BN_num_bits(c.modulus) + BN_BITS2 - 1) / BN_BITS2 * BN_BITS2;
  }
  return close_context(&c);
}

static ss_status products_of(const ss_ring *ring, const uint8_t *factors, const uint32_t *lengths,
                             size_t count, uint8_t *products) {
  size_t width = ring->number_bytes;
  context c = open_context(ring);
  for (size_t i = 0; i < count; i++) {
    load(&c, c.x, factors);
    for (size_t j = 1; j < lengths[i]; j++) {
      load(&c, c.y, factors + j * width);
      multiply(&c, c.x, c.y);
    }
    store(&c, products + i * width, c.x);
    factors += lengths[i] * width;
  }
  return close_context(&c);
}

/* Horner's rule. A product with a plain factor leaves Montgomery form. */
static ss_status pack(const ss_ring *ring, const uint8_t *factors, const uint32_t *lengths,
                      size_t count, size_t slot_bits, uint8_t *products) {
  size_t width = ring->number_bytes;
  context c = open_context(ring);
  for (size_t i = 0; i < count; i++) {
    size_t slot = lengths[i] - 1;
    load(&c, c.x, factors + slot * width);
    while (slot-- > 0) {
      to_montgomery(&c, c.x);
      for (size_t bit = 0; bit < slot_bits; bit++) {
        multiply(&c, c.x, c.x);
      }
      load(&c, c.y, factors + slot * width);
      multiply(&c, c.x, c.y);
    }
    store(&c, products + i * width, c.x);
    factors += lengths[i] * width;
  }
  return close_context(&c);
}

/* An entry is the bytes of a number in Montgomery form. */
static size_t entry_limbs(const ss_ring *ring) { return ring->number_bytes / sizeof(limb); }

static size_t window_bytes(const ss_ring *ring) {
  return window_limbs(entry_limbs(ring)) * sizeof(limb);
}

static ss_status table_init(const ss_ring *ring, const uint8_t *base, size_t windows, void *table) {
  size_t size = entry_limbs(ring);
  limb entry[MAX_LIMBS] = {0};
  context c = open_context(ring);
  load(&c, c.y, base);
  to_montgomery(&c, c.y);
  for (size_t window = 0; window < windows; window++) {
    c.ok = c.ok && BN_one(c.x);
    to_montgomery(&c, c.x);
    for (size_t digit = 0; digit < SS_WINDOW_DIGITS; digit++) {
      store(&c, (uint8_t *)entry, c.x);
      window_put((limb *)table + window * window_limbs(size), digit, entry, size);
      multiply(&c, c.x, c.y);
    }
    c.ok = c.ok && BN_copy(c.y, c.x) != NULL;
  }
  return close_context(&c);
}

static ss_status table_power(const ss_ring *ring, const void *table, const uint8_t *exponents,
                             size_t exponent_bytes, size_t count, uint8_t *powers) {
  size_t size = entry_limbs(ring);
  limb entry[MAX_LIMBS];
  context c = open_context(ring);
  for (size_t i = 0; i < count; i++, exponents += exponent_bytes) {
    /* Starting from a plain 1 keeps the power out of Montgomery form. */
    c.ok = c.ok && BN_one(c.x);
    for (size_t window = 0; window < ss_window_count(exponent_bytes); window++) {
      window_get((const limb *)table + window * window_limbs(size),
                 ss_window_digit(exponents, exponent_bytes, window), entry, size);
      read_bytes(&c, c.y, (const uint8_t *)entry, ring->number_bytes);
      multiply(&c, c.x, c.y);
    }
    store(&c, powers + i * ring->number_bytes, c.x);
  }
  return close_context(&c);
}

static size_t workspace_bytes(const ss_ring *ring) {
  (void)ring;
  return 0;
}

static ss_status power(const ss_ring *ring, const uint8_t *bases, size_t count,
                       const uint8_t *exponent, size_t exponent_bytes, uint8_t *powers,
                       void *workspace) {
  (void)workspace;
  context c = open_context(ring);
  read_bytes(&c, c.y, exponent, exponent_bytes);
  for (size_t i = 0; i < count; i++) {
    load(&c, c.x, bases + i * ring->number_bytes);
    exponentiate(&c);
    store(&c, powers + i * ring->number_bytes, c.z);
  }
  return close_context(&c);
}

static ss_status encrypt(const ss_ring *ring, const uint8_t *plaintexts, const uint8_t *masks,
                         size_t count, uint8_t *ciphertexts) {
  size_t width = ring->root_bytes;
  context c = open_context(ring);
  for (size_t i = 0; i < count; i++) {
    read_bytes(&c, c.y, plaintexts + i * width, width);
    c.ok = c.ok && BN_mul(c.x, c.y, c.root, c.pool) && BN_add_word(c.x, 1);
    reduce(&c, c.x);
    load(&c, c.y, masks + 2 * i * width);
    to_montgomery(&c, c.y);
    multiply(&c, c.x, c.y);
    store(&c, ciphertexts + 2 * i * width, c.x);
  }
  return close_context(&c);
}

/* Writes every second share. */
static ss_status shares_of(const ss_prime *prime, const uint8_t *ciphertexts, size_t count,
                           uint8_t *out) {
  size_t width = prime->ring->root_bytes;
  bool valid = true;
  context c = open_context(prime->ring);
  for (size_t i = 0; i < count; i++) {
    read_bytes(&c, c.x, ciphertexts + 4 * i * width, 4 * width);
    reduce(&c, c.x);
    read_bytes(&c, c.y, prime->order, prime->order_bytes);
    exponentiate(&c);
    c.ok = c.ok && BN_div(c.x, c.y, c.z, c.root, c.pool);
    valid = valid && c.ok && BN_is_one(c.y);
    read_bytes(&c, c.y, prime->weight, width);
    c.ok = c.ok && BN_mod_mul(c.z, c.x, c.y, c.root, c.pool);
    write_bytes(&c, out + 2 * i * width, width, c.z);
  }
  ss_status status = close_context(&c);
  return status == SS_OK ? ss_verdict(!valid) : status;
}

static ss_status shares(const ss_prime *p, const ss_prime *q, const uint8_t *ciphertexts,
                        size_t count, uint8_t *out, void *workspace) {
  (void)workspace;
  ss_status first = shares_of(p, ciphertexts, count, out);
  ss_status second = shares_of(q, ciphertexts, count, out + p->ring->root_bytes);
  return first == SS_OK ? second : first;
}

const ss_backend *ss_backend_openssl(void) {
  static const ss_backend BACKEND = {
      .lanes = 1,
      .ring_bytes = sizeof(ss_ring),
      .ring_init = ring_init,
      .multiply = products_of,
      .pack = pack,
      .window_bytes = window_bytes,
      .table_init = table_init,
      .table_power = table_power,
      .workspace_bytes = workspace_bytes,
      .power = power,
      .encrypt = encrypt,
      .shares = shares,
  };
  return &BACKEND;
}
