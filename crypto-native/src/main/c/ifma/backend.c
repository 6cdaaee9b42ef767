/* The back end on AVX-512 IFMA. */
#include "transpose.h"

#include "../parallel/backend.h"

const ss_backend *ss_backend_ifma(void) { return ifma_supported() ? &PARALLEL_BACKEND : NULL; }
