/*
 * Measures one column. The input describes it as the vectors do, and then has the lines "fresh
 * PLAINTEXT" and "precomputed PLAINTEXT". Under the scheme 0, FF1 encrypts from min to max.
 */
#include "case_file.h"
#include "machine.h"
#include "schemes/schemes.h"
#include "secstream.h"

static _Alignas(max_align_t) uint8_t memory[44 * 1024];
static size_t memory_used;
static secstream_crypto crypto;
static case_file file = {.next_byte = machine_next_byte};
static const ss_scheme *scheme;
static ss_cipher cipher = {.crypto = &crypto};
static void *item;
static uint8_t *out;

static int64_t integer_of(secstream_bytes bytes) {
  uint64_t number = 0;
  for (size_t i = sizeof number; i > 0; i--) {
    number = number << 8 | ss_signed_byte(bytes, i - 1);
  }
  return (int64_t)number;
}

static secstream_status encrypt_ff1(const ss_plain *plain, size_t *length) {
  int64_t number = integer_of(plain->bytes);
  *length = sizeof number;
  secstream_status status = SECSTREAM_LEFT_OUT;
#ifndef SS_WITHOUT_FF1
  status = secstream_ff1_encrypt_integer(&crypto, file.column.key, SS_LABEL(""),
                                         integer_of(file.column.min), integer_of(file.column.max),
                                         &number);
#endif
  ss_write_big_endian(out, sizeof number, (uint64_t)number);
  return status;
}

static void *carve(size_t bytes) {
  size_t start = memory_used;
  memory_used += (bytes + 15) / 16 * 16;
  return memory_used <= sizeof memory ? memory + start : NULL;
}

static secstream_status begin(void) {
  ss_sizes sizes = {.ciphertext = sizeof(int64_t)};
  scheme = ss_scheme_of(file.column.scheme);
  if (scheme == NULL && file.column.scheme != 0) {
    return SECSTREAM_LEFT_OUT;
  }
  secstream_status status = scheme == NULL ? SECSTREAM_OK : scheme->measure(&file.column, &sizes);
  cipher.state = carve(sizes.state);
  cipher.scratch = carve(sizes.scratch);
  item = carve(sizes.pool_item);
  out = carve(sizes.ciphertext);
  if (status != SECSTREAM_OK || out == NULL) {
    return status != SECSTREAM_OK ? status : SECSTREAM_SHORT_MEMORY;
  }
  uint64_t began = machine_now();
  status = scheme == NULL ? SECSTREAM_OK : scheme->start(&cipher, &file.column);
  machine_report("start", machine_now() - began);
  return status;
}

static secstream_status precompute(void) {
  secstream_status status = SECSTREAM_OK;
  uint64_t began = machine_now();
  uint64_t last = began;
  uint64_t longest = 0;
  for (bool whole = false; status == SECSTREAM_OK && !whole;) {
    status = scheme->precompute(&cipher, item, &whole);
    uint64_t now = machine_now();
    longest = now - last > longest ? now - last : longest;
    last = now;
  }
  machine_report("precomputation", last - began);
  machine_report("slice", longest);
  return status;
}

static secstream_status encrypt(const char *way, uint64_t sequence) {
  static uint8_t room[CASE_VALUE_BYTES];
  ss_plain plain = case_value(&file, room);
  bool precomputed = strcmp(way, "precomputed") == 0;
  secstream_status status = precomputed ? precompute() : SECSTREAM_OK;
  if (status != SECSTREAM_OK) {
    return status;
  }
  size_t length = 0;
  uint64_t began = machine_now();
  status = scheme == NULL ? encrypt_ff1(&plain, &length)
                          : scheme->encrypt(&cipher, &plain, sequence, precomputed ? item : NULL,
                                            out, &length);
  machine_report(way, machine_now() - began);
  machine_report_sent(out, length);
  return status;
}

int main(void) {
  char word[CASE_WORD_BYTES];
  if (!machine_start(&crypto) || !case_next(&file, word)) {
    return 1;
  }
  machine_forget_stack();
  secstream_status status = begin();
  for (uint64_t sequence = 0; status == SECSTREAM_OK && case_next(&file, word); sequence++) {
    status = encrypt(word, sequence);
  }
  machine_report("ram", memory_used + machine_stack_bytes());
  machine_report("status", status);
  return status != SECSTREAM_OK || file.malformed;
}
