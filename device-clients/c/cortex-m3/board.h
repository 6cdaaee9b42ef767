/* What firmware gets from QEMU's mps2-an385. Text, files and exit go by semihosting. */
#ifndef SECSTREAM_BOARD_H
#define SECSTREAM_BOARD_H

#include <stddef.h>
#include <stdint.h>

/* The start-up code calls this, and ends QEMU with its result. */
int main(void);

_Noreturn void board_exit(int status);

void board_print(const char *text);
void board_print_number(uint64_t number);
void board_print_hex(const uint8_t *bytes, size_t length);

/* Opens a file of the host to read, or returns -1. */
int board_open(const char *path);

/* Returns how many bytes it read: none at the end. */
size_t board_read(int file, void *out, size_t capacity);

/* Ticks of a 25 MHz timer since reset. Call it at least every 171 seconds, when the timer wraps. */
uint64_t board_ticks(void);

/* The instructions that so many ticks stand for under `run --count`, where each takes 64 ns. */
static inline uint64_t board_instructions(uint64_t ticks) { return (5 * ticks + 4) / 8; }

/* The most stack that was in use since reset, or since board_forget_stack. */
size_t board_stack_bytes(void);
void board_forget_stack(void);

/* All variables, and the flash that the program takes. */
size_t board_static_bytes(void);
size_t board_flash_bytes(void);

#endif
