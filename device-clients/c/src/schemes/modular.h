/*
 * Montgomery's method on the kernel's limbs, in memory that is sized at run time. Numbers are
 * lowest limb first. R is 2 to the bits of the modulus's limbs. Only lengths steer a branch.
 */
#ifndef SECSTREAM_MODULAR_H
#define SECSTREAM_MODULAR_H

#include "portable/limbs.h"
#include "schemes.h"

enum { SS_LIMB_BYTES = sizeof(limb), SS_LIMB_BITS = 8 * SS_LIMB_BYTES };

typedef struct {
  const limb *value; /* odd, and at least R/4 */
  size_t limbs;
  limb inverse; /* -1/value modulo one limb */
  limb *wide;   /* room for a product, which every operation spoils */
} ss_modulus;

static inline size_t ss_limbs_for(size_t bits) { return (bits + SS_LIMB_BITS - 1) / SS_LIMB_BITS; }

/* From and to unsigned big-endian bytes, as many as the limbs have. */
void ss_limbs_read(limb *out, size_t limbs, const uint8_t *bytes);
void ss_limbs_write(uint8_t *bytes, const limb *x, size_t limbs);

/*
 * Splits a number in two's complement into its magnitude, in ss_limbs_for(bits) limbs, and a sign
 * of 0 or 1. Returns false if the magnitude has more bits.
 */
bool ss_limbs_read_signed(limb *magnitude, size_t bits, secstream_bytes number, uint32_t *negative);

/* 1 or 0. */
uint32_t ss_limbs_are_zero(const limb *x, size_t limbs);

/* Copies if `wanted` is 1, and takes as long if it is 0. */
void ss_limbs_copy_if(limb *out, const limb *x, size_t limbs, uint32_t wanted);

ss_modulus ss_modulus_of(const limb *value, size_t limbs, limb *wide);

bool ss_mod_holds(const ss_modulus *modulus, const limb *x);

/* In what follows operands are below the modulus, and an output may be an input. */
void ss_mod_add(const ss_modulus *modulus, limb *x, const limb *y);
void ss_mod_double_if(const ss_modulus *modulus, limb *x, uint32_t wanted);
void ss_mod_halve_if(const ss_modulus *modulus, limb *x, uint32_t wanted);

/* Zero becomes the modulus. */
void ss_mod_negate_if(const ss_modulus *modulus, limb *x, uint32_t wanted);

/* x * y / 2^(the bits of y's limbs), for any y of at most the modulus's limbs. */
void ss_mod_multiply_short(const ss_modulus *modulus, limb *out, const limb *x, const limb *y,
                           size_t y_limbs);

/* x * y / R, and x * x / R. */
void ss_mod_multiply(const ss_modulus *modulus, limb *out, const limb *x, const limb *y);
void ss_mod_square(const ss_modulus *modulus, limb *x);

/* x / R, for an x below R * modulus of up to twice its limbs. */
void ss_mod_reduce(const ss_modulus *modulus, limb *out, const limb *x, size_t x_limbs);

/* R, which is 1 in Montgomery form. */
void ss_mod_one(const ss_modulus *modulus, limb *out);

/* R * R, which brings numbers into that form. The first leaves so many squarings to be done. */
size_t ss_mod_begin_lift(const ss_modulus *modulus, limb *out);
void ss_mod_lift(const ss_modulus *modulus, limb *out);

#endif
