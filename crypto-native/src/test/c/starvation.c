/* Each of OpenSSL's allocations fails in turn, and the call must say so or still be right. */
#include <openssl/crypto.h>
#include <openssl/err.h>
#include <stdlib.h>
#include <string.h>

#include "kernel_test.h"

/* The allocation that brings this to zero fails. */
static long countdown = -1;

static void *allocate(size_t size, const char *file, int line) {
  (void)file;
  (void)line;
  return --countdown == 0 ? NULL : malloc(size);
}

void check_starvation(const ss_backend *backend) {
  require(CRYPTO_set_mem_functions(allocate, NULL, NULL), "OpenSSL takes an allocator");
  /* Sets up the thread's error queue, which is OpenSSL's own affair. */
  ERR_clear_error();
  secret_batch batch = new_secret_batch(backend, 64, 1, RANDOM_BYTES, leave_visible);
  size_t size = (size_t)OUTPUT_WIDTHS * batch.width;
  require(use_secrets(&batch) == SS_OK, "with enough memory the calls succeed");
  const uint8_t *right = memcpy(guarded(size, 0), batch.out, size);
  for (long failing = 1;; failing++) {
    memset(batch.out, 0, size);
    countdown = failing;
    unsigned status = use_secrets(&batch);
    require(status != SS_OK || memcmp(batch.out, right, size) == 0, "no failure goes unreported");
    if (countdown > 0) {
      countdown = -1;
      require(failing > 1, "some allocation was made to fail");
      return;
    }
  }
}
