/* Prepares the constants of a ring. */
#include "ifma.h"

enum { HEADROOM_BITS = 8 };

/* 2^exponent, from its product with R if loading divides by R. */
IFMA static void load_power_of_two(const ifma_ring *ring, element *out, size_t exponent) {
  const ss_ring *common = &ring->common;
  uint8_t bytes[2 * SS_MAX_ROOT_BYTES];
  ss_power_of_two(common, common->digits, exponent + (common->load_drifts ? common->drift_bits : 0),
                  bytes);
  sources every_lane = ifma_sources(bytes, 0, LANES);
  ifma_load(&ring->mod, out, &every_lane);
}

IFMA static void init_modulus(modulus *mod, const ss_ring *common) {
  size_t tile_bits = (size_t)TILE * LIMB_BITS;
  mod->root_bytes = common->root_bytes;
  mod->digits = common->digits;
  mod->limbs = (8 * mod->root_bytes + HEADROOM_BITS + tile_bits - 1) / tile_bits * TILE;
  mod->inverse = _mm512_set1_epi64((long long)ss_negated_inverse(common));
  sources every_lane = ifma_sources(common->root, 0, LANES);
  ifma_read_limbs(mod->root, mod->limbs, &every_lane, mod->root_bytes);

  uint8_t fold[SS_MAX_ROOT_BYTES];
  ss_power_of_two(common, 1, LIMB_BITS * mod->limbs - FOLD_BITS, fold);
  every_lane = ifma_sources(fold, 0, LANES);
  ifma_read_limbs(mod->fold, mod->limbs, &every_lane, mod->root_bytes);
}

IFMA static ss_status ring_init(ss_ring *common) {
  ifma_ring *ring = (ifma_ring *)common;
  init_modulus(&ring->mod, common);
  size_t r_bits = LIMB_BITS * ring->mod.limbs;
  common->drift_bits = r_bits;
  common->load_drifts = common->digits == 2;

  load_power_of_two(ring, &ring->lift, (common->digits + 1) * r_bits);
  if (common->digits == 2) {
    load_power_of_two(ring, &ring->lift_shifted, r_bits + 16 * common->root_bytes);
    ifma_multiply(&ring->mod, &ring->lift_shifted, &ring->lift_shifted, &ring->lift);
    ifma_divide_by_r(&ring->mod, &ring->r_fourth, &ring->lift);
    ifma_multiply(&ring->mod, &ring->r_fourth, &ring->r_fourth, &ring->lift);
  }
  return SS_OK;
}

const ss_backend *ss_backend_ifma(void) {
  static const ss_backend BACKEND = {
      .lanes = LANES,
      .ring_bytes = sizeof(ifma_ring),
      .ring_init = ring_init,
      .multiply = ifma_products,
      .pack = ifma_pack,
      .window_bytes = ifma_window_bytes,
      .table_init = ifma_table_init,
      .table_power = ifma_table_power,
      .workspace_bytes = ifma_workspace_bytes,
      .power = ifma_power,
      .encrypt = ifma_encrypt,
      .shares = ifma_shares,
  };
  return ifma_supported() ? &BACKEND : NULL;
}
