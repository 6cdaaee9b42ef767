/* The back end that needs a C11 compiler and nothing else: no library and no heap. */
#include "limbs.h"

#include "../serial/backend.h"

const ss_backend *ss_backend_portable(void) { return &SERIAL_BACKEND; }
