/* What the benchmarks need of Linux or of the Cortex-M3. They print a line for each finding. */
#ifndef SECSTREAM_MACHINE_H
#define SECSTREAM_MACHINE_H

#include "secstream.h"

/* Opens the file "input" of the working directory, and the port. */
bool machine_start(secstream_crypto *crypto);

/* The input's next byte, or -1. */
int machine_next_byte(void *unused);

/* Nanoseconds on Linux, and instructions on the M3. */
uint64_t machine_now(void);

void machine_report(const char *name, uint64_t value);
void machine_report_sent(const uint8_t *bytes, size_t length);

/* The most stack in use since it was last forgotten; zero where that is not measured. */
size_t machine_stack_bytes(void);
void machine_forget_stack(void);

#endif
