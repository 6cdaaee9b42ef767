/* Portable constant-time arithmetic, for the steps that are too rare to need a back end. */
#ifndef SECSTREAM_NATURAL_H
#define SECSTREAM_NATURAL_H

#include <stddef.h>

#include "secstream_kernel.h"

/* Up to the square of the widest root. Widths are multiples of four bytes, and are public. */
typedef struct {
  size_t words;
  uint32_t word[2 * SS_MAX_ROOT_BYTES / 4];
} natural;

void natural_read(natural *out, const uint8_t *bytes, size_t width);
void natural_write(const natural *x, uint8_t *bytes);

/* The product is as wide as both factors together, and is neither of them. */
void natural_multiply(natural *out, const natural *x, const natural *y);

/* x = x + y mod modulus, for x and y below the modulus and all of one width. */
void natural_add_mod(natural *x, const natural *y, const natural *modulus);

#endif
