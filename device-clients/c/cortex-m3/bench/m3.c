#include "board.h"
#include "../../bench/machine.h"
#include "secstream_bearssl.h"

static int input;

/* The board has no generator, so the host writes a seed. */
bool machine_start(secstream_crypto *crypto) {
  static secstream_bearssl port;
  uint8_t seed[SECSTREAM_BEARSSL_SEED_BYTES];
  secstream_bytes entropy = {seed, board_read(board_open("seed"), seed, sizeof seed)};
  secstream_bearssl_crypto(crypto, &port);
  input = board_open("input");
  board_print("flash ");
  board_print_number(board_flash_bytes());
  board_print("\n");
  return input >= 0 && secstream_bearssl_seed(&port, entropy) == SECSTREAM_OK;
}

int machine_next_byte(void *unused) {
  (void)unused;
  uint8_t byte = 0;
  return board_read(input, &byte, 1) == 1 ? byte : -1;
}

uint64_t machine_now(void) { return board_instructions(board_ticks()); }

void machine_report(const char *name, uint64_t value) {
  board_print(name);
  board_print(" ");
  board_print_number(value);
  board_print("\n");
}

void machine_report_sent(const uint8_t *bytes, size_t length) {
  board_print("sent ");
  board_print_hex(bytes, length);
  board_print("\n");
}

size_t machine_stack_bytes(void) { return board_stack_bytes(); }

void machine_forget_stack(void) { board_forget_stack(); }
