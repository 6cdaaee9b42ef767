/* The back end on AVX2. */
#include "transpose.h"

#include "../parallel/backend.h"

/* The check also asks whether the operating system saves the AVX registers. */
const ss_backend *ss_backend_avx2(void) {
  return __builtin_cpu_supports("avx2") ? &PARALLEL_BACKEND : NULL;
}
