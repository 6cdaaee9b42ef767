/* The board has megabytes. Only what a small microcontroller has is used. */
MEMORY {
  FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 256K
  RAM (rw) : ORIGIN = 0x20000000, LENGTH = 64K
}

ENTRY(board_reset)

SECTIONS {
  .text : {
    KEEP(*(.vectors))
    *(.text .text.* .rodata .rodata.*)
    . = ALIGN(8);
  } > FLASH

  .ARM.exidx : { *(.ARM.exidx*) } > FLASH

  /* It comes first, so that an overflow leaves the RAM instead of spoiling variables. */
  .stack (NOLOAD) : {
    board_stack_bottom = .;
    . += 8K;
    board_stack_top = .;
  } > RAM

  .data : ALIGN(8) {
    board_data_start = .;
    *(.data .data.*)
    . = ALIGN(8);
    board_data_end = .;
  } > RAM AT > FLASH
  board_data_image = LOADADDR(.data);

  .bss (NOLOAD) : ALIGN(8) {
    board_bss_start = .;
    *(.bss .bss.* COMMON)
    . = ALIGN(8);
    board_bss_end = .;
  } > RAM
}
