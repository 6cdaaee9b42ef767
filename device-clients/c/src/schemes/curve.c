#include "curve.h"

#include "modular.h"

enum { WIDTH = 32, LIMBS = WIDTH / SS_LIMB_BYTES, Y_AT = 1 + WIDTH, MAX_DRAWS = 8 };

/* P-256 is y^2 = x^3 - 3x + B modulo PRIME, and has ORDER points. */
static const uint8_t PRIME[WIDTH] = {
    0xFF, 0xFF, 0xFF, 0xFF, 0x00, 0x00, 0x00, 0x01, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00,
    0x00, 0x00, 0x00, 0x00, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF};
static const uint8_t B[WIDTH] = {
    0x5A, 0xC6, 0x35, 0xD8, 0xAA, 0x3A, 0x93, 0xE7, 0xB3, 0xEB, 0xBD, 0x55, 0x76, 0x98, 0x86, 0xBC,
    0x65, 0x1D, 0x06, 0xB0, 0xCC, 0x53, 0xB0, 0xF6, 0x3B, 0xCE, 0x3C, 0x3E, 0x27, 0xD2, 0x60, 0x4B};
static const uint8_t ORDER[WIDTH] = {
    0xFF, 0xFF, 0xFF, 0xFF, 0x00, 0x00, 0x00, 0x00, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF,
    0xBC, 0xE6, 0xFA, 0xAD, 0xA7, 0x17, 0x9E, 0x84, 0xF3, 0xB9, 0xCA, 0xC2, 0xFC, 0x63, 0x25, 0x51};

/* x^((p + 1) / 4), in Montgomery form: a root of x, if that has one. */
static void square_root(const ss_modulus *field, limb *root, const limb *x) {
  limb exponent[LIMBS] = {1};
  limbs_add(exponent, exponent, field->value, LIMBS);
  ss_mod_one(field, root);
  for (size_t bit = 8 * WIDTH - 1; bit >= 2; bit--) {
    ss_mod_square(field, root);
    if (exponent[bit / SS_LIMB_BITS] >> (bit % SS_LIMB_BITS) & 1) {
      ss_mod_multiply(field, root, root, x);
    }
  }
}

/* x^3 - 3x + B, in Montgomery form. Spoils x. */
static void right_side(const ss_modulus *field, limb *sum, limb *x) {
  limb lift[LIMBS], b[LIMBS];
  ss_mod_lift(field, lift);
  ss_limbs_read(b, LIMBS, B);
  ss_mod_multiply(field, b, b, lift);
  ss_mod_multiply(field, x, x, lift);
  ss_mod_multiply(field, sum, x, x);
  ss_mod_multiply(field, sum, sum, x);
  ss_mod_add(field, sum, b);
  ss_mod_negate_if(field, x, 1);
  for (int i = 0; i < 3; i++) {
    ss_mod_add(field, sum, x);
  }
}

/* Small libraries take uncompressed points only, so the root is taken here. */
secstream_status ss_curve_read_key(const secstream_crypto *crypto, const uint8_t *compressed,
                                   uint8_t *key) {
  if (crypto->p256_multiply == NULL || crypto->p256_add_multiple == NULL) {
    return SECSTREAM_LEFT_OUT;
  }
  limb prime[LIMBS], wide[2 * LIMBS], x[LIMBS], y[LIMBS], square[LIMBS];
  ss_limbs_read(prime, LIMBS, PRIME);
  ss_limbs_read(x, LIMBS, compressed + 1);
  ss_modulus field = ss_modulus_of(prime, LIMBS, wide);
  if ((compressed[0] != 2 && compressed[0] != 3) || !ss_mod_holds(&field, x)) {
    return SECSTREAM_BUNDLE_ALTERED;
  }
  right_side(&field, square, x);
  square_root(&field, y, square);
  ss_mod_multiply(&field, x, y, y);
  if (memcmp(x, square, sizeof x) != 0) {
    return SECSTREAM_BUNDLE_ALTERED;
  }
  ss_mod_reduce(&field, y, y, LIMBS);
  ss_mod_negate_if(&field, y, ((uint32_t)y[0] ^ compressed[0]) & 1);
  key[0] = 4;
  memcpy(key + 1, compressed + 1, WIDTH);
  ss_limbs_write(key + Y_AT, y, LIMBS);
  return SECSTREAM_OK;
}

