/*
 * The back end on GMP's low-level functions. Secrets meet only the mpn_sec and mpn_cnd families,
 * and the plain additions and mpn_addmul_1 that those are built from.
 */
#include <gmp.h>

#include "../backend.h"

_Static_assert(GMP_NAIL_BITS == 0, "limbs must use all their bits");

enum {
  LIMB_BYTES = sizeof(mp_limb_t),
  MAX_LIMBS = 2 * SS_MAX_ROOT_BYTES / LIMB_BYTES, /* of M^2 */
  SCRATCH_LIMBS = 8 * MAX_LIMBS
};

typedef struct {
  ss_ring common;
  mp_size_t half;  /* limbs of M */
  mp_size_t limbs; /* of M^2 */
  mp_limb_t root[MAX_LIMBS / 2];
  mp_limb_t square[MAX_LIMBS];
  mp_limb_t inverse; /* -1/M^2 modulo one limb */
} gmp_ring;

static const gmp_ring *own(const ss_ring *ring) { return (const gmp_ring *)ring; }

static void read_limbs(mp_limb_t *limbs, const uint8_t *bytes, mp_size_t count) {
  for (mp_size_t i = count - 1; i >= 0; i--) {
    mp_limb_t limb = 0;
    _Pragma("GCC unroll 8") for (size_t j = 0; j < LIMB_BYTES; j++) { limb = limb << 8 | *bytes++; }
    limbs[i] = limb;
  }
}

static void write_limbs(uint8_t *bytes, const mp_limb_t *limbs, mp_size_t count) {
  for (mp_size_t i = count - 1; i >= 0; i--) {
    for (size_t j = LIMB_BYTES; j > 0; j--) {
      *bytes++ = (uint8_t)(limbs[i] >> (8 * (j - 1)));
    }
  }
}

static bool ring_init(ss_ring *common) {
  gmp_ring *ring = (gmp_ring *)common;
  mp_size_t half = (mp_size_t)(common->root_bytes / LIMB_BYTES);
  mp_size_t n = 2 * half;
  if (mpn_sec_mul_itch(n, n) > SCRATCH_LIMBS || mpn_sec_div_r_itch(2 * n, n) > SCRATCH_LIMBS ||
      mpn_sec_div_qr_itch(n, half) > SCRATCH_LIMBS || mpn_sec_add_1_itch(n) > SCRATCH_LIMBS) {
    return false;
  }
  mp_limb_t scratch[SCRATCH_LIMBS];
  ring->half = half;
  ring->limbs = n;
  read_limbs(ring->root, common->root, half);
  mpn_sec_mul(ring->square, ring->root, half, ring->root, half, scratch);
  ring->inverse = (mp_limb_t)ss_negated_inverse(ring->square[0]);
  return true;
}

static size_t drift_bits(const ss_ring *ring) {
  (void)ring;
  return 0;
}

static void multiply(const ss_ring *common, const uint8_t *factors, const uint32_t *lengths,
                     size_t count, uint8_t *products) {
  const gmp_ring *ring = own(common);
  mp_size_t n = ring->limbs;
  size_t width = 2 * common->root_bytes;
  mp_limb_t product[MAX_LIMBS], factor[MAX_LIMBS], wide[2 * MAX_LIMBS], quotient[MAX_LIMBS + 1];
  for (size_t i = 0; i < count; i++) {
    read_limbs(factor, factors, n);
    mpn_tdiv_qr(quotient, product, 0, factor, n, ring->square, n);
    for (size_t j = 1; j < lengths[i]; j++) {
      read_limbs(factor, factors + j * width, n);
      mpn_mul_n(wide, product, factor, n);
      mpn_tdiv_qr(quotient, product, 0, wide, 2 * n, ring->square, n);
    }
    write_limbs(products + i * width, product, n);
    factors += lengths[i] * width;
  }
}

