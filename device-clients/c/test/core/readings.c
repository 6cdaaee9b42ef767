#include "fixture.h"

static void the_worked_envelope_comes_out_but_for_paillier_and_the_tag(fixture *f) {
  message golden = read_golden("envelope.hex");
  secstream_bytes expected = ss_wire_bytes(bytes_of(&golden), 2);
  f->boot = ss_wire_bytes(expected, 4).data;
  fixture_open(f);
  for (int i = 0; i <= 300; i++) {
    EXPECT(OK, fixture_encrypt(f));
  }
  CHECK(f->envelope.length == golden.length);
  secstream_bytes paillier = {0};
  CHECK(ss_wire_each(&expected, 7, &paillier) && ss_wire_each(&expected, 7, &paillier));
  memcpy(f->out + (paillier.data - golden.data), paillier.data, paillier.length);
  CHECK(memcmp(f->out, golden.data, golden.length - SECSTREAM_TAG_BYTES) == 0);
}

static void refuses(fixture *f, secstream_status status, size_t place, secstream_value value,
                    const char *fault) {
  secstream_value kept = f->reading[place];
  f->reading[place] = value;
  expect(status, fixture_encrypt(f), fault, (int)place);
  CHECK(ss_equal(secstream_fault(f->device), ss_string(fault)));
  CHECK(untouched(f->out, sizeof f->out) && f->envelope.length == 0);
  f->reading[place] = kept;
}

static void a_bad_reading_is_named_writes_nothing_and_takes_no_sequence_number(fixture *f) {
  fixture_open(f);
  refuses(f, SECSTREAM_OUT_OF_RANGE, 1, secstream_integer("kw", INT64_MIN), "kw");
  refuses(f, SECSTREAM_OUT_OF_RANGE, 1, secstream_decimal("kw", 1, INT32_MIN), "kw");
  refuses(f, SECSTREAM_OUT_OF_RANGE, 1, secstream_decimal_text("kw", "1e99999999999999999"), "kw");
  refuses(f, SECSTREAM_OUT_OF_RANGE, 2, secstream_text("room", "garage?"), "room");
  refuses(f, SECSTREAM_OUT_OF_RANGE, 3, secstream_time("ts", INT64_MAX), "ts");
  const char *no_numbers[] = {"", "-", ".", "1e", "1.2.3", " 1", "+-1", "NaN", "0x10"};
  for (size_t i = 0; i < sizeof no_numbers / sizeof *no_numbers; i++) {
    refuses(f, SECSTREAM_WRONG_TYPE, 1, secstream_decimal_text("kw", no_numbers[i]), "kw");
  }
  const char *no_utf8[] = {"\x80", "\xc0\xaf", "\xe2\x82", "\xed\xa0\x80", "\xf4\x90\x80\x80"};
  for (size_t i = 0; i < sizeof no_utf8 / sizeof *no_utf8; i++) {
    refuses(f, SECSTREAM_OUT_OF_RANGE, 0, secstream_text("meter", no_utf8[i]), "meter");
  }
  refuses(f, SECSTREAM_WRONG_TYPE, 1, secstream_text("kw", "1"), "kw");
  refuses(f, SECSTREAM_WRONG_TYPE, 3, secstream_integer("ts", 1), "ts");
  refuses(f, SECSTREAM_UNKNOWN_FIELD, 1, secstream_integer("kwh", 1), "kwh");
  refuses(f, SECSTREAM_INVALID_ARGUMENT, 2, secstream_integer("kw", 1), "kw");
  refuses(f, SECSTREAM_MISSING_VALUE, 3, secstream_null("ts"), "ts");
  refuses(f, SECSTREAM_MISSING_VALUE, 0, secstream_boolean("outage", true), "meter");
  refuses(f, SECSTREAM_WRONG_DEVICE, 0, secstream_text("meter", "home-8"), "meter");
  EXPECT(UNKNOWN_STREAM, secstream_encrypt(f->device, "other", f->reading, VALUES, &f->envelope));
  EXPECT(OK, secstream_encrypt(f->device, NULL, f->reading, VALUES, &f->envelope));
  CHECK(ss_wire_value(last_reading(f), 5) == 0 && secstream_fault(f->device).length == 0);
}

