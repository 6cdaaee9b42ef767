/* A back end on the arithmetic of element.h, and the constants of its rings. */
#ifndef SECSTREAM_PARALLEL_BACKEND_H
#define SECSTREAM_PARALLEL_BACKEND_H

#include "encryption.h"
#include "powers.h"
#include "products.h"

enum { HEADROOM_BITS = 8 };

/* 2^exponent, from its product with R if loading divides by R. */
SIMD static void load_power_of_two(const parallel_ring *ring, element *out, size_t exponent) {
  const ss_ring *common = &ring->common;
  uint8_t bytes[2 * SS_MAX_ROOT_BYTES];
  ss_power_of_two(common, common->digits, exponent + (common->load_drifts ? common->drift_bits : 0),
                  bytes);
  sources every_lane = sources_at(bytes, 0, LANES);
  element_load(&ring->mod, out, &every_lane);
}

SIMD static void init_modulus(modulus *mod, const ss_ring *common) {
  size_t tile_bits = (size_t)TILE * LIMB_BITS;
  mod->root_bytes = common->root_bytes;
  mod->digits = common->digits;
  mod->limbs = (8 * mod->root_bytes + HEADROOM_BITS + tile_bits - 1) / tile_bits * TILE;
  mod->inverse = all_lanes(ss_negated_inverse(common));
  sources every_lane = sources_at(common->root, 0, LANES);
  read_limbs(mod->root, mod->limbs, &every_lane, mod->root_bytes);

  uint8_t fold[SS_MAX_ROOT_BYTES];
  ss_power_of_two(common, 1, LIMB_BITS * mod->limbs - FOLD_BITS, fold);
  every_lane = sources_at(fold, 0, LANES);
  read_limbs(mod->fold, mod->limbs, &every_lane, mod->root_bytes);
}

SIMD static ss_status ring_init(ss_ring *common) {
  parallel_ring *ring = (parallel_ring *)common;
  init_modulus(&ring->mod, common);
  size_t r_bits = LIMB_BITS * ring->mod.limbs;
  common->drift_bits = r_bits;
  common->load_drifts = common->digits == 2;

  load_power_of_two(ring, &ring->lift, (common->digits + 1) * r_bits);
  if (common->digits == 2) {
    load_power_of_two(ring, &ring->lift_shifted, r_bits + 16 * common->root_bytes);
    element_multiply(&ring->mod, &ring->lift_shifted, &ring->lift_shifted, &ring->lift);
    element_divide_by_r(&ring->mod, &ring->r_fourth, &ring->lift);
    element_multiply(&ring->mod, &ring->r_fourth, &ring->r_fourth, &ring->lift);
  }
  return SS_OK;
}

static const ss_backend PARALLEL_BACKEND = {
    .lanes = LANES,
    .ring_bytes = sizeof(parallel_ring),
    .ring_init = ring_init,
    .multiply = multiply_all,
    .pack = pack,
    .window_bytes = window_bytes,
    .table_init = table_init,
    .table_power = table_power,
    .workspace_bytes = workspace_bytes,
    .power = power_all,
    .encrypt = encrypt_all,
    .shares = find_shares,
};

#endif
