/*
 * Schoolbook multiplication and Montgomery reduction on columns: limbs whose carries are put off.
 * A column gathers at most 6n terms below 2^52, so it cannot overflow its 64 bits.
 */
#ifndef SECSTREAM_IFMA_COLUMNS_H
#define SECSTREAM_IFMA_COLUMNS_H

#include "ifma.h"

IFMA static inline vector limb_mask(void) {
  return _mm512_set1_epi64((INT64_C(1) << LIMB_BITS) - 1);
}

/* columns[0..length + TILE) += x[0..length) * y[0..TILE), for a length of whole tiles. */
IFMA static void add_row(vector *columns, const vector *x, size_t length, const vector *y) {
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
      columns[i] = _mm512_madd52lo_epu64(sum[0], limb, multiplier[0]);
      UNROLLED for (size_t j = 0; j < TILE; j++) {
        sum[j] = _mm512_madd52hi_epu64(sum[j + 1], limb, multiplier[j]);
        if (j + 1 < TILE) {
          sum[j] = _mm512_madd52lo_epu64(sum[j], limb, multiplier[j + 1]);
        }
      }
    }
  }
  UNROLLED for (size_t j = 0; j < TILE; j++) { columns[j] = sum[j]; }
}

/* columns[0..2n) += x * y. */
IFMA static inline void add_product(vector *columns, const vector *x, const vector *y, size_t n) {
  for (size_t at = 0; at < n; at += TILE) {
    add_row(columns + at, x, n, y + at);
  }
}

/* columns[0..2 TILE) += x[0..TILE)^2. Each mixed term is computed once, and doubled. */
IFMA static void add_tile_square(vector *columns, const vector *x) {
  vector limb[TILE];
  vector mixed[2 * TILE];
  UNROLLED for (size_t i = 0; i < TILE; i++) {
    limb[i] = x[i];
    mixed[i] = mixed[TILE + i] = _mm512_setzero_si512();
  }
  UNROLLED for (size_t i = 0; i < TILE; i++) {
    UNROLLED for (size_t j = 0; j < TILE; j++) {
      if (j > i) {
        mixed[i + j] = _mm512_madd52lo_epu64(mixed[i + j], limb[i], limb[j]);
        mixed[i + j + 1] = _mm512_madd52hi_epu64(mixed[i + j + 1], limb[i], limb[j]);
      }
    }
    vector even = _mm512_madd52lo_epu64(columns[2 * i], limb[i], limb[i]);
    vector odd = _mm512_madd52hi_epu64(columns[2 * i + 1], limb[i], limb[i]);
    columns[2 * i] = _mm512_add_epi64(even, _mm512_slli_epi64(mixed[2 * i], 1));
    columns[2 * i + 1] = _mm512_add_epi64(odd, _mm512_slli_epi64(mixed[2 * i + 1], 1));
  }
}

/* IFMA ignores the bit that each limb pushes beyond its 52. */
IFMA static inline void double_limbs(vector *twice, const vector *x, size_t n) {
  vector below = _mm512_setzero_si512();
  for (size_t i = 0; i < n; i++) {
    twice[i] = _mm512_or_si512(_mm512_slli_epi64(x[i], 1), _mm512_srli_epi64(below, LIMB_BITS - 1));
    below = x[i];
  }
}

/* columns[0..2n) += x^2: each tile times itself, and times twice those above. Spoils `twice`. */
IFMA static inline void add_square(vector *columns, const vector *x, vector *twice, size_t n) {
  for (size_t at = 0; at < n; at += TILE) {
    size_t above = at + TILE;
    add_tile_square(columns + 2 * at, x + at);
    if (above < n) {
      twice[above] = _mm512_slli_epi64(x[above], 1);
      add_row(columns + at + above, twice + above, n - above, x + at);
    }
  }
}

/* Finds the quotient limbs that clear TILE columns, and adds them times M's first tile. */
IFMA static void clear_tile(const modulus *mod, vector *columns, vector *quotient) {
  vector root[TILE];
  vector sum[TILE + 1];
  UNROLLED for (size_t j = 0; j < TILE; j++) {
    root[j] = mod->root[j];
    sum[j] = columns[j];
  }
  UNROLLED for (size_t i = 0; i < TILE; i++) {
    vector limb = _mm512_madd52lo_epu64(_mm512_setzero_si512(), sum[0], mod->inverse);
    quotient[i] = limb;
    /* The limb rounds this column up to a multiple of 2^52, so the carry need not wait for it. */
    vector carry = _mm512_srli_epi64(_mm512_add_epi64(sum[0], limb_mask()), LIMB_BITS);
    sum[0] = _mm512_add_epi64(_mm512_madd52hi_epu64(carry, limb, root[0]),
                              _mm512_madd52lo_epu64(sum[1], limb, root[1]));
    sum[TILE] = columns[i + TILE];
    UNROLLED for (size_t j = 1; j < TILE; j++) {
      sum[j] = _mm512_madd52hi_epu64(sum[j + 1], limb, root[j]);
      if (j + 1 < TILE) {
        sum[j] = _mm512_madd52lo_epu64(sum[j], limb, root[j + 1]);
      }
    }
  }
  UNROLLED for (size_t j = 0; j < TILE; j++) { columns[TILE + j] = sum[j]; }
}

/* Leaves (columns + quotient * M) / R in columns[n..2n), with the quotient that makes it whole. */
IFMA static inline void reduce(const modulus *mod, vector *columns, vector *quotient) {
  for (size_t at = 0; at < mod->limbs; at += TILE) {
    clear_tile(mod, columns + at, quotient + at);
    if (mod->limbs > TILE) {
      add_row(columns + at + TILE, mod->root + TILE, mod->limbs - TILE, quotient + at);
    }
  }
}

/* Turns signed columns into limbs. Returns all ones where the total is negative. */
IFMA static inline vector carry(vector *limbs, const vector *columns, size_t count) {
  vector rest = _mm512_setzero_si512();
  for (size_t i = 0; i < count; i++) {
    rest = _mm512_add_epi64(rest, columns[i]);
    limbs[i] = _mm512_and_si512(rest, limb_mask());
    rest = _mm512_srai_epi64(rest, LIMB_BITS);
  }
  return rest;
}

IFMA static inline void clear(vector *columns, size_t count) {
  for (size_t at = 0; at < count; at += TILE) {
    vector zero = _mm512_setzero_si512();
    /* Hides the zero, or the loop becomes a call to memset, which is slower at these sizes. */
    HIDE(zero);
    UNROLLED for (size_t i = 0; i < TILE; i++) { columns[at + i] = zero; }
  }
}

/* Brings columns from [0, 2M) to limbs in [0, M). Returns 1 where it subtracted M, else 0. */
IFMA static vector reduce_once(const modulus *mod, vector *out, const vector *columns) {
  size_t n = mod->limbs;
  vector less[MAX_LIMBS];
  for (size_t i = 0; i < n; i++) {
    less[i] = _mm512_sub_epi64(columns[i], mod->root[i]);
  }
  vector was_reduced = carry(less, less, n);
  carry(out, columns, n);
  for (size_t i = 0; i < n; i++) {
    out[i] = ifma_select(was_reduced, out[i], less[i]);
  }
  return _mm512_add_epi64(was_reduced, _mm512_set1_epi64(1));
}

#endif