static void a_short_output_is_left_as_it_is(fixture *f) {
  fixture_open(f);
  size_t needed = secstream_identity_of(f->device).max_envelope_bytes;
  f->envelope.capacity = needed - 1;
  EXPECT(SHORT_OUTPUT, fixture_encrypt(f));
  CHECK(untouched(f->out, sizeof f->out));
  f->envelope.capacity = needed;
  EXPECT(OK, fixture_encrypt(f));
  CHECK(untouched(f->out + needed, sizeof f->out - needed));
  CHECK(ss_wire_value(last_reading(f), 5) == 0);
}

static void a_platform_that_fails_leaves_zeros_and_its_nonces_are_not_used_again(fixture *f) {
  fixture_open(f);
  f->starved = true;
  EXPECT(NO_ENTROPY, fixture_encrypt(f));
  f->starved = false;
  EXPECT(OK, fixture_encrypt(f));
  f->broken_hmac = true;
  EXPECT(PLATFORM_FAILED, fixture_encrypt(f));
  CHECK(f->out[0] == 0 && memcmp(f->out, f->out + 1, f->envelope.length) == 0);
  f->broken_hmac = false;
  EXPECT(OK, fixture_encrypt(f));
  CHECK(ss_wire_value(last_reading(f), 5) == 3);
}

static void rounds_to(fixture *f, secstream_value value, int64_t thousandths) {
  f->reading[1] = value;
  EXPECT(OK, fixture_encrypt(f));
  message packed = last_column(f, KW_COLUMN);
  CHECK((int64_t)ss_read_big_endian(packed.data + packed.length - 8, 8) ==
        1 + thousandths * (INT64_C(1) << 34));
}

static void numbers_are_rounded_half_away_from_zero(fixture *f) {
  f->bundle = with_contract_number(f, SS_CONTRACT_PLAINTEXT, 1);
  fixture_open(f);
  rounds_to(f, secstream_decimal("kw", -10005, 4), -1001);
  rounds_to(f, secstream_decimal("kw", 1, -1), 10000);
  rounds_to(f, secstream_decimal("kw", INT64_MAX, INT32_MAX), 0);
  rounds_to(f, secstream_decimal_text("kw", "1.000499999999999999999999999999999999999"), 1000);
  rounds_to(f, secstream_decimal_text("kw", "+.0005"), 1);
  rounds_to(f, secstream_decimal_text("kw", "-5E-5"), 0);
  rounds_to(f, secstream_decimal_text("kw", "0e99999999999999999999999"), 0);
}

static void a_transport_can_learn_the_stream_and_its_fields(fixture *f) {
  fixture_open(f);
  EXPECT(OK, fixture_encrypt(f));
  secstream_stream stream;
  secstream_field field;
  EXPECT(OK, secstream_stream_at(f->device, 0, &stream));
  CHECK(ss_equal(stream.topic, f->envelope.topic) && stream.partition == f->envelope.partition);
  CHECK(ss_equal(stream.time_field, ss_string("ts")));
  CHECK(ss_equal(secstream_identity_of(f->device).name, ss_string("home-7")));
  EXPECT(OK, secstream_field_at(f->device, 0, 0, &field));
  CHECK(ss_equal(field.name, stream.device_field) && field.kind == SECSTREAM_TEXT);
  EXPECT(UNKNOWN_FIELD, secstream_field_at(f->device, 0, stream.fields, &field));
  EXPECT(UNKNOWN_STREAM, secstream_stream_at(f->device, 1, &stream));
}

rule *const reading_rules[] = {the_worked_envelope_comes_out_but_for_paillier_and_the_tag,
                               a_bad_reading_is_named_writes_nothing_and_takes_no_sequence_number,
                               a_short_output_is_left_as_it_is,
                               a_platform_that_fails_leaves_zeros_and_its_nonces_are_not_used_again,
                               numbers_are_rounded_half_away_from_zero,
                               a_transport_can_learn_the_stream_and_its_fields,
                               NULL};
