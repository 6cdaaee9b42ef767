/*
 * Powers with a secret exponent. Every four bits of it take four squarings, a scan of the whole
 * table of powers, and a multiplication. Decryption works on four ciphertexts at once: modulo p^2
 * in the lower lanes, and q^2 in the upper ones.
 */
#include "ifma.h"

enum { HALF = LANES / 2, Q_LANES = 0xF0, DIGIT_BITS = 4, DIGITS = 1 << DIGIT_BITS };

typedef struct {
  ifma_ring ring;
  element power;
  element operand;
  /* Limb i of c^d, in Montgomery form, is table[i][d]. Two digits of a prime fit, as one of N. */
  vector table[MAX_LIMBS][DIGITS];
} workspace;

size_t ifma_workspace_bytes(const ss_ring *ring) {
  (void)ring;
  return sizeof(workspace);
}

IFMA static void join_rings(ifma_ring *both, const ifma_ring *p, const ifma_ring *q) {
  size_t n = p->mod.limbs;
  *both = *p;
  ifma_copy_lanes(both->mod.root, q->mod.root, n, Q_LANES);
  ifma_copy_lanes(both->mod.fold, q->mod.fold, n, Q_LANES);
  ifma_copy_lanes(&both->mod.inverse, &q->mod.inverse, 1, Q_LANES);
  ifma_copy_lanes(both->lift.limb, q->lift.limb, 2 * n, Q_LANES);
  ifma_copy_lanes(both->lift_shifted.limb, q->lift_shifted.limb, 2 * n, Q_LANES);
}

/* Loads 2W bytes of each ciphertext into a lane of p and a lane of q, times scale / R^2. */
IFMA static void load_half(const modulus *mod, element *out, const uint8_t *first, size_t count,
                           const element *scale) {
  sources from = ifma_sources(first, 4 * mod->root_bytes, count);
  for (size_t lane = 0; lane < HALF; lane++) {
    from.lane[HALF + lane] = from.lane[lane];
  }
  ifma_load(mod, out, &from);
  ifma_multiply(mod, out, out, scale);
}

IFMA static void load_ciphertexts(workspace *work, const uint8_t *ciphertexts, size_t count) {
  const ifma_ring *ring = &work->ring;
  const modulus *mod = &ring->mod;
  load_half(mod, &work->operand, ciphertexts, count, &ring->lift_shifted);
  load_half(mod, &work->power, ciphertexts + 2 * mod->root_bytes, count, &ring->lift);
  ifma_add(mod, &work->operand, &work->power);
}

IFMA static void fill_table(workspace *work) {
  const modulus *mod = &work->ring.mod;
  ifma_one(&work->ring, &work->power);
  for (size_t digit = 0; digit < DIGITS; digit++) {
    if (digit > 0) {
      ifma_multiply(mod, &work->power, &work->power, &work->operand);
    }
    for (size_t i = 0; i < ifma_element_limbs(mod); i++) {
      work->table[i][digit] = work->power.limb[i];
    }
  }
}

/* Counted from the top. */
static long long exponent_digit(const uint8_t *exponent, size_t index) {
  return ((unsigned)exponent[index / 2] >> (index % 2 == 0 ? DIGIT_BITS : 0)) % DIGITS;
}

IFMA static void look_up(const workspace *work, element *out, const uint8_t *lower,
                         const uint8_t *upper, size_t index) {
  vector digits = _mm512_mask_set1_epi64(_mm512_set1_epi64(exponent_digit(lower, index)), Q_LANES,
                                         exponent_digit(upper, index));
  vector wanted[DIGITS];
  _Pragma("GCC unroll 16") for (int digit = 0; digit < DIGITS; digit++) {
    vector difference = _mm512_xor_si512(digits, _mm512_set1_epi64(digit));
    wanted[digit] = _mm512_srai_epi64(_mm512_sub_epi64(difference, _mm512_set1_epi64(1)), 63);
  }
  for (size_t i = 0, size = ifma_element_limbs(&work->ring.mod); i < size; i++) {
    vector limb = work->table[i][0];
    _Pragma("GCC unroll 16") for (int digit = 1; digit < DIGITS; digit++) {
      limb = ifma_select(wanted[digit], work->table[i][digit], limb);
    }
    out->limb[i] = limb;
  }
}

/* Raises the operand to one exponent in the lower lanes, and to another in the upper ones. */
IFMA static void exponentiate(workspace *work, const uint8_t *lower, const uint8_t *upper,
                              size_t exponent_bytes) {
  const modulus *mod = &work->ring.mod;
  fill_table(work);
  look_up(work, &work->power, lower, upper, 0);
  for (size_t index = 1; index < 2 * exponent_bytes; index++) {
    for (int bit = 0; bit < DIGIT_BITS; bit++) {
      ifma_square(mod, &work->power, &work->power);
    }
    look_up(work, &work->operand, lower, upper, index);
    ifma_multiply(mod, &work->power, &work->power, &work->operand);
  }
  ifma_divide_by_r(mod, &work->power, &work->power);
}

IFMA ss_status ifma_power(const ss_ring *ring, const uint8_t *bases, size_t count,
                          const uint8_t *exponent, size_t exponent_bytes, uint8_t *powers,
                          void *memory) {
  workspace *work = memory;
  const modulus *mod = &work->ring.mod;
  size_t width = ring->number_bytes;
  work->ring = *ifma_ring_of(ring);
  for (size_t done = 0; done < count; done += LANES) {
    sources from = ifma_sources(bases + done * width, width, count - done);
    targets to = ifma_targets(powers + done * width, width, count - done);
    ifma_load(mod, &work->operand, &from);
    ifma_multiply(mod, &work->operand, &work->operand, &work->ring.lift);
    exponentiate(work, exponent, exponent, exponent_bytes);
    ifma_store(mod, &work->power, &to);
  }
  return SS_OK;
}

IFMA ss_status ifma_shares(const ss_prime *p, const ss_prime *q, const uint8_t *ciphertexts,
                           size_t count, uint8_t *shares, void *memory) {
  workspace *work = memory;
  size_t width = p->ring->root_bytes;
  unsigned failed = 0;
  join_rings(&work->ring, ifma_ring_of(p->ring), ifma_ring_of(q->ring));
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
    failed |= used & ifma_store_share(&work->ring.mod, &work->power, &weight_lanes, &to);
  }
  return ss_verdict(failed);
}
