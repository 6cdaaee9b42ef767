/*
 * c^(M-1) modulo M^2 for four ciphertexts at once: p in the lower lanes and q in the upper ones.
 * Every four bits of the exponent take four squarings, a scan of the whole table of powers, and a
 * multiplication.
 */
#include "ifma.h"

enum { HALF = LANES / 2, Q_LANES = 0xF0, DIGIT_BITS = 4, DIGITS = 1 << DIGIT_BITS };

typedef struct {
  ifma_ring ring;
  element power;
  element operand;
  /* Limb i of c^d, in Montgomery form, is table[i][d]. A prime has half the limbs of N. */
  vector table[MAX_LIMBS][DIGITS];
} workspace;

size_t ifma_workspace_bytes(const ss_ring *prime) {
  (void)prime;
  return sizeof(workspace);
}

IFMA static void join_rings(ifma_ring *both, const ifma_ring *p, const ifma_ring *q) {
  size_t n = p->mod.limbs;
  *both = *p;
  ifma_copy_lanes(both->mod.root, q->mod.root, n, Q_LANES);
  ifma_copy_lanes(both->mod.fold, q->mod.fold, n, Q_LANES);
  ifma_copy_lanes(&both->mod.inverse, &q->mod.inverse, 1, Q_LANES);
  ifma_copy_lanes(both->r_cubed.limb, q->r_cubed.limb, 2 * n, Q_LANES);
  ifma_copy_lanes(both->r_cubed_shifted.limb, q->r_cubed_shifted.limb, 2 * n, Q_LANES);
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

IFMA static void fill_table(workspace *work, const uint8_t *ciphertexts, size_t count) {
  const ifma_ring *ring = &work->ring;
  const modulus *mod = &ring->mod;
  load_half(mod, &work->operand, ciphertexts, count, &ring->r_cubed_shifted);
  load_half(mod, &work->power, ciphertexts + 2 * mod->root_bytes, count, &ring->r_cubed);
  ifma_add(mod, &work->operand, &work->power);

  ifma_divide_by_r(mod, &work->power, &ring->r_cubed);
  ifma_divide_by_r(mod, &work->power, &work->power);
  for (size_t digit = 0; digit < DIGITS; digit++) {
    if (digit > 0) {
      ifma_multiply(mod, &work->power, &work->power, &work->operand);
    }
    for (size_t i = 0; i < 2 * mod->limbs; i++) {
      work->table[i][digit] = work->power.limb[i];
    }
  }
}

/* A digit of M - 1, counted from the top. M is odd, so only the last one differs from M's. */
static long long exponent_digit(const ss_ring *prime, size_t index) {
  unsigned digit = ((unsigned)prime->root[index / 2] >> (index % 2 == 0 ? DIGIT_BITS : 0)) % DIGITS;
  return index + 1 == 2 * prime->root_bytes ? digit - 1 : digit;
}

IFMA static void look_up(const workspace *work, element *out, const ss_ring *p, const ss_ring *q,
                         size_t index) {
  vector digits = _mm512_mask_set1_epi64(_mm512_set1_epi64(exponent_digit(p, index)), Q_LANES,
                                         exponent_digit(q, index));
  vector wanted[DIGITS];
  _Pragma("GCC unroll 16") for (int digit = 0; digit < DIGITS; digit++) {
    vector difference = _mm512_xor_si512(digits, _mm512_set1_epi64(digit));
    wanted[digit] = _mm512_srai_epi64(_mm512_sub_epi64(difference, _mm512_set1_epi64(1)), 63);
  }
  for (size_t i = 0; i < 2 * work->ring.mod.limbs; i++) {
    vector limb = work->table[i][0];
    _Pragma("GCC unroll 16") for (int digit = 1; digit < DIGITS; digit++) {
      limb = ifma_select(wanted[digit], work->table[i][digit], limb);
    }
    out->limb[i] = limb;
  }
}

IFMA static void exponentiate(workspace *work, const ss_ring *p, const ss_ring *q) {
  const modulus *mod = &work->ring.mod;
  look_up(work, &work->power, p, q, 0);
  for (size_t index = 1; index < 2 * mod->root_bytes; index++) {
    for (int bit = 0; bit < DIGIT_BITS; bit++) {
      ifma_square(mod, &work->power, &work->power);
    }
    look_up(work, &work->operand, p, q, index);
    ifma_multiply(mod, &work->power, &work->power, &work->operand);
  }
  ifma_divide_by_r(mod, &work->power, &work->power);
}

IFMA bool ifma_shares(const ss_ring *p, const ss_ring *q, const uint8_t *weights,
                      const uint8_t *ciphertexts, size_t count, uint8_t *shares, void *memory) {
  workspace *work = memory;
  size_t width = p->root_bytes;
  unsigned failed = 0;
  join_rings(&work->ring, ifma_ring_of(p), ifma_ring_of(q));
  for (size_t done = 0; done < count; done += HALF) {
    sources weight_lanes = {{NULL}};
    targets to = {{NULL}};
    unsigned used = 0;
    for (size_t lane = 0; lane < LANES; lane++) {
      size_t index = done + lane % HALF;
      if (index < count) {
        weight_lanes.lane[lane] = weights + lane / HALF * width;
        to.lane[lane] = shares + (2 * index + lane / HALF) * width;
        used |= 1U << lane;
      }
    }
    fill_table(work, ciphertexts + 4 * done * width, count - done);
    exponentiate(work, p, q);
    failed |= used & ifma_store_share(&work->ring.mod, &work->power, &weight_lanes, &to);
  }
  return failed == 0;
}