/* x = x * y / R modulo M^2, for a y below M. R is 2 to the bits of M. It may come out above M^2. */
static void montgomery(const gmp_ring *ring, mp_limb_t *x, const mp_limb_t *y) {
  mp_size_t n = ring->limbs;
  mp_size_t half = ring->half;
  mp_limb_t wide[2 * MAX_LIMBS], carries[MAX_LIMBS / 2], scratch[SCRATCH_LIMBS];
  mpn_sec_mul(wide, x, n, y, half, scratch);
  for (mp_size_t i = 0; i < half; i++) {
    carries[i] = mpn_addmul_1(wide + i, ring->square, n, wide[i] * ring->inverse);
  }
  mp_limb_t overflow = mpn_add_n(wide + n, wide + n, carries, half);
  mpn_cnd_sub_n(overflow, x, wide + half, ring->square, n);
}

/* Writes (1 + k * M) * x modulo M^2, for a k as wide as M. */
static void write_shifted(const gmp_ring *ring, uint8_t *out, const mp_limb_t *x,
                          const mp_limb_t *k) {
  mp_size_t n = ring->limbs;
  mp_limb_t shift[MAX_LIMBS], wide[2 * MAX_LIMBS], scratch[SCRATCH_LIMBS];
  mpn_sec_mul(shift, k, ring->half, ring->root, ring->half, scratch);
  mpn_sec_add_1(shift, shift, n, 1, scratch);
  mpn_sec_mul(wide, shift, n, x, n, scratch);
  mpn_sec_div_r(wide, 2 * n, ring->square, n, scratch);
  write_limbs(out, wide, n);
}

static size_t window_limbs(const gmp_ring *ring) { return SS_WINDOW_DIGITS * (size_t)ring->limbs; }

static size_t table_bytes(const ss_ring *ring) {
  return ss_window_count(ring) * window_limbs(own(ring)) * LIMB_BYTES;
}

static void copy_limbs(mp_limb_t *limbs, const mpz_t number, mp_size_t count) {
  for (mp_size_t i = 0; i < count; i++) {
    limbs[i] = mpz_getlimbn(number, i);
  }
}

/*
 * A table entry is a number y * (1 + k * M), stored as y and then k, both below M. The second
 * factors multiply by adding their k, which leaves a product with y, at half the cost.
 */
static void split_entry(const gmp_ring *ring, mp_limb_t *entry, const mpz_t number) {
  mpz_t root, y, k;
  mpz_roinit_n(root, ring->root, ring->half);
  mpz_inits(y, k, NULL);
  mpz_tdiv_qr(k, y, number, root);
  copy_limbs(entry, y, ring->half);
  mpz_invert(y, y, root);
  mpz_mul(k, k, y);
  mpz_mod(k, k, root);
  copy_limbs(entry + ring->half, k, ring->half);
  mpz_clears(y, k, NULL);
}

static void table_init(const ss_ring *common, const uint8_t *base, void *table) {
  const gmp_ring *ring = own(common);
  mp_limb_t *entry = table;
  mpz_t square, step, power;
  mpz_roinit_n(square, ring->square, ring->limbs);
  mpz_inits(step, power, NULL);
  mpz_import(step, 2 * common->root_bytes, 1, 1, 0, 0, base);
  for (size_t window = 0; window < ss_window_count(common); window++) {
    mpz_ui_pow_ui(power, 2, 8 * common->root_bytes);
    for (size_t digit = 0; digit < SS_WINDOW_DIGITS; digit++, entry += ring->limbs) {
      split_entry(ring, entry, power);
      mpz_mul(power, power, step);
      mpz_mod(power, power, square);
    }
    mpz_powm_ui(step, step, SS_WINDOW_DIGITS, square);
  }
  mpz_clears(step, power, NULL);
}

