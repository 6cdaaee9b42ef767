/*
 * What Java cannot see of the kernel. Usage: kernel_test bounds|branches
 *
 * bounds:   every buffer borders on a forbidden page, so one stray byte ends the process.
 * branches: calls are single-stepped, and must run the same instructions whatever the secrets.
 */
#define _GNU_SOURCE
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "secstream_kernel.h"

enum { RANDOM_BYTES = -1 };

static bool guard_after;

static void require(bool holds, const char *rule) {
  if (!holds) {
    printf("broken: %s\n", rule);
    exit(EXIT_FAILURE);
  }
}

/* Filled with one byte or with RANDOM_BYTES. Sizes that need alignment are multiples of it. */
static uint8_t *guarded(size_t size, int fill) {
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

static void *aligned(size_t size) {
  return guarded((size + SS_ALIGNMENT - 1) / SS_ALIGNMENT * SS_ALIGNMENT, 0);
}

static ss_ring *new_ring(const ss_backend *backend, uint32_t width, int fill) {
  uint8_t *root = guarded(width, fill);
  root[0] |= 0xC0;
  root[width - 1] |= 1;
  ss_ring *ring = aligned(ss_ring_bytes(backend));
  require(ss_ring_init(ring, backend, root, width) == SS_OK, "a ring of a valid root initialises");
  return ring;
}

typedef struct {
  uint32_t count;
  ss_ring *n, *p, *q;
  void *table, *workspace;
  uint8_t *exponents, *plaintexts, *masks, *ciphertexts, *weights;
} batch;

static batch new_batch(const ss_backend *backend, size_t width, uint32_t count, int fill) {
  batch b = {.count = count,
             .n = new_ring(backend, (uint32_t)width, RANDOM_BYTES),
             .p = new_ring(backend, (uint32_t)width / 2, fill),
             .q = new_ring(backend, (uint32_t)width / 2, fill),
             .exponents = guarded(count * width / 2, fill),
             .plaintexts = guarded(count * width, fill),
             .masks = guarded(count * width * 2, fill),
             .ciphertexts = guarded(count * width * 2, fill),
             .weights = guarded(width, fill)};
  b.table = aligned(ss_table_bytes(b.n));
  b.workspace = aligned(ss_workspace_bytes(b.p));
  ss_table_init(b.n, guarded(2 * width, RANDOM_BYTES), b.table);
  return b;
}

/* The roots are not primes, so only the ciphertext 1 gets through to the last step. */
static void set_ciphertexts_to_one(const batch *b, size_t width) {
  memset(b->ciphertexts, 0, 2 * width * b->count);
  for (size_t i = 1; i <= b->count; i++) {
    b->ciphertexts[2 * width * i - 1] = 1;
  }
}

static ss_status use_secrets(const batch *b, uint8_t *encrypted) {
  ss_table_power(b->n, b->table, b->exponents, b->count, b->masks);
  ss_encrypt(b->n, b->plaintexts, b->masks, b->count, encrypted);
  return ss_decrypt(b->p, b->q, b->weights, b->ciphertexts, b->count, b->plaintexts, b->workspace);
}

static void check_bounds(const ss_backend *backend) {
  static const size_t WIDTHS[] = {64, 128, 256, 384};
  static const uint32_t LENGTHS[] = {5, 1, 3};
  for (size_t i = 0; i < 2 * sizeof WIDTHS / sizeof WIDTHS[0]; i++) {
    size_t width = WIDTHS[i / 2];
    guard_after = i % 2 == 0;
    batch b = new_batch(backend, width, 9, RANDOM_BYTES);
    uint8_t *products = guarded(6 * width, 0);
    require(ss_multiply(b.n, b.ciphertexts, 9, LENGTHS, 3, products) == SS_OK, "products work");
    require(ss_multiply(b.n, b.ciphertexts, 8, LENGTHS, 3, products) == SS_BAD_ARGUMENT,
            "lengths beyond the factors are refused");
    set_ciphertexts_to_one(&b, width);
    require(use_secrets(&b, guarded(18 * width, 0)) == SS_OK, "1 decrypts");
  }
}

#if defined(__x86_64__) && defined(__linux__)
enum { TRAP_FLAG = 0x100 };

static volatile sig_atomic_t stepping;
static volatile uint64_t path;

static void on_step(int signal, siginfo_t *info, void *context) {
  (void)signal;
  (void)info;
  greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
  path = path * UINT64_C(0x100000001B3) + (uint64_t)registers[REG_RIP];
  registers[REG_EFL] = stepping ? registers[REG_EFL] | TRAP_FLAG : registers[REG_EFL] & ~TRAP_FLAG;
}

/* A hash of the addresses of all the instructions that run. */
__attribute__((noinline)) static uint64_t trace(const ss_backend *backend, int fill) {
  const size_t width = 16; /* the least there is, since each step is a signal */
  batch b = new_batch(backend, width, 1, fill);
  uint8_t *encrypted = guarded(2 * width, 0);
  set_ciphertexts_to_one(&b, width);
  path = 0;
  stepping = true;
  raise(SIGTRAP);
  ss_status status = use_secrets(&b, encrypted);
  stepping = false;
  require(status == SS_OK && path != 0, "a traced call succeeds");
  return path;
}

static void check_branches(const ss_backend *backend) {
  struct sigaction action = {.sa_sigaction = on_step, .sa_flags = SA_SIGINFO};
  require(sigaction(SIGTRAP, &action, NULL) == 0, "steps can be caught");
  require(trace(backend, RANDOM_BYTES) == trace(backend, 0), "all secrets take the same path");
}
#else
static void check_branches(const ss_backend *backend) {
  (void)backend;
  require(false, "this processor can be single-stepped");
}
#endif

int main(int count, char **arguments) {
  require(count == 2, "one check is named");
  void (*check)(const ss_backend *) =
      strcmp(arguments[1], "bounds") == 0 ? check_bounds : check_branches;
  check(ss_backend_gmp());
#ifdef __x86_64__
  if (ss_backend_ifma() != NULL) {
    check(ss_backend_ifma());
  }
#endif
  return EXIT_SUCCESS;
}
