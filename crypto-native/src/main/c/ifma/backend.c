/* Detects the processor and prepares the constants of a ring. */
#include "../natural.h"
#include "ifma.h"

enum { HEADROOM_BITS = 8 };

static size_t drift_bits(const ss_ring *ring) { return LIMB_BITS * ifma_ring_of(ring)->mod.limbs; }

/* 2^exponent, from its product with R, since loading divides by R. */
IFMA static void load_power_of_two(const ifma_ring *ring, element *out, size_t exponent,
                                   const natural *root_squared) {
  natural power;
  uint8_t bytes[2 * SS_MAX_ROOT_BYTES];
  natural_power_of_two(&power, exponent + drift_bits(&ring->common), root_squared);
  natural_write(&power, bytes);
  sources every_lane = ifma_sources(bytes, 0, LANES);
  ifma_load(&ring->mod, out, &every_lane);
}

IFMA static void init_modulus(ifma_ring *ring, const natural *root) {
  modulus *mod = &ring->mod;
  size_t tile_bits = (size_t)TILE * LIMB_BITS;
  mod->root_bytes = ring->common.root_bytes;
  mod->limbs = (8 * mod->root_bytes + HEADROOM_BITS + tile_bits - 1) / tile_bits * TILE;
  mod->inverse = _mm512_set1_epi64(
      (long long)ss_negated_inverse(root->word[0] | (uint64_t)root->word[1] << 32));
  sources every_lane = ifma_sources(ring->common.root, 0, LANES);
  ifma_read_limbs(mod->root, mod->limbs, &every_lane, mod->root_bytes);

  natural fold;
  uint8_t bytes[SS_MAX_ROOT_BYTES];
  natural_power_of_two(&fold, drift_bits(&ring->common) - FOLD_BITS, root);
  natural_write(&fold, bytes);
  every_lane = ifma_sources(bytes, 0, LANES);
  ifma_read_limbs(mod->fold, mod->limbs, &every_lane, mod->root_bytes);
}

IFMA static bool ring_init(ss_ring *common) {
  ifma_ring *ring = (ifma_ring *)common;
  natural root, root_squared;
  natural_read(&root, common->root, common->root_bytes);
  natural_multiply(&root_squared, &root, &root);
  init_modulus(ring, &root);

  size_t r_bits = drift_bits(common);
  load_power_of_two(ring, &ring->r_cubed, 3 * r_bits, &root_squared);
  load_power_of_two(ring, &ring->r_cubed_shifted, r_bits + 16 * common->root_bytes, &root_squared);
  ifma_multiply(&ring->mod, &ring->r_cubed_shifted, &ring->r_cubed_shifted, &ring->r_cubed);
  ifma_divide_by_r(&ring->mod, &ring->r_fourth, &ring->r_cubed);
  ifma_multiply(&ring->mod, &ring->r_fourth, &ring->r_fourth, &ring->r_cubed);
  return true;
}

const ss_backend *ss_backend_ifma(void) {
  static const ss_backend BACKEND = {
      .lanes = LANES,
      .ring_bytes = sizeof(ifma_ring),
      .ring_init = ring_init,
      .drift_bits = drift_bits,
      .multiply = ifma_products,
      .table_bytes = ifma_table_bytes,
      .table_init = ifma_table_init,
      .table_power = ifma_table_power,
      .encrypt = ifma_encrypt,
      .workspace_bytes = ifma_workspace_bytes,
      .shares = ifma_shares,
  };
  /* These also check that the operating system saves the AVX-512 registers. */
  bool supported = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                   __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512ifma");
  return supported ? &BACKEND : NULL;
}
