/*
 * Fixed-base powers and encryption. In the table, a window stores each limb of its 32 entries side
 * by side in four vectors. A look-up loads all four and picks in registers, so no address depends
 * on a digit. Entries are in Montgomery form: times R.
 */
#ifndef SECSTREAM_PARALLEL_ENCRYPTION_H
#define SECSTREAM_PARALLEL_ENCRYPTION_H

#include "arithmetic.h"

enum { PARTS = SS_WINDOW_DIGITS / LANES };

static size_t window_vectors(const modulus *mod) { return element_limbs(mod) * ROW_VECTORS; }

static size_t window_bytes(const ss_ring *ring) {
  return window_vectors(&own_ring(ring)->mod) * sizeof(vector);
}

/* Fills a window with the powers of `power`, and raises that to the 32nd for the next window. */
SIMD static void fill_window(const parallel_ring *ring, element *power, vector *window) {
  static const unsigned LANES_WITH_BIT[] = {0xAA, 0xCC, 0xF0};
  const modulus *mod = &ring->mod;
  element entries, next;
  element_one(ring, &entries);
  size_t bit = 0;
  for (; 1U << bit < LANES; bit++) {
    element_multiply(mod, &next, &entries, power);
    copy_lanes(entries.limb, next.limb, element_limbs(mod), LANES_WITH_BIT[bit]);
    element_square(mod, power, power);
  }
  for (size_t part = 0; part < PARTS; part++) {
    if (part > 0) {
      element_multiply(mod, &entries, &entries, power);
    }
    for (size_t i = 0; i < element_limbs(mod); i++) {
      put_entries(window + i * ROW_VECTORS, part, entries.limb[i]);
    }
  }
  for (; bit < SS_WINDOW_BITS; bit++) {
    element_square(mod, power, power);
  }
}

SIMD static ss_status table_init(const ss_ring *ring, const uint8_t *base, size_t windows,
                                 void *table) {
  const parallel_ring *own = own_ring(ring);
  sources every_lane = sources_at(base, 0, LANES);
  element power;
  element_load(&own->mod, &power, &every_lane);
  element_multiply(&own->mod, &power, &power, &own->lift);
  for (size_t window = 0; window < windows; window++) {
    fill_window(own, &power, (vector *)table + window * window_vectors(&own->mod));
  }
  return SS_OK;
}

SIMD static void look_up(const ss_ring *ring, element *out, const vector *table, size_t window,
                         const sources *exponents, size_t exponent_bytes) {
  const modulus *mod = &own_ring(ring)->mod;
  vector digits = all_lanes(0);
  for (size_t lane = 0; lane < LANES && exponents->lane[lane] != NULL; lane++) {
    digits[lane] = ss_window_digit(exponents->lane[lane], exponent_bytes, window);
  }
  vector upper_half = 0 - (digits >> (SS_WINDOW_BITS - 1));
  const vector *row = table + window * window_vectors(mod);
  for (size_t i = 0, size = element_limbs(mod); i < size; i++, row += ROW_VECTORS) {
    out->limb[i] = select_bits(upper_half, pick_of_sixteen(row + ROW_VECTORS / 2, digits),
                               pick_of_sixteen(row, digits));
  }
}

SIMD static ss_status table_power(const ss_ring *ring, const void *table, const uint8_t *exponents,
                                  size_t exponent_bytes, size_t count, uint8_t *powers) {
  const modulus *mod = &own_ring(ring)->mod;
  size_t width = ring->number_bytes;
  for (size_t done = 0; done < count; done += LANES) {
    sources from = sources_at(exponents + done * exponent_bytes, exponent_bytes, count - done);
    targets to = targets_at(powers + done * width, width, count - done);
    element power, entry;
    look_up(ring, &power, table, 0, &from, exponent_bytes);
    for (size_t window = 1; window < ss_window_count(exponent_bytes); window++) {
      look_up(ring, &entry, table, window, &from, exponent_bytes);
      element_multiply(mod, &power, &power, &entry);
    }
    element_divide_by_r(mod, &power, &power);
    element_store(mod, &power, &to);
  }
  return SS_OK;
}

SIMD static ss_status encrypt_all(const ss_ring *ring, const uint8_t *plaintexts,
                                  const uint8_t *masks, size_t count, uint8_t *ciphertexts) {
  const parallel_ring *own = own_ring(ring);
  size_t width = ring->root_bytes;
  for (size_t done = 0; done < count; done += LANES) {
    sources plaintext_lanes = sources_at(plaintexts + done * width, width, count - done);
    sources mask_lanes = sources_at(masks + 2 * done * width, 2 * width, count - done);
    targets to = targets_at(ciphertexts + 2 * done * width, 2 * width, count - done);
    element ciphertext, mask;
    load_plaintext(&own->mod, &ciphertext, &plaintext_lanes);
    element_load(&own->mod, &mask, &mask_lanes);
    element_multiply(&own->mod, &ciphertext, &ciphertext, &mask);
    /* Two loads and two multiplications divide by R four times. */
    element_multiply(&own->mod, &ciphertext, &ciphertext, &own->r_fourth);
    element_store(&own->mod, &ciphertext, &to);
  }
  return SS_OK;
}

#endif
