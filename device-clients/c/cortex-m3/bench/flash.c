/* Links the port and the symbol KEPT, so that its size less that without KEPT is the scheme's. */
#include "../../bench/machine.h"
#include "schemes/schemes.h"
#include "secstream.h"

#ifndef KEPT
#define KEPT ss_wipe
#endif

int main(void) {
  secstream_crypto crypto;
  volatile uintptr_t kept = (uintptr_t)&KEPT;
  return !machine_start(&crypto) || kept == 0;
}
