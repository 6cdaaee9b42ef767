/*
 * For AVX-512, which Valgrind cannot run: calls are single-stepped, and must run the same
 * instructions whatever the secrets.
 */
#define _GNU_SOURCE
#include <signal.h>

#include "kernel_test.h"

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
  /* The least there is, since each step is a signal. */
  secret_batch batch = new_secret_batch(backend, 16, 1, fill, leave_visible);
  path = 0;
  stepping = true;
  raise(SIGTRAP);
  unsigned status = use_secrets(&batch);
  stepping = false;
  require(status == SS_OK && path != 0, "a traced call succeeds");
  return path;
}

void check_steps(const ss_backend *backend) {
  struct sigaction action = {.sa_sigaction = on_step, .sa_flags = SA_SIGINFO};
  require(sigaction(SIGTRAP, &action, NULL) == 0, "steps can be caught");
  require(trace(backend, RANDOM_BYTES) == trace(backend, 0), "all secrets take the same path");
}
#else
void check_steps(const ss_backend *backend) {
  (void)backend;
  require(false, "this processor can be single-stepped");
}
#endif
