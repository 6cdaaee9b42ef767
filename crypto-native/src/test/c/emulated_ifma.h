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

#define SIMD
#define HIDE(vector) (void)(vector)
#define UNROLLED
#define ss_backend_ifma ss_backend_emulated_ifma

static inline bool ifma_supported(void) { return true; }

typedef uint64_t __m512i __attribute__((vector_size(64)));
typedef __m512i in_words;
typedef uint8_t in_bytes __attribute__((vector_size(64)));
typedef uint64_t __mmask64;

/*
 * Not inlined, which keeps the build short. Arithmetic on values is not instrumented either: the
 * back end's own loads and stores are.
 */
#define ON_MEMORY static __attribute__((noinline, unused))
#define ON_VALUES ON_MEMORY __attribute__((no_sanitize("address", "undefined")))

/* The body of an intrinsic that sets each word, or each byte, i of its result. */
#define EACH(parts, value)                                      \
  {                                                             \
    parts out = {0};                                            \
    for (unsigned i = 0; i < sizeof out / sizeof out[0]; i++) { \
      out[i] = (value);                                         \
    }                                                           \
    return (__m512i)out;                                        \
  }

#define LOW_52(x) ((x) & ((UINT64_C(1) << 52) - 1))
#define PRODUCT(b, c) ((unsigned __int128)LOW_52((b)[i]) * LOW_52((c)[i]))

ON_VALUES __m512i _mm512_madd52lo_epu64(__m512i a, __m512i b, __m512i c)
    EACH(in_words, a[i] + LOW_52((uint64_t)PRODUCT(b, c)))
ON_VALUES __m512i _mm512_madd52hi_epu64(__m512i a, __m512i b, __m512i c)
    EACH(in_words, a[i] + (uint64_t)(PRODUCT(b, c) >> 52))

#define _mm512_sub_epi8(a, b) ((__m512i)((in_bytes)(a) - (in_bytes)(b)))
#define _mm512_and_si512(a, b) ((a) & (b))
#define _mm512_or_si512(a, b) ((a) | (b))

/* For shifts below 64. */
#define _mm512_slli_epi64(a, n) ((a) << (n))
#define _mm512_srli_epi64(a, n) ((a) >> (n))
#define _mm512_srlv_epi64(a, n) ((a) >> (n))

ON_VALUES __m512i _mm512_setzero_si512(void) EACH(in_words, 0)
ON_VALUES __m512i _mm512_set1_epi64(long long x) EACH(in_words, (uint64_t)x)
ON_VALUES __m512i _mm512_set1_epi8(char x) EACH(in_bytes, (uint8_t)x)
#define _mm512_setr_epi64(...) ((__m512i){__VA_ARGS__})

/* The back end's orders for these two are public. */
ON_VALUES __m512i _mm512_permutexvar_epi64(__m512i order, __m512i a) EACH(in_words, a[order[i] % 8])
ON_VALUES __m512i _mm512_permutexvar_epi8(__m512i order, __m512i a)
    EACH(in_bytes, ((in_bytes)a)[((in_bytes)order)[i] % 64])

ON_VALUES uint64_t pick_word(const __m512i *a, const __m512i *b, uint64_t index) {
  uint64_t picked = 0;
  for (uint64_t i = 0; i < 16; i++) {
    volatile uint64_t wanted = 0 - (((i ^ index % 16) - 1) >> 63);
    picked |= (*(i < 8 ? a : b))[i % 8] & wanted;
  }
  return picked;
}

ON_VALUES __m512i _mm512_permutex2var_epi64(__m512i a, __m512i order, __m512i b)
    EACH(in_words, pick_word(&a, &b, order[i]))

ON_MEMORY __m512i _mm512_loadu_si512(const void *from) EACH(in_bytes, ((const uint8_t *)from)[i])
ON_MEMORY __m512i _mm512_maskz_loadu_epi8(__mmask64 wanted, const void *from)
    EACH(in_bytes, wanted >> i & 1 ? ((const uint8_t *)from)[i] : 0)

ON_MEMORY void _mm512_mask_storeu_epi8(void *to, __mmask64 wanted, __m512i a) {
  for (unsigned i = 0; i < 64; i++) {
    if (wanted >> i & 1) {
      ((uint8_t *)to)[i] = ((in_bytes)a)[i];
    }
  }
}

#endif
