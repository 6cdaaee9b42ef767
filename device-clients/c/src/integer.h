/*
 * Signed integers for readings and formulas, as long as the workspace allows. They are not for
 * keys: their time depends on their values. Where room runs out, the result is zero and the
 * workspace fails.
 */
#ifndef SECSTREAM_INTEGER_H
#define SECSTREAM_INTEGER_H

#include "workspace.h"

/* Immutable. The lowest word is first, the highest is not zero, and zero is not negative. */
typedef struct {
  uint32_t *word;
  uint16_t length;
  bool negative;
} ss_integer;

/* Decimal digits without a sign: whole.fraction * 10^exponent. */
typedef struct {
  secstream_bytes whole;
  secstream_bytes fraction;
  int64_t exponent;
} ss_digits;

ss_integer ss_integer_of(ss_workspace *work, int64_t value);
/* From big-endian two's complement. */
ss_integer ss_integer_read(ss_workspace *work, secstream_bytes bytes);
/* Rounds half up. Past `max_words` the workspace fails with SECSTREAM_OUT_OF_RANGE. */
ss_integer ss_integer_parse(ss_workspace *work, const ss_digits *digits, size_t max_words);

/* Adds x * 2^shift to big-endian two's complement, modulo its width. */
void ss_integer_add_into(ss_integer x, size_t shift, uint8_t *sum, size_t width);
bool ss_integer_to_int64(ss_integer x, int64_t *value);

/* Of the magnitude. */
size_t ss_integer_bits(ss_integer x);
int ss_integer_compare(ss_integer x, ss_integer y);

static inline ss_integer ss_integer_signed(ss_integer x, bool negative) {
  x.negative = negative && x.length > 0;
  return x;
}

ss_integer ss_integer_add(ss_workspace *work, ss_integer x, ss_integer y);
ss_integer ss_integer_multiply(ss_workspace *work, ss_integer x, ss_integer y);
ss_integer ss_integer_shift_left(ss_workspace *work, ss_integer x, size_t bits);
/* x * 10^decimals. */
ss_integer ss_integer_scale(ss_workspace *work, ss_integer x, uint32_t decimals);
/* Both round towards zero. The first's remainder has x's sign, and the second's has none. */
ss_integer ss_integer_divide(ss_workspace *work, ss_integer x, ss_integer y, ss_integer *remainder);
ss_integer ss_integer_divide_small(ss_workspace *work, ss_integer x, uint32_t y, uint32_t *rest);

/* Gives back all that was taken since `mark`, but for `x` and `y`. `y` may be NULL. */
void ss_integer_keep(ss_workspace *work, uint8_t *mark, ss_integer *x, ss_integer *y);

#endif
