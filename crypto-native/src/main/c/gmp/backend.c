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

/* x * y / R modulo M^2, where R is 2 to the bits of its limbs. It may come out above M^2. */
static void montgomery(const gmp_ring *ring, mp_limb_t *out, const mp_limb_t *x,
                       const mp_limb_t *y) {
  mp_size_t n = ring->limbs;
  mp_limb_t wide[2 * MAX_LIMBS], scratch[SCRATCH_LIMBS];
  mpn_sec_mul(wide, x, n, y, n, scratch);
  for (mp_size_t i = 0; i < n; i++) {
    /* The limb that this clears keeps the row's carry. */
    wide[i] = mpn_addmul_1(wide + i, ring->square, n, wide[i] * ring->inverse);
  }
  mp_limb_t overflow = mpn_add_n(out, wide + n, wide, n);
  mpn_cnd_sub_n(overflow, out, out, ring->square, n);
}

/* x * R modulo M^2. */
static void to_montgomery(const gmp_ring *ring, mp_limb_t *x) {
  mp_size_t n = ring->limbs;
  mp_limb_t wide[2 * MAX_LIMBS] = {0}, scratch[SCRATCH_LIMBS];
  mpn_copyi(wide + n, x, n);
  mpn_sec_div_r(wide, 2 * n, ring->square, n, scratch);
  mpn_copyi(x, wide, n);
}

static size_t window_limbs(const gmp_ring *ring) { return SS_WINDOW_DIGITS * (size_t)ring->limbs; }

static size_t table_bytes(const ss_ring *ring) {
  return ss_window_count(ring) * window_limbs(own(ring)) * LIMB_BYTES;
}

static void table_init(const ss_ring *common, const uint8_t *base, void *table) {
  const gmp_ring *ring = own(common);
  mp_size_t n = ring->limbs;
  mp_limb_t one[MAX_LIMBS] = {1}, power[MAX_LIMBS];
  read_limbs(power, base, n);
  to_montgomery(ring, power);
  to_montgomery(ring, one);
  for (size_t window = 0; window < ss_window_count(common); window++) {
    mp_limb_t *entry = (mp_limb_t *)table + window * window_limbs(ring);
    mpn_copyi(entry, one, n);
    for (size_t digit = 1; digit < SS_WINDOW_DIGITS; digit++, entry += n) {
      montgomery(ring, entry + n, entry, power);
    }
    montgomery(ring, power, entry, power);
  }
}

static void table_power(const ss_ring *common, const void *table, const uint8_t *exponents,
                        size_t count, uint8_t *powers) {
  const gmp_ring *ring = own(common);
  mp_size_t n = ring->limbs;
  for (size_t i = 0; i < count; i++) {
    const uint8_t *exponent = exponents + i * ss_exponent_bytes(common);
    /* Starting from a plain 1 keeps the power out of Montgomery form. */
    mp_limb_t power[MAX_LIMBS] = {1}, entry[MAX_LIMBS], scratch[SCRATCH_LIMBS];
    for (size_t window = 0; window < ss_window_count(common); window++) {
      mpn_sec_tabselect(entry, (const mp_limb_t *)table + window * window_limbs(ring), n,
                        SS_WINDOW_DIGITS, ss_window_digit(common, exponent, window));
      montgomery(ring, power, power, entry);
    }
    mpn_sec_div_r(power, n, ring->square, n, scratch);
    write_limbs(powers + 2 * i * common->root_bytes, power, n);
  }
}

static void encrypt(const ss_ring *common, const uint8_t *plaintexts, const uint8_t *masks,
                    size_t count, uint8_t *ciphertexts) {
  const gmp_ring *ring = own(common);
  mp_size_t n = ring->limbs;
  size_t width = common->root_bytes;
  mp_limb_t number[MAX_LIMBS], bare[MAX_LIMBS], wide[2 * MAX_LIMBS], scratch[SCRATCH_LIMBS];
  for (size_t i = 0; i < count; i++) {
    read_limbs(number, plaintexts + i * width, ring->half);
    mpn_sec_mul(bare, number, ring->half, ring->root, ring->half, scratch);
    mpn_sec_add_1(bare, bare, n, 1, scratch);
    read_limbs(number, masks + 2 * i * width, n);
    mpn_sec_mul(wide, bare, n, number, n, scratch);
    mpn_sec_div_r(wide, 2 * n, ring->square, n, scratch);
    write_limbs(ciphertexts + 2 * i * width, wide, n);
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
