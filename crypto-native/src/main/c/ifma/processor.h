/* All that the back end asks of the processor and the compiler. Tests swap in an emulation. */
#ifndef SECSTREAM_IFMA_PROCESSOR_H
#define SECSTREAM_IFMA_PROCESSOR_H

#include <immintrin.h>
#include <stdbool.h>

/* Only functions with this mark may use AVX-512, so that the library loads on any x86-64. */
#define SIMD __attribute__((target("avx512f,avx512bw,avx512vbmi,avx512ifma")))

/* Makes the compiler forget what it knows of a vector. */
#define HIDE(vector) __asm__("" : "+v"(vector))

/* The loops over a tile must unroll fully, for its arrays to live in registers. */
#define UNROLLED _Pragma("GCC unroll 10")

/* These also check that the operating system saves the AVX-512 registers. */
static inline bool ifma_supported(void) {
  return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
         __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512ifma");
}

#endif
