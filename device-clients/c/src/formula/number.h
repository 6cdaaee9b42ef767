/*
 * Exact arithmetic on decimals and fractions. It gives what Numbers.java gives, down to the scale
 * of each decimal, because the last of a root's 80 decimals depends on that.
 */
#ifndef SECSTREAM_NUMBER_H
#define SECSTREAM_NUMBER_H

#include "value.h"

typedef enum { SS_DOWN, SS_FLOOR, SS_CEILING, SS_HALF_UP, SS_HALF_EVEN } ss_rounding;

/* Beyond this, a scale or an exponent is an overflow. */
enum { SS_MAX_SCALE = 30000 };

static inline bool ss_number_is_zero(const ss_number *x) { return x->units.length == 0; }

static inline ss_number ss_number_signed(ss_number x, bool negative) {
  x.units = ss_integer_signed(x.units, negative);
  return x;
}

/* A decimal if it has one, and otherwise in lowest terms. No divisor here may be zero. */
ss_number ss_number_quotient(ss_workspace *work, ss_integer above, ss_integer below);
ss_number ss_number_add(ss_workspace *work, const ss_number *x, const ss_number *y);
ss_number ss_number_multiply(ss_workspace *work, const ss_number *x, const ss_number *y);
ss_number ss_number_divide(ss_workspace *work, const ss_number *x, const ss_number *y);
ss_number ss_number_power(ss_workspace *work, const ss_number *x, uint32_t exponent);
/* Of a number that is not negative. */
ss_number ss_number_root(ss_workspace *work, const ss_number *x);
/* A negative count rounds to tens, hundreds and so on. */
ss_number ss_number_round(ss_workspace *work, const ss_number *x, int32_t decimals,
                          ss_rounding mode);
int ss_number_compare(ss_workspace *work, const ss_number *x, const ss_number *y);

#endif
