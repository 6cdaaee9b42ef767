/* The places that mps2-an385.ld defines. */
#ifndef SECSTREAM_LAYOUT_H
#define SECSTREAM_LAYOUT_H

#include <stddef.h>
#include <stdint.h>

extern uint32_t board_stack_bottom[], board_stack_top[];
extern uint32_t board_data_start[], board_data_end[], board_data_image[];
extern uint32_t board_bss_start[], board_bss_end[];

static inline size_t bytes_between(const uint32_t *start, const uint32_t *end) {
  return (uintptr_t)end - (uintptr_t)start;
}

#endif
