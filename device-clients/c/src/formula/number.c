#include "number.h"

#include "bytes.h"

enum { INEXACT_DECIMALS = 80, MAX_DENOMINATOR_BITS = 2048 };

typedef struct {
  ss_integer above;
  ss_integer below;
} fraction;

static bool is_decimal(const ss_number *x) { return x->below.length == 0; }

static ss_number decimal(ss_workspace *work, ss_integer units, int64_t scale) {
  if (scale < -SS_MAX_SCALE || scale > SS_MAX_SCALE) {
    ss_fail(work, SECSTREAM_OVERFLOW);
    return (ss_number){.scale = 0};
  }
  return (ss_number){.units = units, .scale = (int32_t)scale};
}

/* x * 10^decimals. */
static fraction scaled(ss_workspace *work, const ss_number *x, int32_t decimals) {
  int32_t shift = decimals - x->scale;
  ss_integer below = is_decimal(x) ? ss_integer_of(work, 1) : x->below;
  return (fraction){ss_integer_scale(work, x->units, shift > 0 ? (uint32_t)shift : 0),
                    ss_integer_scale(work, below, shift < 0 ? (uint32_t)-shift : 0)};
}

static ss_integer common_divisor(ss_workspace *work, ss_integer x, ss_integer y) {
  uint8_t *mark = work->next;
  while (y.length > 0) {
    ss_integer rest;
    ss_integer_divide(work, x, y, &rest);
    x = y;
    y = rest;
    ss_integer_keep(work, mark, &x, &y);
  }
  return x;
}

static ss_integer exact_quotient(ss_workspace *work, ss_integer x, ss_integer y) {
  uint8_t *mark = work->next;
  ss_integer rest;
  ss_integer result = ss_integer_divide(work, x, y, &rest);
  ss_integer_keep(work, mark, &result, NULL);
  return result;
}

/* Divides a factor out as often as it goes, and says how often. */
static uint32_t strip(ss_workspace *work, ss_integer *x, uint32_t factor) {
  uint8_t *mark = work->next;
  for (uint32_t count = 0;; count++) {
    uint32_t rest = 0;
    ss_integer smaller = ss_integer_divide_small(work, *x, factor, &rest);
    if (rest != 0 || smaller.length == 0) {
      return count;
    }
    *x = smaller;
    ss_integer_keep(work, mark, x, NULL);
  }
}

ss_number ss_number_quotient(ss_workspace *work, ss_integer above, ss_integer below) {
  uint8_t *mark = work->next;
  ss_integer common = ss_integer_signed(common_divisor(work, above, below), below.negative);
  ss_number lowest = {.units = exact_quotient(work, above, common),
                      .below = exact_quotient(work, below, common)};
  ss_integer_keep(work, mark, &lowest.units, &lowest.below);
  if (ss_integer_bits(lowest.below) > MAX_DENOMINATOR_BITS) {
    return ss_number_round(work, &lowest, INEXACT_DECIMALS, SS_HALF_EVEN);
  }
  ss_integer other_factors = lowest.below;
  uint32_t twos = strip(work, &other_factors, 2);
  uint32_t fives = strip(work, &other_factors, 5);
  if (ss_integer_bits(other_factors) == 1) {
    lowest = ss_number_round(work, &lowest, (int32_t)ss_larger(twos, fives), SS_DOWN);
  }
  ss_integer_keep(work, mark, &lowest.units, &lowest.below);
  return lowest;
}

/* Both numerators over the product of the denominators, which is returned. */
static ss_integer cross(ss_workspace *work, const ss_number *x, const ss_number *y,
                        ss_integer *left, ss_integer *right) {
  fraction a = scaled(work, x, 0);
  fraction b = scaled(work, y, 0);
  *left = ss_integer_multiply(work, a.above, b.below);
  *right = ss_integer_multiply(work, b.above, a.below);
  return ss_integer_multiply(work, a.below, b.below);
}

ss_number ss_number_add(ss_workspace *work, const ss_number *x, const ss_number *y) {
  ss_integer left;
  ss_integer right;
  if (is_decimal(x) && is_decimal(y)) {
    int32_t scale = x->scale > y->scale ? x->scale : y->scale;
    left = ss_integer_scale(work, x->units, (uint32_t)(scale - x->scale));
    right = ss_integer_scale(work, y->units, (uint32_t)(scale - y->scale));
    return decimal(work, ss_integer_add(work, left, right), scale);
  }
  ss_integer below = cross(work, x, y, &left, &right);
  return ss_number_quotient(work, ss_integer_add(work, left, right), below);
}

