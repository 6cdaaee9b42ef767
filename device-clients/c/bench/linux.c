#include <inttypes.h>
#include <stdio.h>
#include <time.h>

#include "machine.h"

#ifdef BENCH_BEARSSL
#include <sys/random.h>

#include "secstream_bearssl.h"

static bool open_port(secstream_crypto *crypto) {
  static secstream_bearssl port;
  uint8_t seed[SECSTREAM_BEARSSL_SEED_BYTES];
  secstream_bearssl_crypto(crypto, &port);
  return getentropy(seed, sizeof seed) == 0 &&
         secstream_bearssl_seed(&port, (secstream_bytes){seed, sizeof seed}) == SECSTREAM_OK;
}
#else
#include "secstream_openssl.h"

static bool open_port(secstream_crypto *crypto) {
  secstream_openssl_crypto(crypto);
  return true;
}
#endif

bool machine_start(secstream_crypto *crypto) {
  return freopen("input", "r", stdin) != NULL && open_port(crypto);
}

int machine_next_byte(void *unused) {
  (void)unused;
  return getchar();
}

uint64_t machine_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

void machine_report(const char *name, uint64_t value) { printf("%s %" PRIu64 "\n", name, value); }

void machine_report_sent(const uint8_t *bytes, size_t length) {
  printf("sent ");
  for (size_t i = 0; i < length; i++) {
    printf("%02x", bytes[i]);
  }
  printf("\n");
}

size_t machine_stack_bytes(void) { return 0; }

void machine_forget_stack(void) {}