static void table_power(const ss_ring *common, const void *table, const uint8_t *exponents,
                        size_t count, uint8_t *powers) {
  const gmp_ring *ring = own(common);
  mp_size_t half = ring->half;
  for (size_t i = 0; i < count; i++) {
    const uint8_t *exponent = exponents + i * ss_exponent_bytes(common);
    /* Starting from a plain 1 keeps the power out of Montgomery form. */
    mp_limb_t power[MAX_LIMBS] = {1}, k[MAX_LIMBS] = {0}, entry[MAX_LIMBS], scratch[SCRATCH_LIMBS];
    for (size_t window = 0; window < ss_window_count(common); window++) {
      mpn_sec_tabselect(entry, (const mp_limb_t *)table + window * window_limbs(ring), ring->limbs,
                        SS_WINDOW_DIGITS, ss_window_digit(common, exponent, window));
      montgomery(ring, power, entry);
      k[half] += mpn_add_n(k, k, entry + half, half);
    }
    mpn_sec_div_r(k, half + 1, ring->root, half, scratch);
    write_shifted(ring, powers + 2 * i * common->root_bytes, power, k);
  }
}

static void encrypt(const ss_ring *common, const uint8_t *plaintexts, const uint8_t *masks,
                    size_t count, uint8_t *ciphertexts) {
  const gmp_ring *ring = own(common);
  size_t width = common->root_bytes;
  mp_limb_t plaintext[MAX_LIMBS / 2], mask[MAX_LIMBS];
  for (size_t i = 0; i < count; i++) {
    read_limbs(plaintext, plaintexts + i * width, ring->half);
    read_limbs(mask, masks + 2 * i * width, ring->limbs);
    write_shifted(ring, ciphertexts + 2 * i * width, mask, plaintext);
  }
}

static size_t workspace_bytes(const ss_ring *prime) {
  mp_size_t n = own(prime)->limbs;
  return (size_t)mpn_sec_powm_itch(2 * n, 8 * prime->root_bytes, n) * LIMB_BYTES;
}

static bool share(const gmp_ring *ring, const uint8_t *weight, const uint8_t *ciphertext,
                  uint8_t *out, mp_limb_t *workspace) {
  mp_size_t n = ring->limbs;
  mp_size_t half = ring->half;
  mp_limb_t number[2 * MAX_LIMBS], power[MAX_LIMBS], digit[MAX_LIMBS], scratch[SCRATCH_LIMBS];
  read_limbs(number, ciphertext, 2 * n);
  mpn_copyi(digit, ring->root, half);
  digit[0] ^= 1;
  mpn_sec_powm(power, number, 2 * n, digit, 8 * ring->common.root_bytes, ring->square, n,
               workspace);

  mpn_sec_div_qr(digit, power, n, ring->root, half, scratch);
  mp_limb_t difference = power[0] ^ 1;
  for (mp_size_t i = 1; i < half; i++) {
    difference |= power[i];
  }

  read_limbs(number, weight, half);
  mpn_sec_mul(power, digit, half, number, half, scratch);
  mpn_sec_div_r(power, n, ring->root, half, scratch);
  write_limbs(out, power, half);
  return difference == 0;
}

static bool shares(const ss_ring *p, const ss_ring *q, const uint8_t *weights,
                   const uint8_t *ciphertexts, size_t count, uint8_t *out, void *workspace) {
  size_t width = p->root_bytes;
  bool invertible = true;
  for (size_t i = 0; i < count; i++, ciphertexts += 4 * width, out += 2 * width) {
    invertible &= share(own(p), weights, ciphertexts, out, workspace);
    invertible &= share(own(q), weights + width, ciphertexts, out + width, workspace);
  }
  return invertible;
}

const ss_backend *ss_backend_gmp(void) {
  static const ss_backend BACKEND = {
      .lanes = 1,
      .ring_bytes = sizeof(gmp_ring),
      .ring_init = ring_init,
      .drift_bits = drift_bits,
      .multiply = multiply,
      .table_bytes = table_bytes,
      .table_init = table_init,
      .table_power = table_power,
      .encrypt = encrypt,
      .workspace_bytes = workspace_bytes,
      .shares = shares,
  };
  return &BACKEND;
}
