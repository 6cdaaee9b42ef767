/*
 * Products of uneven lengths on all lanes. A round takes up to LANES products and gives each an
 * equal team of lanes. A team takes its product's factors in turn, and then folds into one lane.
 */
#ifndef SECSTREAM_PARALLEL_PRODUCTS_H
#define SECSTREAM_PARALLEL_PRODUCTS_H

#include "arithmetic.h"

/* In n-by-n multiplications. */
enum { LOAD_COST = 1, MULTIPLY_COST = 5, STORE_COST = 2 };

typedef struct {
  size_t team;     /* lanes for each product */
  size_t products; /* how many products it takes */
  size_t factors;  /* of all of them together */
  size_t steps;    /* factors in the busiest lane */
  size_t cost;
} round_plan;

static round_plan plan_with_team(const uint32_t *lengths, size_t count, size_t team) {
  round_plan plan = {.team = team, .cost = STORE_COST};
  for (; plan.products < count && plan.products < LANES / team; plan.products++) {
    size_t steps = (lengths[plan.products] + team - 1) / team;
    plan.factors += lengths[plan.products];
    plan.steps = steps > plan.steps ? steps : plan.steps;
  }
  plan.cost += plan.steps * (LOAD_COST + MULTIPLY_COST) - MULTIPLY_COST;
  for (size_t lanes = team; lanes > 1; lanes /= 2) {
    plan.cost += MULTIPLY_COST;
  }
  return plan;
}

/* The round that gets through the most factors for its cost. */
static round_plan plan_round(const uint32_t *lengths, size_t count) {
  round_plan best = plan_with_team(lengths, count, 1);
  for (size_t team = 2; team <= LANES; team *= 2) {
    round_plan plan = plan_with_team(lengths, count, team);
    if (plan.factors * best.cost > best.factors * plan.cost) {
      best = plan;
    }
  }
  return best;
}

/* Points each lane at its factor for a step, and returns the lanes that have one. */
static unsigned deal(const round_plan *plan, size_t step, const uint8_t *factors,
                     const uint32_t *lengths, size_t width, sources *from) {
  unsigned dealt = 0;
  *from = (sources){{NULL}};
  for (size_t product = 0; product < plan->products; product++) {
    for (size_t member = 0; member < plan->team; member++) {
      size_t lane = product * plan->team + member;
      size_t index = step * plan->team + member;
      if (index < lengths[product]) {
        from->lane[lane] = factors + index * width;
        dealt |= 1U << lane;
      }
    }
    factors += lengths[product] * width;
  }
  return dealt;
}

/* Multiplies into the active lanes and leaves the other started ones alone. Spoils the factor. */
SIMD static void multiply_lanes(const modulus *mod, element *product, element *factor,
                                unsigned active, unsigned started) {
  if (active == started) {
    element_multiply(mod, product, product, factor);
  } else if (active != 0) {
    element_multiply(mod, factor, product, factor);
    copy_lanes(product->limb, factor->limb, element_limbs(mod), active);
  }
}

SIMD static void run_round(const modulus *mod, const round_plan *plan, const uint8_t *factors,
                           const uint32_t *lengths, uint8_t *products) {
  size_t width = mod->digits * mod->root_bytes;
  element product, factor;
  sources from;
  unsigned started = deal(plan, 0, factors, lengths, width, &from);
  element_load(mod, &product, &from);
  for (size_t step = 1; step < plan->steps; step++) {
    unsigned active = deal(plan, step, factors, lengths, width, &from);
    element_load(mod, &factor, &from);
    multiply_lanes(mod, &product, &factor, active, started);
  }

  for (size_t distance = plan->team / 2; distance > 0; distance /= 2) {
    for (size_t i = 0; i < element_limbs(mod); i++) {
      factor.limb[i] = lanes_down(product.limb[i], distance);
    }
    /* Lanes in the upper part of a team take in garbage, but are not read again. */
    multiply_lanes(mod, &product, &factor, started >> distance, started);
  }

  targets to = {{NULL}};
  for (size_t i = 0; i < plan->products; i++) {
    to.lane[i * plan->team] = products + i * width;
  }
  element_store(mod, &product, &to);
}

SIMD static ss_status multiply_all(const ss_ring *ring, const uint8_t *factors,
                                   const uint32_t *lengths, size_t count, uint8_t *products) {
  size_t width = ring->number_bytes;
  for (size_t done = 0; done < count;) {
    round_plan plan = plan_round(lengths + done, count - done);
    run_round(&own_ring(ring)->mod, &plan, factors, lengths + done, products + done * width);
    factors += plan.factors * width;
    done += plan.products;
  }
  return SS_OK;
}

/* Horner's rule with a pack in each lane. A short pack stays 1 until its highest slot is due. */
SIMD static void pack_round(const parallel_ring *ring, const round_plan *plan,
                            const uint8_t *factors, const uint32_t *lengths, size_t slot_bits,
                            uint8_t *products) {
  const modulus *mod = &ring->mod;
  size_t width = ring->common.number_bytes;
  element product, factor;
  sources from;
  unsigned used = deal(plan, 0, factors, lengths, width, &from);
  element_one(ring, &product);
  for (size_t slot = plan->steps; slot-- > 0;) {
    unsigned active = deal(plan, slot, factors, lengths, width, &from);
    element_load(mod, &factor, &from);
    element_multiply(mod, &factor, &factor, &ring->lift);
    multiply_lanes(mod, &product, &factor, active, used);
    for (size_t bit = 0; bit < slot_bits && slot > 0; bit++) {
      element_square(mod, &product, &product);
    }
  }
  element_divide_by_r(mod, &product, &product);
  targets to = targets_at(products, width, plan->products);
  element_store(mod, &product, &to);
}

SIMD static ss_status pack(const ss_ring *ring, const uint8_t *factors, const uint32_t *lengths,
                           size_t count, size_t slot_bits, uint8_t *products) {
  size_t width = ring->number_bytes;
  for (size_t done = 0; done < count; done += LANES) {
    round_plan plan = plan_with_team(lengths + done, count - done, 1);
    pack_round(own_ring(ring), &plan, factors, lengths + done, slot_bits,
               products + done * width);
    factors += plan.factors * width;
  }
  return SS_OK;
}

#endif
