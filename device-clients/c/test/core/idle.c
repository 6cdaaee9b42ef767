#include "fixture.h"
#include "shelf.h"

static secstream_stream stream_of(const fixture *f) {
  secstream_stream stream = {.fields = 0};
  EXPECT(OK, secstream_stream_at(f->device, 0, &stream));
  return stream;
}

static void fill_pools(fixture *f) {
  for (bool more = true; more;) {
    EXPECT(OK, secstream_precompute(f->device, &more));
  }
}

static void guess(fixture *f, int64_t kw) {
  f->reading[1] = secstream_integer("kw", kw);
  for (bool more = true; more;) {
    EXPECT(OK, secstream_speculate(f->device, NULL, f->reading, VALUES, &more));
  }
}

static void pooled_randomness_is_used_once(fixture *f) {
  f->config.pool_bytes = 1500;
  fixture_open(f);
  fill_pools(f);
  size_t depth = stream_of(f).pool_depth;
  CHECK(depth >= 2 && depth <= 16 && depth == stream_of(f).pool_capacity);
  static message seen[16];
  f->starved = true;
  for (size_t i = 0; i < depth; i++) {
    EXPECT(OK, fixture_encrypt(f));
    CHECK(stream_of(f).pool_depth == depth - 1 - i);
    seen[i] = last_column(f, KW_COLUMN);
    for (size_t j = 0; j < i; j++) {
      CHECK(!ss_equal(bytes_of(&seen[i]), bytes_of(&seen[j])));
    }
  }
  EXPECT(NO_ENTROPY, fixture_encrypt(f));
  f->starved = false;
  EXPECT(OK, fixture_encrypt(f));
}

static void each_budget_bounds_the_memory_that_it_adds(fixture *f) {
  size_t bare = 0;
  EXPECT(OK, secstream_measure(&f->config, bytes_of(&f->bundle), &bare));
  size_t *budgets[] = {&f->config.pool_bytes, &f->config.cache_bytes, &f->config.speculation_bytes};
  for (size_t i = 0; i < 3; i++) {
    size_t needed = 0;
    for (*budgets[i] = 1; *budgets[i] < 3000; *budgets[i] += 97) {
      EXPECT(OK, secstream_measure(&f->config, bytes_of(&f->bundle), &needed));
      CHECK(needed <= bare + *budgets[i]);
    }
    CHECK(needed > bare + 2000);
    *budgets[i] = 0;
  }
}

static void a_cached_column_is_the_same_and_needs_no_cipher(fixture *f) {
  f->config.cache_bytes = 512;
  fixture_open(f);
  EXPECT(OK, fixture_encrypt(f));
  message first = last_column(f, METER_COLUMN);
  size_t calls = f->aes_calls;
  EXPECT(OK, fixture_encrypt(f));
  message second = last_column(f, METER_COLUMN);
  CHECK(calls > 0 && f->aes_calls == calls && ss_equal(bytes_of(&first), bytes_of(&second)));
}

static void a_full_shelf_drops_what_was_longest_unused(fixture *f) {
  (void)f;
  uint64_t memory[3][4] = {{0}};
  ss_shelf shelf = {.entries = (uint8_t *)memory, .entry_bytes = sizeof *memory, .capacity = 3};
  ss_shelf_claim(&shelf, ss_string("a"))->length = 1;
  ss_shelf_claim(&shelf, ss_string("b"))->length = 1;
  ss_shelf_claim(&shelf, ss_string("c"))->length = 1;
  CHECK(ss_shelf_find(&shelf, ss_string("a")) != NULL);
  ss_shelf_claim(&shelf, ss_string("d"))->length = 1;
  CHECK(ss_shelf_find(&shelf, ss_string("b")) == NULL);
  CHECK(ss_shelf_find(&shelf, ss_string("a")) != NULL);
  CHECK(ss_shelf_find(&shelf, ss_string("c")) != NULL);
}

static void a_guess_serves_one_reading_of_just_that_value(fixture *f) {
  f->config.speculation_bytes = 1500;
  fixture_open(f);
  guess(f, 1);
  guess(f, 2);
  f->starved = true;
  for (int64_t kw = 1; kw <= 3; kw++) {
    f->reading[1] = secstream_integer("kw", kw);
    CHECK(fixture_encrypt(f) == (kw < 3 ? SECSTREAM_OK : SECSTREAM_NO_ENTROPY));
    EXPECT(NO_ENTROPY, fixture_encrypt(f));
  }
}

static void a_new_boot_keeps_nothing_that_the_original_may_send(fixture *f) {
  f->config.pool_bytes = f->config.speculation_bytes = f->config.hold_bytes = 1500;
  fixture_open(f);
  EXPECT(OK, fixture_encrypt(f));
  message boot = message_of(ss_wire_bytes(last_reading(f), 4));
  guess(f, 1);
  fill_pools(f);
  EXPECT(OK, secstream_hold(f->device, NULL, f->reading, VALUES - 1, 0));
  EXPECT(OK, secstream_new_boot(f->device));
  CHECK(stream_of(f).pool_depth == 0 && secstream_held(f->device) == 0);
  f->starved = true;
  EXPECT(NO_ENTROPY, fixture_encrypt(f));
  f->starved = false;
  EXPECT(OK, fixture_encrypt(f));
  CHECK(!ss_equal(ss_wire_bytes(last_reading(f), 4), bytes_of(&boot)));
}

rule *const idle_rules[] = {pooled_randomness_is_used_once,
                            each_budget_bounds_the_memory_that_it_adds,
                            a_cached_column_is_the_same_and_needs_no_cipher,
                            a_full_shelf_drops_what_was_longest_unused,
                            a_guess_serves_one_reading_of_just_that_value,
                            a_new_boot_keeps_nothing_that_the_original_may_send,
                            NULL};
