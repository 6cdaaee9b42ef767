/*
 * Stands in for ifma/processor.h, so that any machine can run the IFMA back end's logic. Each
 * intrinsic follows Intel's definition in plain C. As in the processor, no branch or address
 * depends on the contents of a vector, and masked accesses touch only their own bytes.
 */
#ifndef SECSTREAM_IFMA_PROCESSOR_H
#define SECSTREAM_IFMA_PROCESSOR_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define IFMA
#define HIDE(vector) (void)(vector)
#define UNROLLED
#define ss_backend_ifma ss_backend_emulated_ifma

static inline bool ifma_supported(void) { return true; }

typedef union {
  uint64_t word[8];
  uint8_t byte[64];
} __m512i;
typedef uint8_t __mmask8;
typedef uint64_t __mmask64;

/*
 * Not inlined, which keeps the build short. Arithmetic on values is not instrumented either: the
 * back end's own loads and stores are.
 */
#define ON_MEMORY static __attribute__((noinline, unused))
#define ON_VALUES ON_MEMORY __attribute__((no_sanitize("address", "undefined")))

/* The body of an intrinsic that sets each word, or each byte, i of its result. */
#define EACH(part, value)                                              \
  {                                                                    \
    __m512i out;                                                       \
    for (unsigned i = 0; i < sizeof out / sizeof out.part[0]; i++) {   \
      out.part[i] = (value);                                           \
    }                                                                  \
    return out;                                                        \
  }

#define LOW_52(x) ((x) & ((UINT64_C(1) << 52) - 1))
#define PRODUCT(b, c) ((unsigned __int128)LOW_52((b).word[i]) * LOW_52((c).word[i]))

ON_VALUES __m512i _mm512_madd52lo_epu64(__m512i a, __m512i b, __m512i c)
    EACH(word, a.word[i] + LOW_52((uint64_t)PRODUCT(b, c)))
ON_VALUES __m512i _mm512_madd52hi_epu64(__m512i a, __m512i b, __m512i c)
    EACH(word, a.word[i] + (uint64_t)(PRODUCT(b, c) >> 52))

ON_VALUES __m512i _mm512_add_epi64(__m512i a, __m512i b) EACH(word, a.word[i] + b.word[i])
ON_VALUES __m512i _mm512_sub_epi64(__m512i a, __m512i b) EACH(word, a.word[i] - b.word[i])
ON_VALUES __m512i _mm512_sub_epi8(__m512i a, __m512i b) EACH(byte, (uint8_t)(a.byte[i] - b.byte[i]))
ON_VALUES __m512i _mm512_and_si512(__m512i a, __m512i b) EACH(word, a.word[i] & b.word[i])
ON_VALUES __m512i _mm512_or_si512(__m512i a, __m512i b) EACH(word, a.word[i] | b.word[i])
ON_VALUES __m512i _mm512_xor_si512(__m512i a, __m512i b) EACH(word, a.word[i] ^ b.word[i])

/* For shifts below 64. */
ON_VALUES __m512i _mm512_slli_epi64(__m512i a, unsigned n) EACH(word, a.word[i] << n)
ON_VALUES __m512i _mm512_srli_epi64(__m512i a, unsigned n) EACH(word, a.word[i] >> n)
ON_VALUES __m512i _mm512_srlv_epi64(__m512i a, __m512i n) EACH(word, a.word[i] >> n.word[i])
ON_VALUES __m512i _mm512_srai_epi64(__m512i a, unsigned n)
    EACH(word, (uint64_t)((int64_t)a.word[i] >> n))

ON_VALUES __m512i _mm512_setzero_si512(void) EACH(word, 0)
ON_VALUES __m512i _mm512_set1_epi64(long long x) EACH(word, (uint64_t)x)
ON_VALUES __m512i _mm512_set1_epi8(char x) EACH(byte, (uint8_t)x)
#define _mm512_setr_epi64(...) ((__m512i){.word = {__VA_ARGS__}})

ON_VALUES __m512i _mm512_mask_set1_epi64(__m512i other, __mmask8 lanes, long long x)
    EACH(word, lanes >> i & 1 ? (uint64_t)x : other.word[i])
ON_VALUES __m512i _mm512_mask_mov_epi64(__m512i other, __mmask8 lanes, __m512i x)
    EACH(word, lanes >> i & 1 ? x.word[i] : other.word[i])

/* The back end's orders for these two are public. */
ON_VALUES __m512i _mm512_permutexvar_epi64(__m512i order, __m512i a)
    EACH(word, a.word[order.word[i] % 8])
ON_VALUES __m512i _mm512_permutexvar_epi8(__m512i order, __m512i a)
    EACH(byte, a.byte[order.byte[i] % 64])

ON_VALUES uint64_t pick_word(const __m512i *a, const __m512i *b, uint64_t index) {
  uint64_t picked = 0;
  for (uint64_t i = 0; i < 16; i++) {
    volatile uint64_t wanted = 0 - (((i ^ index % 16) - 1) >> 63);
    picked |= (i < 8 ? a : b)->word[i % 8] & wanted;
  }
  return picked;
}

ON_VALUES __m512i _mm512_permutex2var_epi64(__m512i a, __m512i order, __m512i b)
    EACH(word, pick_word(&a, &b, order.word[i]))

ON_VALUES uint64_t truth_table(uint64_t a, uint64_t b, uint64_t c, int table) {
  uint64_t out = 0;
  for (int row = 0; row < 8; row++) {
    out |= table >> row & 1 ? (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c) : 0;
  }
  return out;
}

ON_VALUES __m512i _mm512_ternarylogic_epi64(__m512i a, __m512i b, __m512i c, int table)
    EACH(word, truth_table(a.word[i], b.word[i], c.word[i], table))

ON_VALUES __mmask8 _mm512_test_epi64_mask(__m512i a, __m512i b) {
  uint64_t lanes = 0;
  for (unsigned i = 0; i < 8; i++) {
    uint64_t both = a.word[i] & b.word[i];
    lanes |= (both | (0 - both)) >> 63 << i;
  }
  return (__mmask8)lanes;
}

ON_MEMORY __m512i _mm512_loadu_si512(const void *from) EACH(byte, ((const uint8_t *)from)[i])
ON_MEMORY __m512i _mm512_maskz_loadu_epi8(__mmask64 bytes, const void *from)
    EACH(byte, bytes >> i & 1 ? ((const uint8_t *)from)[i] : 0)

ON_MEMORY void _mm512_mask_storeu_epi8(void *to, __mmask64 bytes, __m512i a) {
  for (unsigned i = 0; i < 64; i++) {
    if (bytes >> i & 1) {
      ((uint8_t *)to)[i] = a.byte[i];
    }
  }
}

#endif
