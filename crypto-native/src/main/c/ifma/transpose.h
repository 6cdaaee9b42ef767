/*
 * Between big-endian bytes and limbs. Eight limbs are exactly 52 bytes, a chunk: a byte permutation
 * turns each lane's chunk into a vector of its limbs, and an 8-by-8 transposition does the rest.
 * Masked loads and stores touch no byte outside a number.
 */
#ifndef SECSTREAM_IFMA_TRANSPOSE_H
#define SECSTREAM_IFMA_TRANSPOSE_H

#include "vector.h"

#include "../parallel/places.h"

enum { CHUNK_BYTES = LIMB_BITS };

/* Limb i starts 6.5 i bytes into its chunk, counted from the low end. */
static const uint8_t CHUNK_BYTE_OF_LIMB_BYTE[64] = {
    0,  1,  2,  3,  4,  5,  6,  7,  6,  7,  8,  9,  10, 11, 12, 13, 13, 14, 15, 16, 17, 18,
    19, 20, 19, 20, 21, 22, 23, 24, 25, 26, 26, 27, 28, 29, 30, 31, 32, 33, 32, 33, 34, 35,
    36, 37, 38, 39, 39, 40, 41, 42, 43, 44, 45, 46, 45, 46, 47, 48, 49, 50, 51, 52};

/* Six bytes of each even limb, and seven of each odd one once it has taken over half a byte. */
static const uint8_t LIMB_BYTE_OF_CHUNK_BYTE[64] = {
    0,  1,  2,  3,  4,  5,  8,  9,  10, 11, 12, 13, 14, 16, 17, 18, 19, 20,
    21, 24, 25, 26, 27, 28, 29, 30, 32, 33, 34, 35, 36, 37, 40, 41, 42, 43,
    44, 45, 46, 48, 49, 50, 51, 52, 53, 56, 57, 58, 59, 60, 61, 62};

/* Three perfect shuffles move the row number of each word into its column number. */
SIMD static inline void transpose(__m512i rows[LANES]) {
  const __m512i lower = _mm512_setr_epi64(0, 8, 1, 9, 2, 10, 3, 11);
  const __m512i upper = _mm512_setr_epi64(4, 12, 5, 13, 6, 14, 7, 15);
  _Pragma("GCC unroll 3") for (int round = 0; round < 3; round++) {
    __m512i mixed[LANES];
    EACH_LANE(row) {
      mixed[row] = _mm512_permutex2var_epi64(rows[row / 2], row % 2 == 0 ? lower : upper,
                                             rows[row / 2 + LANES / 2]);
    }
    EACH_LANE(row) { rows[row] = mixed[row]; }
  }
}

/* Takes the lowest chunk off the bytes that are left of a number, and returns its size. */
static inline size_t take_chunk(size_t *left) {
  size_t size = *left < CHUNK_BYTES ? *left : CHUNK_BYTES;
  *left -= size;
  return size;
}

static inline __mmask64 first_bytes(size_t count) { return (UINT64_C(1) << count) - 1; }

/* Positions from the low end of a chunk become offsets in memory, and the other way round. */
SIMD static inline __m512i mirror(__m512i positions, size_t size) {
  return _mm512_sub_epi8(_mm512_set1_epi8((char)((int)size - 1)), positions);
}

SIMD static void read_limbs(vector *limbs, size_t limb_count, const sources *from, size_t width) {
  const __m512i odd_limb_shift = _mm512_setr_epi64(0, 4, 0, 4, 0, 4, 0, 4);
  const __m512i limb_mask = _mm512_set1_epi64((INT64_C(1) << LIMB_BITS) - 1);
  size_t left = width;
  for (size_t at = 0; at < limb_count; at += LANES) {
    size_t size = take_chunk(&left);
    /* A position beyond a short chunk wraps round to a byte that the load has zeroed. */
    __m512i order = mirror(_mm512_loadu_si512(CHUNK_BYTE_OF_LIMB_BYTE), size);
    __m512i rows[LANES];
    EACH_LANE(lane) {
      __m512i chunk = from->lane[lane] == NULL
                         ? _mm512_setzero_si512()
                         : _mm512_maskz_loadu_epi8(first_bytes(size), from->lane[lane] + left);
      chunk = _mm512_srlv_epi64(_mm512_permutexvar_epi8(order, chunk), odd_limb_shift);
      rows[lane] = _mm512_and_si512(chunk, limb_mask);
    }
    transpose(rows);
    EACH_LANE(row) {
      if (at + row < limb_count) {
        limbs[at + row] = (vector)rows[row];
      }
    }
  }
}

SIMD static void write_limbs(const vector *limbs, size_t limb_count, const targets *to,
                             size_t width) {
  const __m512i offsets =
      _mm512_setr_epi64(0x0706050403020100, 0x0F0E0D0C0B0A0908, 0x1716151413121110,
                        0x1F1E1D1C1B1A1918, 0x2726252423222120, 0x2F2E2D2C2B2A2928,
                        0x3736353433323130, 0x3F3E3D3C3B3A3938);
  size_t left = width;
  for (size_t at = 0; left > 0; at += LANES) {
    size_t size = take_chunk(&left);
    __m512i order =
        _mm512_permutexvar_epi8(mirror(offsets, size), _mm512_loadu_si512(LIMB_BYTE_OF_CHUNK_BYTE));
    __m512i rows[LANES];
    EACH_LANE(row) {
      rows[row] = at + row < limb_count ? (__m512i)limbs[at + row] : _mm512_setzero_si512();
      if (row % 2 == 1) {
        rows[row] = _mm512_or_si512(_mm512_slli_epi64(rows[row], 4),
                                    _mm512_srli_epi64(rows[row - 1], LIMB_BITS - 4));
      }
    }
    transpose(rows);
    EACH_LANE(lane) {
      if (to->lane[lane] != NULL) {
        _mm512_mask_storeu_epi8(to->lane[lane] + left, first_bytes(size),
                                _mm512_permutexvar_epi8(order, rows[lane]));
      }
    }
  }
}

#endif
