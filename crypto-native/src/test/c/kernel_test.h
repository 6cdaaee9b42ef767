/* What Java cannot see of the kernel. main.c names the checks and the back ends. */
#ifndef SECSTREAM_KERNEL_TEST_H
#define SECSTREAM_KERNEL_TEST_H

#include <stdbool.h>
#include <stddef.h>

#include "secstream_kernel.h"

enum { RANDOM_BYTES = -1, OUTPUT_WIDTHS = 8 };

/* Ends the process unless the rule holds. */
void require(bool holds, const char *rule);

/*
 * A buffer that borders on a forbidden page, at its end or else at its start, so that one stray
 * byte ends the process even in assembly code. It is filled with one byte or with RANDOM_BYTES.
 */
extern bool guard_after;
uint8_t *guarded(size_t size, int fill);
void *aligned(size_t size);

ss_ring *new_ring(const ss_backend *backend, const uint8_t *root, size_t width, uint32_t digits);

/* The inputs and outputs of every call that takes a secret. The secrets have the given fill. */
typedef struct {
  uint32_t count, width, exponent_bytes;
  ss_ring *n, *plain, *p, *q;
  void *table, *plain_table, *workspace;
  uint8_t *exponents, *plaintexts, *masks, *ciphertexts, *weights, *out;
  uint32_t *pairs;
} secret_batch;

/* `hide` sees each secret before the kernel does. */
secret_batch new_secret_batch(const ss_backend *backend, uint32_t width, uint32_t count, int fill,
                              void (*hide)(const void *secret, size_t size));
void leave_visible(const void *secret, size_t size);

/* 0 if all calls succeed. Together they write OUTPUT_WIDTHS * count * width bytes. */
unsigned use_secrets(const secret_batch *batch);

void check_answers(const ss_backend *backend);
void check_starvation(const ss_backend *backend);
void check_secrets(const ss_backend *backend);
void check_steps(const ss_backend *backend);

#endif
