/* A whole back end, SERIAL_BACKEND, made of the limb functions that element.h asks for. */
#ifndef SECSTREAM_SERIAL_BACKEND_H
#define SECSTREAM_SERIAL_BACKEND_H

#include "element.h"
#include "fixed_base.h"

/* 2^exponent, from its product with R if loading divides by R. */
static void load_power_of_two(const serial_ring *ring, element *out, size_t exponent) {
  const ss_ring *common = &ring->common;
  uint8_t bytes[2 * SS_MAX_ROOT_BYTES];
  ss_power_of_two(common, common->digits, exponent + (common->load_drifts ? common->drift_bits : 0),
                  bytes);
  load(ring, out, bytes);
}

static ss_status serial_ring_init(ss_ring *common) {
  serial_ring *ring = (serial_ring *)common;
  size_t width = common->root_bytes;
  size_t n = width / LIMB_BYTES + 1;
  size_t r_bits = n * LIMB_BITS;
  common->drift_bits = r_bits;
  common->load_drifts = has_high_digit(ring);
  ring->limbs = n;
  ring->inverse = (limb)ss_negated_inverse(common);
  read_limbs(ring->root, n, common->root, width);
  limbs_square(ring->square, ring->root, n);

  uint8_t fold[SS_MAX_ROOT_BYTES];
  ss_power_of_two(common, 1, r_bits, fold);
  read_limbs(ring->fold, n, fold, width);

  load_power_of_two(ring, &ring->one, r_bits);
  load_power_of_two(ring, &ring->lift, (common->digits + 1) * r_bits);
  if (has_high_digit(ring)) {
    load_power_of_two(ring, &ring->lift_shifted, r_bits + 16 * width);
    multiply(ring, &ring->lift_shifted, &ring->lift_shifted, &ring->lift);
  }
  return SS_OK;
}

static ss_status serial_multiply(const ss_ring *common, const uint8_t *factors,
                                 const uint32_t *lengths, size_t count, uint8_t *products) {
  const serial_ring *ring = (const serial_ring *)common;
  size_t width = common->number_bytes;
  multiplier *times = has_high_digit(ring) ? limbs_multiply_public : limbs_multiply;
  element product, factor;
  for (size_t i = 0; i < count; i++) {
    load(ring, &product, factors);
    for (size_t j = 1; j < lengths[i]; j++) {
      load(ring, &factor, factors + j * width);
      multiply_with(times, ring, &product, &product, &factor);
    }
    store(ring, products + i * width, &product);
    factors += lengths[i] * width;
  }
  return SS_OK;
}

/* Horner's rule, from the highest slot down. */
static ss_status serial_pack(const ss_ring *common, const uint8_t *factors, const uint32_t *lengths,
                             size_t count, size_t slot_bits, uint8_t *products) {
  const serial_ring *ring = (const serial_ring *)common;
  size_t width = common->number_bytes;
  element product, factor;
  for (size_t i = 0; i < count; i++) {
    size_t slot = lengths[i] - 1;
    load_montgomery(ring, &product, factors + slot * width);
    while (slot-- > 0) {
      for (size_t bit = 0; bit < slot_bits; bit++) {
        square_with(limbs_multiply_public, ring, &product);
      }
      load_montgomery(ring, &factor, factors + slot * width);
      multiply(ring, &product, &product, &factor);
    }
    multiply_by_low(ring, &product, UNIT);
    store(ring, products + i * width, &product);
    factors += lengths[i] * width;
  }
  return SS_OK;
}

