/* Arm's MPS2 with the AN385 image: UART 0, sleep, and memory that stands in for flash. */
#include <string.h>

#include "board.h"
#include "hardware.h"

enum { CORE_HZ = 25000000, WAKE_UP_HZ = 100, BAUD = 115200 };

typedef struct {
  volatile uint32_t data, state, control, interrupts, baud_divisor;
} uart_registers;

enum { STATE_TX_FULL = 1, STATE_RX_FULL = 2 };
enum { CONTROL_TX = 1, CONTROL_RX = 2, CONTROL_RX_INTERRUPT = 8, INTERRUPT_RX = 2 };

typedef struct {
  volatile uint32_t control, reload;
} tick_registers;

enum { TICK_ON_WITH_INTERRUPT = 7, CLEAR_PENDING_TICK = 1 << 25, UART_RX_LINE = 1 };

#define UART ((uart_registers *)0x40004000)
#define SYSTICK ((tick_registers *)0xE000E010)
#define NVIC_ENABLE (*(volatile uint32_t *)0xE000E100)
#define NVIC_CLEAR_PENDING (*(volatile uint32_t *)0xE000E280)
#define INTERRUPT_STATE (*(volatile uint32_t *)0xE000ED04)

/* The board's PSRAM, which QEMU can keep in a file. */
#define FLASH ((uint8_t *)0x21000000)

void chip_start(void) {
  /* A masked interrupt still ends a sleep, and needs no handler. */
  __asm__ volatile("cpsid i");
  SYSTICK->reload = CORE_HZ / WAKE_UP_HZ - 1;
  SYSTICK->control = TICK_ON_WITH_INTERRUPT;
  UART->baud_divisor = CORE_HZ / BAUD;
  UART->control = CONTROL_TX | CONTROL_RX | CONTROL_RX_INTERRUPT;
  NVIC_ENABLE = UART_RX_LINE;
}

uint64_t chip_millis(void) { return board_ticks() / (CORE_HZ / 1000); }

void chip_sleep(void) {
  UART->interrupts = INTERRUPT_RX;
  NVIC_CLEAR_PENDING = UART_RX_LINE;
  INTERRUPT_STATE = CLEAR_PENDING_TICK;
  if (!(UART->state & STATE_RX_FULL)) {
    __asm__ volatile("wfi");
  }
}

void uart_write(const uint8_t *data, size_t length) {
  for (size_t i = 0; i < length; i++) {
    while (UART->state & STATE_TX_FULL) {
    }
    UART->data = data[i];
  }
}

bool uart_read(uint8_t *byte) {
  if (!(UART->state & STATE_RX_FULL)) {
    return false;
  }
  *byte = (uint8_t)UART->data;
  return true;
}

const uint8_t *flash_at(uint32_t offset) { return FLASH + offset; }

void flash_erase(uint32_t block) {
  memset(FLASH + (size_t)block * FLASH_BLOCK_BYTES, 0xFF, FLASH_BLOCK_BYTES);
}

/* As in NOR flash, a write can only clear bits. */
void flash_write(uint32_t offset, const void *data, size_t length) {
  const uint8_t *bytes = data;
  for (size_t i = 0; i < length; i++) {
    FLASH[offset + i] &= bytes[i];
  }
}
