/*
 * Fixed-base powers. Entries are in Montgomery form. With two digits, an entry is a number
 * y * (1 + k * M), stored as y and then k. The second factors multiply by adding their k, which
 * leaves a product with a single digit: half the work of Montgomery's method modulo M^2.
 */
#ifndef SECSTREAM_SERIAL_FIXED_BASE_H
#define SECSTREAM_SERIAL_FIXED_BASE_H

#include "element.h"

static size_t serial_window_bytes(const ss_ring *ring) {
  return window_limbs(element_limbs((const serial_ring *)ring)) * LIMB_BYTES;
}

static void halve(limb *x, size_t n) {
  for (size_t i = 0; i < n; i++) {
    x[i] = x[i] >> 1 | (i + 1 < n ? x[i + 1] << (LIMB_BITS - 1) : 0);
  }
}

/*
 * 1/x mod M for a public x, by the binary Euclidean algorithm: a = u * x and b = v * x modulo M
 * throughout, and each step takes a bit off a or b.
 */
static void invert_public(const serial_ring *ring, limb *v, const limb *x) {
  size_t n = ring->limbs;
  limb a[MAX_LIMBS], b[MAX_LIMBS], u[MAX_LIMBS], other[MAX_LIMBS];
  copy_limbs(a, x, n);
  copy_limbs(b, ring->root, n);
  copy_limbs(u, UNIT, n);
  memset(v, 0, n * LIMB_BYTES);
  for (size_t step = 0; step < 2 * n * LIMB_BITS; step++) {
    if (a[0] % 2 == 1) {
      if (limbs_subtract(other, a, b, n) != 0) {
        limbs_subtract(other, b, a, n);
        copy_limbs(b, a, n);
        copy_limbs(a, u, n);
        copy_limbs(u, v, n);
        copy_limbs(v, a, n);
      }
      copy_limbs(a, other, n);
      if (limbs_subtract(u, u, v, n) != 0) {
        limbs_add(u, u, ring->root, n);
      }
    }
    if (u[0] % 2 == 1) {
      limbs_add(u, u, ring->root, n);
    }
    halve(a, n);
    halve(u, n);
  }
}

/*
 * Fills a window with the powers of `step`, and raises that to the 32nd for the next window. As
 * k = -high / (R * y), the inverses of the entries are needed too: `back` is that of the step,
 * modulo M and in Montgomery form.
 */
static void fill_window(const serial_ring *ring, element *step, limb *back, limb *window) {
  size_t n = ring->limbs;
  element power = ring->one;
  limb minus_inverse[MAX_LIMBS];
  multiply_digits(ring, minus_inverse, UNIT, UNIT);
  limbs_subtract(minus_inverse, ring->root, minus_inverse, n);
  for (size_t digit = 0; digit < SS_WINDOW_DIGITS; digit++) {
    element entry = power;
    if (has_high_digit(ring)) {
      multiply_digits(ring, entry.at + n, entry.at + n, minus_inverse);
      multiply_digits(ring, minus_inverse, minus_inverse, back);
    }
    window_put(window, digit, entry.at, element_limbs(ring));
    multiply_with(limbs_multiply_public, ring, &power, &power, step);
  }
  *step = power;
  for (size_t bit = 0; bit < SS_WINDOW_BITS && has_high_digit(ring); bit++) {
    multiply_digits(ring, back, back, back);
  }
}

static ss_status serial_table_init(const ss_ring *common, const uint8_t *base, size_t windows,
                                   void *table) {
  const serial_ring *ring = (const serial_ring *)common;
  element step;
  limb back[MAX_LIMBS] = {0};
  load_montgomery(ring, &step, base);
  if (has_high_digit(ring)) {
    invert_public(ring, back, step.at);
    multiply_digits(ring, back, back, ring->lift.at);
  }
  for (size_t window = 0; window < windows; window++) {
    fill_window(ring, &step, back, (limb *)table + window * window_limbs(element_limbs(ring)));
  }
  return SS_OK;
}

static void power_from_table(const serial_ring *ring, const limb *table, const uint8_t *exponent,
                             size_t exponent_bytes, uint8_t *out) {
  size_t n = ring->limbs;
  /* Starting from a plain 1 keeps the power out of Montgomery form. */
  element power = {{1}}, entry = {{0}};
  limb k[MAX_LIMBS] = {0};
  for (size_t window = 0; window < ss_window_count(exponent_bytes); window++) {
    window_get(table + window * window_limbs(element_limbs(ring)),
               ss_window_digit(exponent, exponent_bytes, window), entry.at, element_limbs(ring));
    multiply_by_low(ring, &power, entry.at);
    if (has_high_digit(ring)) {
      limbs_add(k, k, entry.at + n, n);
    }
  }
  if (has_high_digit(ring)) {
    limb wide[2 * MAX_LIMBS];
    join_digits(ring, wide, &power);
    store_shifted(ring, out, wide, k);
  } else {
    store(ring, out, &power);
  }
}

static ss_status serial_table_power(const ss_ring *ring, const void *table,
                                    const uint8_t *exponents, size_t exponent_bytes, size_t count,
                                    uint8_t *powers) {
  for (size_t i = 0; i < count; i++) {
    power_from_table((const serial_ring *)ring, table, exponents + i * exponent_bytes,
                     exponent_bytes, powers + i * ring->number_bytes);
  }
  return SS_OK;
}

#endif
