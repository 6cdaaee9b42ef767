/*
 * Fixed-base powers and encryption. In the table, a window stores each limb of its 32 entries side
 * by side in four vectors. A look-up loads all four and picks in registers, so no address depends
 * on a digit. Entries are in Montgomery form: times R.
 */
#include "ifma.h"

enum { ROW = SS_WINDOW_DIGITS / LANES, LANE_BITS = 3 };

static size_t window_vectors(const modulus *mod) { return ifma_element_limbs(mod) * ROW; }

size_t ifma_window_bytes(const ss_ring *ring) {
  return window_vectors(&ifma_ring_of(ring)->mod) * sizeof(vector);
}

/* Fills a window with the powers of `power`, and raises that to the 32nd for the next window. */
IFMA static void fill_window(const ifma_ring *ring, element *power, vector *window) {
  static const __mmask8 LANES_WITH_BIT[LANE_BITS] = {0xAA, 0xCC, 0xF0};
  const modulus *mod = &ring->mod;
  element entries, next;
  ifma_one(ring, &entries);
  for (size_t bit = 0; bit < LANE_BITS; bit++) {
    ifma_multiply(mod, &next, &entries, power);
    ifma_copy_lanes(entries.limb, next.limb, ifma_element_limbs(mod), LANES_WITH_BIT[bit]);
    ifma_square(mod, power, power);
  }
  for (size_t part = 0; part < ROW; part++) {
    if (part > 0) {
      ifma_multiply(mod, &entries, &entries, power);
    }
    for (size_t i = 0; i < ifma_element_limbs(mod); i++) {
      window[i * ROW + part] = entries.limb[i];
    }
  }
  for (size_t bit = LANE_BITS; bit < SS_WINDOW_BITS; bit++) {
    ifma_square(mod, power, power);
  }
}

IFMA ss_status ifma_table_init(const ss_ring *ring, const uint8_t *base, size_t windows,
                               void *table) {
  const ifma_ring *own = ifma_ring_of(ring);
  sources every_lane = ifma_sources(base, 0, LANES);
  element power;
  ifma_load(&own->mod, &power, &every_lane);
  ifma_multiply(&own->mod, &power, &power, &own->lift);
  for (size_t window = 0; window < windows; window++) {
    fill_window(own, &power, (vector *)table + window * window_vectors(&own->mod));
  }
  return SS_OK;
}

IFMA static void look_up(const ss_ring *ring, element *out, const vector *table, size_t window,
                         const sources *exponents, size_t exponent_bytes) {
  const modulus *mod = &ifma_ring_of(ring)->mod;
  uint64_t digit[LANES] = {0};
  for (size_t lane = 0; lane < LANES && exponents->lane[lane] != NULL; lane++) {
    digit[lane] = ss_window_digit(exponents->lane[lane], exponent_bytes, window);
  }
  vector digits = _mm512_loadu_si512(digit);
  vector upper_half = _mm512_srai_epi64(_mm512_slli_epi64(digits, 64 - SS_WINDOW_BITS), 63);
  const vector *row = table + window * window_vectors(mod);
  for (size_t i = 0, size = ifma_element_limbs(mod); i < size; i++, row += ROW) {
    out->limb[i] = ifma_select(upper_half, _mm512_permutex2var_epi64(row[2], digits, row[3]),
                               _mm512_permutex2var_epi64(row[0], digits, row[1]));
  }
}

IFMA ss_status ifma_table_power(const ss_ring *ring, const void *table, const uint8_t *exponents,
                                size_t exponent_bytes, size_t count, uint8_t *powers) {
  const modulus *mod = &ifma_ring_of(ring)->mod;
  size_t width = ring->number_bytes;
  for (size_t done = 0; done < count; done += LANES) {
    sources from = ifma_sources(exponents + done * exponent_bytes, exponent_bytes, count - done);
    targets to = ifma_targets(powers + done * width, width, count - done);
    element power, entry;
    look_up(ring, &power, table, 0, &from, exponent_bytes);
    for (size_t window = 1; window < ss_window_count(exponent_bytes); window++) {
      look_up(ring, &entry, table, window, &from, exponent_bytes);
      ifma_multiply(mod, &power, &power, &entry);
    }
    ifma_divide_by_r(mod, &power, &power);
    ifma_store(mod, &power, &to);
  }
  return SS_OK;
}

IFMA ss_status ifma_encrypt(const ss_ring *ring, const uint8_t *plaintexts, const uint8_t *masks,
                            size_t count, uint8_t *ciphertexts) {
  const ifma_ring *own = ifma_ring_of(ring);
  size_t width = ring->root_bytes;
  for (size_t done = 0; done < count; done += LANES) {
    sources plaintext_lanes = ifma_sources(plaintexts + done * width, width, count - done);
    sources mask_lanes = ifma_sources(masks + 2 * done * width, 2 * width, count - done);
    targets to = ifma_targets(ciphertexts + 2 * done * width, 2 * width, count - done);
    element ciphertext, mask;
    ifma_load_plaintext(&own->mod, &ciphertext, &plaintext_lanes);
    ifma_load(&own->mod, &mask, &mask_lanes);
    ifma_multiply(&own->mod, &ciphertext, &ciphertext, &mask);
    /* Two loads and two multiplications divide by R four times. */
    ifma_multiply(&own->mod, &ciphertext, &ciphertext, &own->r_fourth);
    ifma_store(&own->mod, &ciphertext, &to);
  }
  return SS_OK;
}
