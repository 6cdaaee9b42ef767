/* Usage: kernel_test CHECK BACKEND. Prints nothing if the check holds. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "kernel_test.h"

bool guard_after;

void require(bool holds, const char *rule) {
  if (!holds) {
    printf("broken: %s\n", rule);
    exit(EXIT_FAILURE);
  }
}

uint8_t *guarded(size_t size, int fill) {
  size_t page = (size_t)sysconf(_SC_PAGESIZE);
  size_t inner = (size + page - 1) / page * page;
  uint8_t *pages = mmap(NULL, inner + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
  require(pages != MAP_FAILED && mprotect(pages + page, inner, PROT_READ | PROT_WRITE) == 0,
          "memory can be mapped");
  uint8_t *buffer = pages + page + (guard_after ? inner - size : 0);
  for (size_t i = 0; i < size; i++) {
    buffer[i] = (uint8_t)(fill == RANDOM_BYTES ? rand() : fill);
  }
  return buffer;
}

void *aligned(size_t size) {
  return guarded((size + SS_ALIGNMENT - 1) / SS_ALIGNMENT * SS_ALIGNMENT, 0);
}

ss_ring *new_ring(const ss_backend *backend, const uint8_t *root, size_t width, uint32_t digits) {
  ss_ring *ring = aligned(ss_ring_bytes(backend));
  require(ss_ring_init(ring, backend, root, (uint32_t)width, digits) == SS_OK,
          "a ring of a valid root initialises");
  return ring;
}

/* Which back ends are linked differs from machine to machine. */
static const ss_backend *backend_named(const char *name) {
  char symbol[64];
  snprintf(symbol, sizeof symbol, "ss_backend_%s", name);
  const ss_backend *(*entry)(void) = (const ss_backend *(*)(void))dlsym(RTLD_DEFAULT, symbol);
  require(entry != NULL && entry() != NULL, "the back end is linked and can run");
  return entry();
}

int main(int count, char **arguments) {
  static const struct {
    const char *name;
    void (*run)(const ss_backend *);
  } CHECKS[] = {{"answers", check_answers},
                {"secrets", check_secrets},
                {"starvation", check_starvation},
                {"steps", check_steps}};
  require(count == 3, "a check and a back end are named");
  for (size_t i = 0; i < sizeof CHECKS / sizeof CHECKS[0]; i++) {
    if (strcmp(arguments[1], CHECKS[i].name) == 0) {
      CHECKS[i].run(backend_named(arguments[2]));
      return EXIT_SUCCESS;
    }
  }
  require(false, "the check exists");
}
