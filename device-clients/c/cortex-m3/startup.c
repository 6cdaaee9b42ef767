#include <string.h>

#include "board.h"
#include "layout.h"

_Noreturn void board_reset(void) {
  memcpy(board_data_start, board_data_image, bytes_between(board_data_start, board_data_end));
  memset(board_bss_start, 0, bytes_between(board_bss_start, board_bss_end));
  board_forget_stack();
  board_ticks();
  board_exit(main());
}

static _Noreturn void fault(void) {
  board_print("The processor faulted.\n");
  board_exit(70);
}

/* No interrupt is enabled, so the table ends after the faults. */
__attribute__((section(".vectors"), used)) static const struct {
  uint32_t *stack;
  void (*handlers[6])(void);
} VECTORS = {board_stack_top, {board_reset, fault, fault, fault, fault, fault}};
