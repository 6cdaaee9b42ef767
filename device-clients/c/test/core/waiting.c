/* Readings that wait: for the clock, or in an open envelope. */
#include "fixture.h"

static secstream_status hold(fixture *f, int64_t stamp) {
  return secstream_hold(f->device, NULL, f->reading, VALUES - 1, stamp);
}

static void a_held_reading_gives_the_bytes_that_it_would_have_given_at_once(fixture *f) {
  static const uint8_t boot[SS_ID_BYTES] = {7};
  f->bundle = with_contract_number(f, SS_CONTRACT_PLAINTEXT, 1);
  f->config.hold_bytes = 200;
  f->boot = boot;
  fixture_open(f);
  EXPECT(OK, fixture_encrypt(f));
  message at_once = message_of((secstream_bytes){f->out, f->envelope.length});

  EXPECT(EMPTY, secstream_release(f->device, &f->envelope));
  EXPECT(OK, hold(f, 1000));
  EXPECT(NO_CLOCK, secstream_release(f->device, &f->envelope));
  f->boot = boot;
  EXPECT(OK, secstream_switch(f->device, bytes_of(&f->bundle)));
  EXPECT(OK, secstream_set_clock(f->device, 61000, WORKED_MILLIS + 60000));
  EXPECT(SHORT_OUTPUT, secstream_release(f->device, &(secstream_envelope){.data = f->out}));
  EXPECT(OK, secstream_release(f->device, &f->envelope));
  CHECK(ss_equal(bytes_of(&at_once), (secstream_bytes){f->out, f->envelope.length}));
  CHECK(secstream_held(f->device) == 0);
}

static void a_full_hold_is_an_error_and_keeps_its_readings_in_order(fixture *f) {
  f->config.hold_bytes = 200;
  fixture_open(f);
  EXPECT(OK, secstream_set_clock(f->device, 0, 0));
  int64_t taken = 0;
  for (int64_t released = 0; released < 20; released++) {
    secstream_status status = SECSTREAM_OK;
    while ((status = hold(f, taken * HOUR_MILLIS)) == SECSTREAM_OK) {
      taken++;
    }
    EXPECT(FULL, status);
    CHECK(taken - released >= 3 && secstream_held(f->device) == (size_t)(taken - released));
    EXPECT(OK, secstream_release(f->device, &f->envelope));
    CHECK(ss_unzigzag(ss_wire_value(last_reading(f), 6)) == released * HOUR_MILLIS);
  }
}

static void a_bad_reading_is_not_held_and_one_that_turns_bad_blocks_no_other(fixture *f) {
  f->config.hold_bytes = 200;
  fixture_open(f);
  EXPECT(INVALID_ARGUMENT, secstream_hold(f->device, NULL, f->reading, VALUES, 0));
  EXPECT(OK, hold(f, INT64_C(1) << 59));
  EXPECT(OK, hold(f, 0));
  f->reading[1] = secstream_integer("kw", INT64_MAX);
  EXPECT(OUT_OF_RANGE, hold(f, 0));
  EXPECT(OK, secstream_set_clock(f->device, 0, WORKED_MILLIS));
  EXPECT(OUT_OF_RANGE, secstream_release(f->device, &f->envelope));
  CHECK(ss_equal(secstream_fault(f->device), ss_string("ts")));
  EXPECT(OK, secstream_release(f->device, &f->envelope));
  EXPECT(EMPTY, secstream_release(f->device, &f->envelope));
}

static void an_open_envelope_is_due_when_its_period_ends_and_bars_a_switch(fixture *f) {
  f->bundle = with_contract_number(f, SS_CONTRACT_AGGREGATE_MILLIS, 1000);
  fixture_open(f);
  for (int i = 0; i < 3; i++) {
    EXPECT(OK, fixture_encrypt(f));
    CHECK(f->envelope.length == 0);
  }
  CHECK(secstream_identity_of(f->device).open_envelopes == 1);
  EXPECT(NOT_FLUSHED, secstream_switch(f->device, bytes_of(&f->bundle)));
  EXPECT(OK, secstream_flush(f->device, WORKED_MILLIS + 499, &f->envelope));
  CHECK(f->envelope.length == 0);
  EXPECT(OK, secstream_flush(f->device, WORKED_MILLIS + 500, &f->envelope));
  CHECK(f->envelope.readings == 3 && ss_wire_value(last_reading(f), 8) == 2);
  EXPECT(OK, secstream_flush(f->device, SECSTREAM_FLUSH_ALL, &f->envelope));
  CHECK(f->envelope.length == 0);
  EXPECT(OK, secstream_switch(f->device, bytes_of(&f->bundle)));
}

static void an_open_envelope_outlasts_a_failure_without_the_failed_reading(fixture *f) {
  f->bundle = with_contract_number(f, SS_CONTRACT_PACK, 2);
  fixture_open(f);
  EXPECT(OK, fixture_encrypt(f));
  f->starved = true;
  EXPECT(NO_ENTROPY, fixture_encrypt(f));
  f->reading[3].number++;
  EXPECT(NO_ENTROPY, fixture_encrypt(f));
  f->starved = false;
  f->reading[3].number--;
  EXPECT(SHORT_OUTPUT,
         secstream_flush(f->device, SECSTREAM_FLUSH_ALL, &(secstream_envelope){.data = f->out}));
  EXPECT(OK, fixture_encrypt(f));
  CHECK(f->envelope.readings == 2);
}

rule *const waiting_rules[] = {a_held_reading_gives_the_bytes_that_it_would_have_given_at_once,
                               a_full_hold_is_an_error_and_keeps_its_readings_in_order,
                               a_bad_reading_is_not_held_and_one_that_turns_bad_blocks_no_other,
                               an_open_envelope_is_due_when_its_period_ends_and_bars_a_switch,
                               an_open_envelope_outlasts_a_failure_without_the_failed_reading,
                               NULL};
