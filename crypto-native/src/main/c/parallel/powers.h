/*
 * Powers with a secret exponent. Every four bits of it take four squarings, a scan of the whole
 * table of powers, and a multiplication. Decryption works on each ciphertext in two lanes: modulo
 * p^2 in a lower one, and q^2 in an upper one.
 */
#ifndef SECSTREAM_PARALLEL_POWERS_H
#define SECSTREAM_PARALLEL_POWERS_H

#include "arithmetic.h"

enum {
  HALF = LANES / 2,
  Q_LANES = (1 << LANES) - (1 << HALF),
  DIGIT_BITS = 4,
  DIGITS = 1 << DIGIT_BITS
};

typedef struct {
  parallel_ring ring;
  element power;
  element operand;
  /* Limb i of c^d, in Montgomery form, is table[i][d]. Two digits of a prime fit, as one of N. */
  vector table[MAX_LIMBS][DIGITS];
} workspace;

static size_t workspace_bytes(const ss_ring *ring) {
  (void)ring;
  return sizeof(workspace);
}

SIMD static void join_rings(parallel_ring *both, const parallel_ring *p, const parallel_ring *q) {
  size_t n = p->mod.limbs;
  *both = *p;
  copy_lanes(both->mod.root, q->mod.root, n, Q_LANES);
  copy_lanes(both->mod.fold, q->mod.fold, n, Q_LANES);
  copy_lanes(&both->mod.inverse, &q->mod.inverse, 1, Q_LANES);
  copy_lanes(both->lift.limb, q->lift.limb, 2 * n, Q_LANES);
  copy_lanes(both->lift_shifted.limb, q->lift_shifted.limb, 2 * n, Q_LANES);
}

/* Loads 2W bytes of each ciphertext into a lane of p and a lane of q, times scale / R^2. */
SIMD static void load_half(const modulus *mod, element *out, const uint8_t *first, size_t count,
                           const element *scale) {
  sources from = sources_at(first, 4 * mod->root_bytes, count);
  for (size_t lane = 0; lane < HALF; lane++) {
    from.lane[HALF + lane] = from.lane[lane];
  }
  element_load(mod, out, &from);
  element_multiply(mod, out, out, scale);
}

SIMD static void load_ciphertexts(workspace *work, const uint8_t *ciphertexts, size_t count) {
  const parallel_ring *ring = &work->ring;
  const modulus *mod = &ring->mod;
  load_half(mod, &work->operand, ciphertexts, count, &ring->lift_shifted);
  load_half(mod, &work->power, ciphertexts + 2 * mod->root_bytes, count, &ring->lift);
  element_add(mod, &work->operand, &work->power);
}

SIMD static void fill_table(workspace *work) {
  const modulus *mod = &work->ring.mod;
  element_one(&work->ring, &work->power);
  for (size_t digit = 0; digit < DIGITS; digit++) {
    if (digit > 0) {
      element_multiply(mod, &work->power, &work->power, &work->operand);
    }
    for (size_t i = 0; i < element_limbs(mod); i++) {
      work->table[i][digit] = work->power.limb[i];
    }
  }
}

/* Counted from the top. */
static uint64_t exponent_digit(const uint8_t *exponent, size_t index) {
  return ((unsigned)exponent[index / 2] >> (index % 2 == 0 ? DIGIT_BITS : 0)) % DIGITS;
}

SIMD static void look_up_power(const workspace *work, element *out, const uint8_t *lower,
                               const uint8_t *upper, size_t index) {
  vector digits = all_lanes(0);
  EACH_LANE(lane) { digits[lane] = exponent_digit(lane < HALF ? lower : upper, index); }
  vector wanted[DIGITS];
  _Pragma("GCC unroll 16") for (uint64_t digit = 0; digit < DIGITS; digit++) {
    wanted[digit] = 0 - (((digits ^ digit) - 1) >> 63);
  }
  for (size_t i = 0, size = element_limbs(&work->ring.mod); i < size; i++) {
    vector limb = work->table[i][0];
    _Pragma("GCC unroll 16") for (int digit = 1; digit < DIGITS; digit++) {
      limb = select_bits(wanted[digit], work->table[i][digit], limb);
    }
    out->limb[i] = limb;
  }
}

/* Raises the operand to one exponent in the lower lanes, and to another in the upper ones. */
SIMD static void exponentiate(workspace *work, const uint8_t *lower, const uint8_t *upper,
                              size_t exponent_bytes) {
  const modulus *mod = &work->ring.mod;
  fill_table(work);
  look_up_power(work, &work->power, lower, upper, 0);
  for (size_t index = 1; index < 2 * exponent_bytes; index++) {
    for (int bit = 0; bit < DIGIT_BITS; bit++) {
      element_square(mod, &work->power, &work->power);
    }
    look_up_power(work, &work->operand, lower, upper, index);
    element_multiply(mod, &work->power, &work->power, &work->operand);
  }
  element_divide_by_r(mod, &work->power, &work->power);
}

SIMD static ss_status power_all(const ss_ring *ring, const uint8_t *bases, size_t count,
                                const uint8_t *exponent, size_t exponent_bytes, uint8_t *powers,
                                void *memory) {
  workspace *work = memory;
  const modulus *mod = &work->ring.mod;
  size_t width = ring->number_bytes;
  work->ring = *own_ring(ring);
  for (size_t done = 0; done < count; done += LANES) {
    sources from = sources_at(bases + done * width, width, count - done);
    targets to = targets_at(powers + done * width, width, count - done);
    element_load(mod, &work->operand, &from);
    element_multiply(mod, &work->operand, &work->operand, &work->ring.lift);
    exponentiate(work, exponent, exponent, exponent_bytes);
    element_store(mod, &work->power, &to);
  }
  return SS_OK;
}

SIMD static ss_status find_shares(const ss_prime *p, const ss_prime *q, const uint8_t *ciphertexts,
                                  size_t count, uint8_t *shares, void *memory) {
  workspace *work = memory;
  size_t width = p->ring->root_bytes;
  unsigned failed = 0;
  join_rings(&work->ring, own_ring(p->ring), own_ring(q->ring));
  for (size_t done = 0; done < count; done += HALF) {
    sources weight_lanes = {{NULL}};
    targets to = {{NULL}};
    unsigned used = 0;
    for (size_t lane = 0; lane < LANES; lane++) {
      size_t index = done + lane % HALF;
      if (index < count) {
        weight_lanes.lane[lane] = lane < HALF ? p->weight : q->weight;
        to.lane[lane] = shares + (2 * index + lane / HALF) * width;
        used |= 1U << lane;
      }
    }
    load_ciphertexts(work, ciphertexts + 4 * done * width, count - done);
    exponentiate(work, p->order, q->order, p->order_bytes);
    failed |= used & store_share(&work->ring.mod, &work->power, &weight_lanes, &to);
  }
  return ss_verdict(failed);
}

#endif
