#include "board.h"

#include <string.h>

#include "layout.h"

/* The operations of Arm's semihosting. */
enum { OPEN = 0x01, WRITE_TEXT = 0x04, READ = 0x06, EXIT_WITH_STATUS = 0x20 };
enum { READ_BINARY = 1, APPLICATION_EXIT = 0x20026 };

typedef struct {
  volatile uint32_t control, value, reload;
} down_counter;

#define TIMER ((down_counter *)0x40000000)

static const uint32_t UNUSED_STACK = 0xA5C3E187;

static int call_host(int operation, const void *argument) {
  register int r0 __asm__("r0") = operation;
  register const void *r1 __asm__("r1") = argument;
  __asm__ volatile("bkpt 0xAB" : "+r"(r0) : "r"(r1) : "memory");
  return r0;
}

_Noreturn void board_exit(int status) {
  for (;;) {
    call_host(EXIT_WITH_STATUS, (uintptr_t[]){APPLICATION_EXIT, (uintptr_t)status});
  }
}

void board_print(const char *text) { call_host(WRITE_TEXT, text); }

void board_print_number(uint64_t number) {
  char text[21] = {0};
  char *start = text + sizeof text - 1;
  do {
    *--start = (char)('0' + number % 10);
    number /= 10;
  } while (number != 0);
  board_print(start);
}

void board_print_hex(const uint8_t *bytes, size_t length) {
  const char *digits = "0123456789abcdef";
  for (size_t i = 0; i < length; i++) {
    board_print((char[]){digits[bytes[i] >> 4], digits[bytes[i] & 15], 0});
  }
}

int board_open(const char *path) {
  return call_host(OPEN, (uintptr_t[]){(uintptr_t)path, READ_BINARY, strlen(path)});
}

size_t board_read(int file, void *out, size_t capacity) {
  uintptr_t request[] = {(uintptr_t)file, (uintptr_t)out, capacity};
  size_t missing = (size_t)call_host(READ, request);
  return missing > capacity ? 0 : capacity - missing;
}

uint64_t board_ticks(void) {
  static uint64_t ticks;
  if (TIMER->control == 0) {
    TIMER->reload = UINT32_MAX;
    TIMER->value = UINT32_MAX;
    TIMER->control = 1;
  }
  ticks += (uint32_t)(~TIMER->value - (uint32_t)ticks);
  return ticks;
}

void board_forget_stack(void) {
  uint32_t *in_use;
  __asm__ volatile("mov %0, sp" : "=r"(in_use));
  for (volatile uint32_t *word = board_stack_bottom; word < in_use; word++) {
    *word = UNUSED_STACK;
  }
}

size_t board_stack_bytes(void) {
  const uint32_t *word = board_stack_bottom;
  while (*word == UNUSED_STACK) {
    word++;
  }
  return bytes_between(word, board_stack_top);
}

size_t board_static_bytes(void) { return bytes_between(board_data_start, board_bss_end); }

size_t board_flash_bytes(void) {
  return (uintptr_t)board_data_image + bytes_between(board_data_start, board_data_end);
}
