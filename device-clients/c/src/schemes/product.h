/*
 * What ElGamal and SMHE share: the group ffdhe2048, whose generator is 2, and a column of two
 * halves. Each half has the square of a factor's magnitude, and a tally of its sign.
 */
#ifndef SECSTREAM_PRODUCT_H
#define SECSTREAM_PRODUCT_H

#include "modular.h"

enum {
  SS_GROUP_BYTES = 256,
  SS_GROUP_LIMBS = SS_GROUP_BYTES / SS_LIMB_BYTES,
  SS_GROUP_EXPONENT_BYTES = 32,
  SS_GENERATOR_STEPS = 8 * SS_GROUP_EXPONENT_BYTES,
  SS_HALVES = 2,
  /* The version, the number of factors, and the lengths of two parts. */
  SS_HALF_OVERHEAD_BYTES = 11
};

typedef struct {
  limb prime[SS_GROUP_LIMBS];
  limb lift[SS_GROUP_LIMBS];
} ss_group;

/* The units and 1, or for NULL zero twice. Only the first can have a magnitude other than 1. */
typedef struct {
  limb magnitude[SS_GROUP_LIMBS];
  uint32_t tallies[SS_HALVES];
} ss_factors;

/* `wide` has room for two numbers. */
void ss_group_start(ss_group *group, limb *wide);
ss_modulus ss_group_modulus(const ss_group *group, limb *wide);

/* After all steps in order, `power` is 2^(up - down) in Montgomery form. NULL `down` is zero. */
void ss_generator_step(const ss_modulus *prime, const uint8_t *up, const uint8_t *down, size_t step,
                       limb *power);

/* False if the group cannot hold the number. */
bool ss_factors_read(ss_factors *factors, const ss_plain *plain);

/* Turns a half's mask from Montgomery form into its masked square. */
void ss_factors_hide(const ss_factors *factors, size_t half, const ss_group *group, limb *wide,
                     limb *mask);

/*
 * Writes all of a half but its two parts, and says where those go. The first half also gets the
 * length that begins the column.
 */
void ss_half_frame(uint8_t *out, size_t half, size_t square_bytes, size_t tally_bytes,
                   uint8_t **square, uint8_t **tally);

#endif
