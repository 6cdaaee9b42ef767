#include "modular.h"

static limb limb_mask(uint32_t bit) { return (limb)(int32_t)ss_mask(bit); }

void ss_limbs_read(limb *out, size_t limbs, const uint8_t *bytes) {
  for (size_t i = limbs; i > 0; i--) {
    limb word = 0;
    for (size_t j = 0; j < SS_LIMB_BYTES; j++) {
      word = word << 8 | *bytes++;
    }
    out[i - 1] = word;
  }
}

void ss_limbs_write(uint8_t *bytes, const limb *x, size_t limbs) {
  for (size_t i = limbs; i > 0; i--) {
    limb word = x[i - 1];
    for (size_t j = SS_LIMB_BYTES; j > 0; j--) {
      *bytes++ = (uint8_t)(word >> (8 * (j - 1)));
    }
  }
}

bool ss_limbs_read_signed(limb *magnitude, size_t bits, secstream_bytes number,
                          uint32_t *negative) {
  uint32_t sign = ss_signed_byte(number, number.length);
  uint32_t carry = sign & 1;
  uint32_t excess = 0;
  memset(magnitude, 0, ss_limbs_for(bits) * SS_LIMB_BYTES);
  for (size_t i = 0; i < number.length; i++) {
    carry += ss_signed_byte(number, i) ^ sign;
    uint32_t byte = carry & 0xFF;
    carry >>= 8;
    size_t room = 8 * i < bits ? bits - 8 * i : 0;
    excess |= room < 8 ? byte >> room : 0;
    if (room > 0) {
      magnitude[i / SS_LIMB_BYTES] |= (limb)byte << (8 * (i % SS_LIMB_BYTES));
    }
  }
  *negative = sign & 1;
  uint32_t fits = ss_is_zero(excess);
  SS_REVEAL(fits);
  return fits == 1;
}

uint32_t ss_limbs_are_zero(const limb *x, size_t limbs) {
  limb any = 0;
  for (size_t i = 0; i < limbs; i++) {
    any |= x[i];
  }
  return (uint32_t)((~any & (any - 1)) >> (SS_LIMB_BITS - 1));
}

void ss_limbs_copy_if(limb *out, const limb *x, size_t limbs, uint32_t wanted) {
  limb mask = limb_mask(wanted);
  for (size_t i = 0; i < limbs; i++) {
    out[i] = (out[i] & ~mask) | (x[i] & mask);
  }
}

ss_modulus ss_modulus_of(const limb *value, size_t limbs, limb *wide) {
  /* Each Newton step doubles the three bits that are right at the start. */
  limb inverse = value[0];
  for (size_t right = 3; right < SS_LIMB_BITS; right *= 2) {
    inverse *= 2 - value[0] * inverse;
  }
  return (ss_modulus){value, limbs, 0 - inverse, wide};
}

bool ss_mod_holds(const ss_modulus *modulus, const limb *x) {
  return limbs_subtract(modulus->wide, x, modulus->value, modulus->limbs) == 1;
}

/* out = carry * R + x, less the modulus unless that is negative. `out` is not `x`. */
static void subtract_once(const ss_modulus *modulus, limb *out, const limb *x, limb carry) {
  limb borrow = limbs_subtract(out, x, modulus->value, modulus->limbs);
  ss_limbs_copy_if(out, x, modulus->limbs, (uint32_t)(borrow & ~carry));
}

void ss_mod_add(const ss_modulus *modulus, limb *x, const limb *y) {
  limb carry = limbs_add(modulus->wide, x, y, modulus->limbs);
  subtract_once(modulus, x, modulus->wide, carry);
}

void ss_mod_double_if(const ss_modulus *modulus, limb *x, uint32_t wanted) {
  limb *addend = modulus->wide + modulus->limbs;
  memset(addend, 0, modulus->limbs * SS_LIMB_BYTES);
  ss_limbs_copy_if(addend, x, modulus->limbs, wanted);
  ss_mod_add(modulus, x, addend);
}

