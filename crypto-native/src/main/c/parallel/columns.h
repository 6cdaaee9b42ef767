/*
 * Schoolbook multiplication and Montgomery reduction on columns: limbs whose carries are put off.
 * A multiplication or a reduction adds at most n products to a column.
 */
#ifndef SECSTREAM_PARALLEL_COLUMNS_H
#define SECSTREAM_PARALLEL_COLUMNS_H

#include "element.h"

_Static_assert(2 * MAX_LIMBS <= COLUMN_PRODUCTS, "a column must hold a product and its reduction");

/* columns[0..length + TILE) += x[0..length) * y[0..TILE), for a length of whole tiles. */
SIMD static void add_row(vector *columns, const vector *x, size_t length, const vector *y) {
  vector multiplier[TILE];
  vector sum[TILE + 1];
  UNROLLED for (size_t j = 0; j < TILE; j++) {
    multiplier[j] = y[j];
    sum[j] = columns[j];
  }
  for (const vector *end = x + length; x < end; x += TILE, columns += TILE) {
    UNROLLED for (size_t i = 0; i < TILE; i++) {
      vector limb = x[i];
      sum[TILE] = columns[i + TILE];
      columns[i] = add_low(sum[0], limb, multiplier[0]);
      UNROLLED for (size_t j = 0; j < TILE; j++) {
        sum[j] = add_high(sum[j + 1], limb, multiplier[j]);
        if (j + 1 < TILE) {
          sum[j] = add_low(sum[j], limb, multiplier[j + 1]);
        }
      }
    }
  }
  UNROLLED for (size_t j = 0; j < TILE; j++) { columns[j] = sum[j]; }
}

/* columns[0..2n) += x * y. */
SIMD static inline void add_product(vector *columns, const vector *x, const vector *y, size_t n) {
  for (size_t at = 0; at < n; at += TILE) {
    add_row(columns + at, x, n, y + at);
  }
}

/* columns[0..2 TILE) += x[0..TILE)^2. Each mixed term is computed once, and doubled. */
SIMD static void add_tile_square(vector *columns, const vector *x) {
  vector limb[TILE];
  vector mixed[2 * TILE];
  UNROLLED for (size_t i = 0; i < TILE; i++) {
    limb[i] = x[i];
    mixed[i] = mixed[TILE + i] = all_lanes(0);
  }
  UNROLLED for (size_t i = 0; i < TILE; i++) {
    UNROLLED for (size_t j = 0; j < TILE; j++) {
      if (j > i) {
        mixed[i + j] = add_low(mixed[i + j], limb[i], limb[j]);
        mixed[i + j + 1] = add_high(mixed[i + j + 1], limb[i], limb[j]);
      }
    }
    vector even = add_low(columns[2 * i], limb[i], limb[i]);
    vector odd = add_high(columns[2 * i + 1], limb[i], limb[i]);
    columns[2 * i] = even + (mixed[2 * i] << 1);
    columns[2 * i + 1] = odd + (mixed[2 * i + 1] << 1);
  }
}

SIMD static inline void double_limbs(vector *twice, const vector *x, size_t n) {
  vector below = all_lanes(0);
  for (size_t i = 0; i < n; i++) {
    twice[i] = (x[i] << 1 & LIMB_MASK) | (below >> (LIMB_BITS - 1));
    below = x[i];
  }
}

/* columns[0..2n) += x^2: each tile times itself, and times twice those above. Spoils `twice`. */
SIMD static inline void add_square(vector *columns, const vector *x, vector *twice, size_t n) {
  for (size_t at = 0; at < n; at += TILE) {
    size_t above = at + TILE;
    add_tile_square(columns + 2 * at, x + at);
    if (above < n) {
      twice[above] = x[above] << 1 & LIMB_MASK;
      add_row(columns + at + above, twice + above, n - above, x + at);
    }
  }
}

/* Finds the quotient limbs that clear TILE columns, and adds them times M's first tile. */
SIMD static void clear_tile(const modulus *mod, vector *columns, vector *quotient) {
  vector root[TILE];
  vector sum[TILE + 1];
  UNROLLED for (size_t j = 0; j < TILE; j++) {
    root[j] = mod->root[j];
    sum[j] = columns[j];
  }
  UNROLLED for (size_t i = 0; i < TILE; i++) {
    vector limb = low_limb(sum[0], mod->inverse);
    quotient[i] = limb;
    sum[0] = carry_of_cleared(sum[0], limb, root[0]) + add_low(sum[1], limb, root[1]);
    sum[TILE] = columns[i + TILE];
    UNROLLED for (size_t j = 1; j < TILE; j++) {
      sum[j] = add_high(sum[j + 1], limb, root[j]);
      if (j + 1 < TILE) {
        sum[j] = add_low(sum[j], limb, root[j + 1]);
      }
    }
  }
  UNROLLED for (size_t j = 0; j < TILE; j++) { columns[TILE + j] = sum[j]; }
}

/* Leaves (columns + quotient * M) / R in columns[n..2n), with the quotient that makes it whole. */
SIMD static inline void reduce(const modulus *mod, vector *columns, vector *quotient) {
  for (size_t at = 0; at < mod->limbs; at += TILE) {
    clear_tile(mod, columns + at, quotient + at);
    if (mod->limbs > TILE) {
      add_row(columns + at + TILE, mod->root + TILE, mod->limbs - TILE, quotient + at);
    }
  }
}

/* Turns columns into limbs. */
SIMD static inline void carry(vector *limbs, const vector *columns, size_t count) {
  vector rest = all_lanes(0);
  for (size_t i = 0; i < count; i++) {
    rest += columns[i];
    limbs[i] = rest & LIMB_MASK;
    rest >>= LIMB_BITS;
  }
}

/* The same for signed columns. Returns all ones where the total is negative. */
SIMD static inline vector carry_signed(vector *limbs, const vector *columns, size_t count) {
  typedef int64_t signed_vector __attribute__((vector_size(sizeof(vector))));
  vector rest = all_lanes(0);
  for (size_t i = 0; i < count; i++) {
    rest += columns[i];
    limbs[i] = rest & LIMB_MASK;
    rest = (vector)((signed_vector)rest >> LIMB_BITS);
  }
  return rest;
}

SIMD static inline void clear(vector *columns, size_t count) {
  for (size_t at = 0; at < count; at += TILE) {
    vector zero = all_lanes(0);
    /* Hides the zero, or the loop becomes a call to memset, which is slower at these sizes. */
    HIDE(zero);
    UNROLLED for (size_t i = 0; i < TILE; i++) { columns[at + i] = zero; }
  }
}

/* Brings signed columns from [0, 2M) to limbs in [0, M). Returns 1 where it subtracted M. */
SIMD static vector reduce_once(const modulus *mod, vector *out, const vector *columns) {
  size_t n = mod->limbs;
  vector less[MAX_LIMBS];
  for (size_t i = 0; i < n; i++) {
    less[i] = columns[i] - mod->root[i];
  }
  vector was_reduced = carry_signed(less, less, n);
  carry_signed(out, columns, n);
  for (size_t i = 0; i < n; i++) {
    out[i] = select_bits(was_reduced, out[i], less[i]);
  }
  return was_reduced + 1;
}

#endif
