#include "flash.h"

#include <string.h>

enum { LENGTH = 60 };

static const flash_kind KIND = {4, 256, 4, false};

typedef struct {
  flash chip;
  secstream_outbox outbox;
  secstream_outbox_entry entry;
  uint8_t bytes[LENGTH];
} bench;

static secstream_status reopen(bench *b) {
  secstream_storage storage = flash_storage(&b->chip);
  return secstream_outbox_open(&b->outbox, &storage);
}

static void set_up(bench *b) {
  memset(b, 0, sizeof *b);
  flash_make(&b->chip, KIND, 1);
  REQUIRE(reopen(b) == SECSTREAM_OK && b->outbox.count == 0);
}

static secstream_status add(bench *b, uint64_t key_set) {
  uint8_t envelope[LENGTH];
  memset(envelope, (int)key_set, sizeof envelope);
  secstream_route route = {.topic = "t", .topic_length = 1, .key_set = key_set};
  return secstream_outbox_add(&b->outbox, &route, (secstream_bytes){envelope, sizeof envelope});
}

static secstream_status next(bench *b, uint64_t after) {
  return secstream_outbox_next(&b->outbox, after, &b->entry, b->bytes, sizeof b->bytes);
}

static secstream_status remove_oldest(bench *b) {
  REQUIRE(next(b, 0) == SECSTREAM_OK);
  return secstream_outbox_remove(&b->outbox, b->entry.id);
}

static void a_full_outbox_refuses_and_drops_nothing(bench *b) {
  for (uint64_t i = 1; i <= 6; i++) {
    REQUIRE(add(b, i) == SECSTREAM_OK);
  }
  flash before = b->chip;
  REQUIRE(add(b, 7) == SECSTREAM_FULL);
  REQUIRE(memcmp(before.bytes, b->chip.bytes, FLASH_BYTES) == 0);
  REQUIRE(remove_oldest(b) == SECSTREAM_OK && b->bytes[0] == 1);
  REQUIRE(remove_oldest(b) == SECSTREAM_OK && b->bytes[0] == 2);
  REQUIRE(add(b, 7) == SECSTREAM_OK && b->outbox.count == 5);
}

static void the_room_that_is_promised_is_the_room_that_there_is(bench *b) {
  for (size_t held = 0; held <= 6; held++) {
    REQUIRE(secstream_outbox_room(&b->outbox, 6 - held, 1, LENGTH) == SECSTREAM_OK);
    REQUIRE(secstream_outbox_room(&b->outbox, 7 - held, 1, LENGTH) == SECSTREAM_FULL);
    REQUIRE(add(b, 1) == (held < 6 ? SECSTREAM_OK : SECSTREAM_FULL));
  }
}

static void what_no_block_holds_is_out_of_range(bench *b) {
  REQUIRE(secstream_outbox_room(&b->outbox, 1, 1, 187) == SECSTREAM_OK);
  REQUIRE(secstream_outbox_room(&b->outbox, 1, 1, 188) == SECSTREAM_OUT_OF_RANGE);
  REQUIRE(secstream_outbox_room(&b->outbox, 1, 1, SIZE_MAX) == SECSTREAM_OUT_OF_RANGE);
}

static void an_envelope_stays_until_it_is_removed_once(bench *b) {
  REQUIRE(next(b, 0) == SECSTREAM_EMPTY);
  REQUIRE(add(b, 1) == SECSTREAM_OK && add(b, 2) == SECSTREAM_OK);
  REQUIRE(secstream_outbox_next(&b->outbox, 0, &b->entry, NULL, 0) == SECSTREAM_SHORT_OUTPUT);
  REQUIRE(b->entry.length == LENGTH);
  REQUIRE(next(b, 0) == SECSTREAM_OK && next(b, b->entry.id) == SECSTREAM_OK && b->bytes[0] == 2);
  uint64_t second = b->entry.id;
  REQUIRE(secstream_outbox_remove(&b->outbox, second + 4) == SECSTREAM_EMPTY);
  REQUIRE(secstream_outbox_remove(&b->outbox, second) == SECSTREAM_OK);
  REQUIRE(secstream_outbox_remove(&b->outbox, second) == SECSTREAM_EMPTY);
  REQUIRE(next(b, second) == SECSTREAM_EMPTY);
  REQUIRE(next(b, 0) == SECSTREAM_OK && b->bytes[0] == 1 && b->outbox.count == 1);
}