ss_number ss_number_multiply(ss_workspace *work, const ss_number *x, const ss_number *y) {
  if (is_decimal(x) && is_decimal(y)) {
    return decimal(work, ss_integer_multiply(work, x->units, y->units),
                   (int64_t)x->scale + y->scale);
  }
  fraction a = scaled(work, x, 0);
  fraction b = scaled(work, y, 0);
  ss_integer above = ss_integer_multiply(work, a.above, b.above);
  return ss_number_quotient(work, above, ss_integer_multiply(work, a.below, b.below));
}

ss_number ss_number_divide(ss_workspace *work, const ss_number *x, const ss_number *y) {
  uint8_t *mark = work->next;
  ss_integer left;
  ss_integer right;
  cross(work, x, y, &left, &right);
  ss_integer_keep(work, mark, &left, &right);
  return ss_number_quotient(work, left, right);
}

static ss_integer integer_power(ss_workspace *work, ss_integer base, uint32_t exponent) {
  uint8_t *mark = work->next;
  ss_integer result = ss_integer_of(work, 1);
  for (int bit = 31; bit >= 0; bit--) {
    result = ss_integer_multiply(work, result, result);
    if ((exponent >> bit & 1) != 0) {
      result = ss_integer_multiply(work, result, base);
    }
    ss_integer_keep(work, mark, &result, NULL);
  }
  return result;
}

ss_number ss_number_power(ss_workspace *work, const ss_number *x, uint32_t exponent) {
  ss_integer above = integer_power(work, x->units, exponent);
  return is_decimal(x) ? decimal(work, above, (int64_t)x->scale * exponent)
                       : ss_number_quotient(work, above, integer_power(work, x->below, exponent));
}

/* Newton's method, which falls from any guess that is too large to the root, rounded down. */
static ss_integer integer_root(ss_workspace *work, ss_integer square) {
  if (square.length == 0) {
    return square;
  }
  uint8_t *mark = work->next;
  ss_integer guess =
      ss_integer_shift_left(work, ss_integer_of(work, 1), (ss_integer_bits(square) + 1) / 2);
  for (;;) {
    uint32_t odd = 0;
    ss_integer sum = ss_integer_add(work, guess, exact_quotient(work, square, guess));
    ss_integer next = ss_integer_divide_small(work, sum, 2, &odd);
    if (work->status != SECSTREAM_OK || ss_integer_compare(next, guess) >= 0) {
      return guess;
    }
    guess = next;
    ss_integer_keep(work, mark, &guess, NULL);
  }
}

ss_number ss_number_root(ss_workspace *work, const ss_number *x) {
  uint8_t *mark = work->next;
  fraction square = scaled(work, x, 0);
  ss_integer product = ss_integer_multiply(work, square.above, square.below);
  ss_integer above = integer_root(work, ss_integer_scale(work, product, 2 * INEXACT_DECIMALS));
  ss_integer below = ss_integer_scale(work, square.below, INEXACT_DECIMALS);
  ss_integer_keep(work, mark, &above, &below);
  return ss_number_quotient(work, above, below);
}

static bool rounds_away(ss_workspace *work, ss_rounding mode, ss_integer whole, fraction rest) {
  if (rest.above.length == 0 || mode == SS_DOWN) {
    return false;
  }
  if (mode == SS_FLOOR || mode == SS_CEILING) {
    return rest.above.negative == (mode == SS_FLOOR);
  }
  ss_integer twice = ss_integer_shift_left(work, ss_integer_signed(rest.above, false), 1);
  int order = ss_integer_compare(twice, rest.below);
  bool odd = whole.length > 0 && (whole.word[0] & 1) != 0;
  return order > 0 || (order == 0 && (mode == SS_HALF_UP || odd));
}

ss_number ss_number_round(ss_workspace *work, const ss_number *x, int32_t decimals,
                          ss_rounding mode) {
  uint8_t *mark = work->next;
  fraction rest = scaled(work, x, decimals);
  ss_integer whole = ss_integer_divide(work, rest.above, rest.below, &rest.above);
  if (rounds_away(work, mode, whole, rest)) {
    whole = ss_integer_add(work, whole, ss_integer_of(work, x->units.negative ? -1 : 1));
  }
  whole = ss_integer_scale(work, whole, decimals < 0 ? (uint32_t)-decimals : 0);
  ss_integer_keep(work, mark, &whole, NULL);
  return decimal(work, whole, decimals < 0 ? 0 : decimals);
}

int ss_number_compare(ss_workspace *work, const ss_number *x, const ss_number *y) {
  uint8_t *mark = work->next;
  ss_integer left;
  ss_integer right;
  cross(work, x, y, &left, &right);
  work->next = mark;
  return ss_integer_compare(left, right);
}