/* Raises x, which is in Montgomery form, and takes it out of that form. */
static void exponentiate(const serial_ring *ring, element *x, const uint8_t *exponent,
                         size_t exponent_bytes, limb *window) {
  size_t size = element_limbs(ring);
  element operand = ring->one;
  for (size_t digit = 0; digit < SS_WINDOW_DIGITS; digit++) {
    if (digit > 0) {
      multiply(ring, &operand, &operand, x);
    }
    window_put(window, digit, operand.at, size);
  }
  size_t index = ss_window_count(exponent_bytes) - 1;
  window_get(window, ss_window_digit(exponent, exponent_bytes, index), x->at, size);
  while (index-- > 0) {
    for (size_t bit = 0; bit < SS_WINDOW_BITS; bit++) {
      square_with(limbs_multiply, ring, x);
    }
    window_get(window, ss_window_digit(exponent, exponent_bytes, index), operand.at, size);
    multiply(ring, x, x, &operand);
  }
  multiply_by_low(ring, x, UNIT);
}

static ss_status serial_power(const ss_ring *common, const uint8_t *bases, size_t count,
                              const uint8_t *exponent, size_t exponent_bytes, uint8_t *powers,
                              void *workspace) {
  const serial_ring *ring = (const serial_ring *)common;
  element x;
  for (size_t i = 0; i < count; i++) {
    load_montgomery(ring, &x, bases + i * common->number_bytes);
    exponentiate(ring, &x, exponent, exponent_bytes, workspace);
    store(ring, powers + i * common->number_bytes, &x);
  }
  return SS_OK;
}

static ss_status serial_encrypt(const ss_ring *common, const uint8_t *plaintexts,
                                const uint8_t *masks, size_t count, uint8_t *ciphertexts) {
  const serial_ring *ring = (const serial_ring *)common;
  size_t width = common->root_bytes;
  limb plaintext[MAX_LIMBS], mask[2 * MAX_LIMBS];
  for (size_t i = 0; i < count; i++) {
    read_limbs(plaintext, ring->limbs, plaintexts + i * width, width);
    read_limbs(mask, 2 * ring->limbs, masks + 2 * i * width, 2 * width);
    store_shifted(ring, ciphertexts + 2 * i * width, mask, plaintext);
  }
  return SS_OK;
}

/* Returns zero if the power is 1 modulo M. */
static limb share(const ss_prime *prime, const uint8_t *ciphertext, uint8_t *out, limb *window) {
  const serial_ring *ring = (const serial_ring *)prime->ring;
  size_t n = ring->limbs;
  size_t width = ring->common.root_bytes;
  element x, lower;
  load(ring, &x, ciphertext);
  multiply(ring, &x, &x, &ring->lift_shifted);
  load_montgomery(ring, &lower, ciphertext + 2 * width);
  add(ring, &x, &lower);
  exponentiate(ring, &x, prime->order, prime->order_bytes, window);
  normalise(ring, &x);

  limb digit[MAX_LIMBS];
  read_limbs(digit, n, prime->weight, width);
  multiply_digits(ring, digit, digit, x.at + n);
  multiply_digits(ring, digit, digit, ring->lift.at);
  multiply_digits(ring, digit, digit, UNIT);
  reduce_once(digit, ring->root, n);
  write_limbs(out, width, digit);

  limb difference = 0;
  for (size_t i = 0; i < n; i++) {
    difference |= x.at[i] ^ UNIT[i];
  }
  return difference;
}

static ss_status serial_shares(const ss_prime *p, const ss_prime *q, const uint8_t *ciphertexts,
                               size_t count, uint8_t *shares, void *workspace) {
  size_t width = p->ring->root_bytes;
  limb faults = 0;
  for (size_t i = 0; i < count; i++, ciphertexts += 4 * width, shares += 2 * width) {
    faults |= share(p, ciphertexts, shares, workspace);
    faults |= share(q, ciphertexts, shares + width, workspace);
  }
  return ss_verdict(faults);
}

static const ss_backend SERIAL_BACKEND = {
    .lanes = 1,
    .ring_bytes = sizeof(serial_ring),
    .ring_init = serial_ring_init,
    .multiply = serial_multiply,
    .pack = serial_pack,
    .window_bytes = serial_window_bytes,
    .table_init = serial_table_init,
    .table_power = serial_table_power,
    .workspace_bytes = serial_window_bytes,
    .power = serial_power,
    .encrypt = serial_encrypt,
    .shares = serial_shares,
};

#endif