void ss_mod_halve_if(const ss_modulus *modulus, limb *x, uint32_t wanted) {
  size_t n = modulus->limbs;
  limb *even = modulus->wide;
  memset(even, 0, n * SS_LIMB_BYTES);
  ss_limbs_copy_if(even, modulus->value, n, (uint32_t)x[0] & 1);
  even[n] = limbs_add(even, even, x, n);
  for (size_t i = 0; i < n; i++) {
    even[i] = even[i] >> 1 | even[i + 1] << (SS_LIMB_BITS - 1);
  }
  ss_limbs_copy_if(x, even, n, wanted);
}

void ss_mod_negate_if(const ss_modulus *modulus, limb *x, uint32_t wanted) {
  limbs_subtract(modulus->wide, modulus->value, x, modulus->limbs);
  ss_limbs_copy_if(x, modulus->wide, modulus->limbs, wanted);
}

/* Adds the multiple of the modulus that clears the lowest limbs of `wide`, and drops those. */
static void divide_wide(const ss_modulus *modulus, limb *out, size_t dropped) {
  size_t n = modulus->limbs;
  limb *wide = modulus->wide;
  limb carry = 0;
  for (size_t i = 0; i < dropped; i++) {
    limb above = limbs_add_multiple(wide + i, modulus->value, n, wide[i] * modulus->inverse);
    double_limb sum = (double_limb)wide[n + i] + above + carry;
    wide[n + i] = (limb)sum;
    carry = upper_limb(sum);
  }
  subtract_once(modulus, out, wide + dropped, carry);
}

void ss_mod_multiply_short(const ss_modulus *modulus, limb *out, const limb *x, const limb *y,
                           size_t y_limbs) {
  size_t n = modulus->limbs;
  memset(modulus->wide, 0, n * SS_LIMB_BYTES);
  for (size_t i = 0; i < y_limbs; i++) {
    modulus->wide[n + i] = limbs_add_multiple(modulus->wide + i, x, n, y[i]);
  }
  divide_wide(modulus, out, y_limbs);
}

void ss_mod_multiply(const ss_modulus *modulus, limb *out, const limb *x, const limb *y) {
  ss_mod_multiply_short(modulus, out, x, y, modulus->limbs);
}

void ss_mod_square(const ss_modulus *modulus, limb *x) {
  limbs_square(modulus->wide, x, modulus->limbs);
  divide_wide(modulus, x, modulus->limbs);
}

void ss_mod_reduce(const ss_modulus *modulus, limb *out, const limb *x, size_t x_limbs) {
  memset(modulus->wide, 0, 2 * modulus->limbs * SS_LIMB_BYTES);
  memcpy(modulus->wide, x, x_limbs * SS_LIMB_BYTES);
  divide_wide(modulus, out, modulus->limbs);
}

void ss_mod_one(const ss_modulus *modulus, limb *out) {
  /* R/4 is below the modulus. */
  memset(out, 0, modulus->limbs * SS_LIMB_BYTES);
  out[modulus->limbs - 1] = (limb)1 << (SS_LIMB_BITS - 2);
  ss_mod_add(modulus, out, out);
  ss_mod_add(modulus, out, out);
}

size_t ss_mod_begin_lift(const ss_modulus *modulus, limb *out) {
  /* Squaring 2^k * R gives 2^2k * R, and a doubling costs far less. */
  size_t doublings = modulus->limbs * SS_LIMB_BITS;
  size_t squarings = 0;
  for (; doublings % 2 == 0 && doublings > 16; doublings /= 2) {
    squarings++;
  }
  ss_mod_one(modulus, out);
  for (; doublings > 0; doublings--) {
    ss_mod_add(modulus, out, out);
  }
  return squarings;
}

void ss_mod_lift(const ss_modulus *modulus, limb *out) {
  for (size_t left = ss_mod_begin_lift(modulus, out); left > 0; left--) {
    ss_mod_square(modulus, out);
  }
}