static void key_sets_are_listed_while_they_are_held(bench *b) {
  uint64_t held[2];
  size_t count = 0;
  REQUIRE(add(b, 9) == SECSTREAM_OK && add(b, 4) == SECSTREAM_OK && add(b, 4) == SECSTREAM_OK);
  REQUIRE(secstream_outbox_key_sets(&b->outbox, held, 2, &count) == SECSTREAM_OK);
  REQUIRE(count == 2 && held[0] == 9 && held[1] == 4);
  REQUIRE(secstream_outbox_key_sets(&b->outbox, held, 1, &count) == SECSTREAM_SHORT_OUTPUT);
  REQUIRE(remove_oldest(b) == SECSTREAM_OK);
  REQUIRE(secstream_outbox_key_sets(&b->outbox, held, 2, &count) == SECSTREAM_OK);
  REQUIRE(count == 1 && held[0] == 4);
}

static void other_sizes_are_refused(bench *b) {
  REQUIRE(add(b, 1) == SECSTREAM_OK);
  b->chip.kind.blocks = 3;
  REQUIRE(reopen(b) == SECSTREAM_REFUSED);
  b->chip.kind.blocks = 1;
  REQUIRE(reopen(b) == SECSTREAM_INVALID_ARGUMENT);
  b->chip.kind = KIND;
  REQUIRE(reopen(b) == SECSTREAM_OK && b->outbox.count == 1);
}

static void a_flipped_bit_costs_one_envelope_and_is_counted(bench *b) {
  /* In the second record's header, and in its body. */
  const size_t places[] = {256 + 132 + 10, 256 + 132 + 50};
  for (int trial = 0; trial < 4; trial++) {
    set_up(b);
    REQUIRE(add(b, 1) == SECSTREAM_OK && add(b, 2) == SECSTREAM_OK && add(b, 3) == SECSTREAM_OK);
    b->chip.bytes[places[trial % 2]] ^= 1;
    REQUIRE(trial < 2 || reopen(b) == SECSTREAM_OK);
    REQUIRE(remove_oldest(b) == SECSTREAM_OK && b->bytes[0] == 1);
    REQUIRE(remove_oldest(b) == SECSTREAM_OK && b->bytes[0] == 3);
    REQUIRE(b->outbox.count == 0 && b->outbox.damaged == 1);
  }
}

static void a_spoilt_block_header_costs_nothing(bench *b) {
  REQUIRE(add(b, 1) == SECSTREAM_OK);
  b->chip.bytes[256] ^= 1;
  REQUIRE(reopen(b) == SECSTREAM_OK && b->outbox.count == 1);
}

static void the_format_is_pinned(bench *b) {
  REQUIRE(add(b, 1) == SECSTREAM_OK);
  uint32_t digest = 0;
  for (size_t i = 256; i < 512; i++) {
    digest = digest * 31 + b->chip.bytes[i];
  }
  REQUIRE(digest == 3448723448U);
}

int main(void) {
  void (*const rules[])(bench *) = {a_full_outbox_refuses_and_drops_nothing,
                                    the_room_that_is_promised_is_the_room_that_there_is,
                                    what_no_block_holds_is_out_of_range,
                                    an_envelope_stays_until_it_is_removed_once,
                                    key_sets_are_listed_while_they_are_held,
                                    other_sizes_are_refused,
                                    a_flipped_bit_costs_one_envelope_and_is_counted,
                                    a_spoilt_block_header_costs_nothing,
                                    the_format_is_pinned};
  for (size_t i = 0; i < sizeof rules / sizeof *rules; i++) {
    bench b;
    set_up(&b);
    rules[i](&b);
  }
  return 0;
}