/* A sound generator misses the range once in 2^32 draws, so one that keeps missing is stuck. */
static secstream_status draw_scalar(const secstream_crypto *crypto, uint8_t *scalar) {
  limb order[LIMBS], drawn[LIMBS];
  ss_limbs_read(order, LIMBS, ORDER);
  for (int i = 0; i < MAX_DRAWS && ss_draw(crypto, scalar, WIDTH) == SECSTREAM_OK; i++) {
    ss_limbs_read(drawn, LIMBS, scalar);
    uint32_t usable = 1 - ss_limbs_are_zero(drawn, LIMBS);
    usable &= (uint32_t)limbs_subtract(drawn, drawn, order, LIMBS);
    ss_wipe(drawn, sizeof drawn);
    SS_REVEAL(usable);
    if (usable) {
      return SECSTREAM_OK;
    }
  }
  return SECSTREAM_NO_ENTROPY;
}

static uint8_t compressed_prefix(const uint8_t *point) {
  return (uint8_t)(2 | (point[SECSTREAM_POINT_BYTES - 1] & 1));
}

static secstream_status multiply(const secstream_crypto *crypto, const uint8_t *point,
                                 const uint8_t *scalar, uint8_t *out) {
  bool done = crypto->p256_multiply(crypto->context, point, (secstream_bytes){scalar, WIDTH}, out);
  SS_REVEAL(done);
  return ss_platform(done);
}

secstream_status ss_residue_step(const secstream_crypto *crypto, const uint8_t *key, size_t step,
                                 ss_residue *residue) {
  uint8_t point[SECSTREAM_POINT_BYTES] = {0};
  secstream_status status = step == 0 ? draw_scalar(crypto, residue->mask) : SECSTREAM_OK;
  if (status == SECSTREAM_OK) {
    status = multiply(crypto, step == 0 ? NULL : key, residue->mask, point);
  }
  if (step == 0) {
    point[0] = compressed_prefix(point);
    memcpy(residue->hint, point, sizeof residue->hint);
  } else {
    memcpy(residue->mask, point, sizeof point);
  }
  ss_wipe(point, sizeof point);
  return status;
}

static void negate_if(uint8_t *point, uint32_t wanted) {
  limb y[LIMBS], opposite[LIMBS];
  ss_limbs_read(y, LIMBS, point + Y_AT);
  ss_limbs_read(opposite, LIMBS, PRIME);
  limbs_subtract(opposite, opposite, y, LIMBS);
  ss_limbs_copy_if(y, opposite, LIMBS, wanted);
  ss_limbs_write(point + Y_AT, y, LIMBS);
  ss_wipe(y, sizeof y);
  ss_wipe(opposite, sizeof opposite);
}

/*
 * P - m * G is -(-P + m * G), which keeps the scalar two bytes short. Zero is no scalar, so 1 is
 * added in its place and the result dropped.
 */
secstream_status ss_residue_fill(const secstream_crypto *crypto, ss_residue *residue,
                                 uint32_t magnitude, uint32_t negative) {
  uint32_t zero = ss_is_zero(magnitude);
  uint8_t scalar[2];
  uint8_t sum[SECSTREAM_POINT_BYTES];
  ss_write_big_endian(scalar, sizeof scalar, magnitude | zero);
  memcpy(sum, residue->mask, sizeof sum);
  negate_if(sum, negative);
  bool done = crypto->p256_add_multiple(crypto->context, sum, SS_ARRAY(scalar));
  SS_REVEAL(done);
  negate_if(sum, negative);
  uint32_t keep = ss_mask(zero);
  for (size_t i = 0; i < sizeof sum; i++) {
    residue->mask[i] = (uint8_t)((residue->mask[i] & keep) | (sum[i] & ~keep));
  }
  residue->mask[0] = compressed_prefix(residue->mask);
  ss_wipe(scalar, sizeof scalar);
  ss_wipe(sum, sizeof sum);
  return ss_platform(done);
}
