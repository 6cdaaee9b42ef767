#include <stdlib.h>

#include "fixture.h"
#include "reseal.h"

/* Neither opening nor switching may touch the arena. */
static secstream_status refusal_of(fixture *f, secstream_bytes bundle) {
  secstream_device *other = NULL;
  size_t needed = 0;
  memcpy(f->snapshot, f->arena, ARENA_BYTES);
  secstream_status status = secstream_switch(f->device, bundle);
  CHECK(secstream_measure(&f->config, bundle, &needed) == status);
  CHECK(secstream_open(&f->config, bundle, f->arena, ARENA_BYTES, &other) == status);
  CHECK(other == NULL && needed == 0 && memcmp(f->snapshot, f->arena, ARENA_BYTES) == 0);
  return status;
}

static void a_bundle_that_is_cut_off_anywhere_is_refused(fixture *f) {
  fixture_open(f);
  for (size_t length = 0; length < f->bundle.length; length++) {
    /* Unless the byte that would start a checksum happens to be there. */
    bool looks_whole = length > 5 && f->bundle.data[length - 5] == 0x7d;
    CHECK(refusal_of(f, (secstream_bytes){f->bundle.data, length}) ==
          (looks_whole ? SECSTREAM_BUNDLE_ALTERED : SECSTREAM_BUNDLE_CUT_OFF));
  }
}

static void a_bundle_with_any_byte_changed_is_refused(fixture *f) {
  fixture_open(f);
  for (size_t i = 2; i < f->bundle.length; i++) {
    message changed = f->bundle;
    changed.data[i] ^= (uint8_t)(1 << i % 8);
    CHECK(refusal_of(f, bytes_of(&changed)) ==
          (i == changed.length - 5 ? SECSTREAM_BUNDLE_CUT_OFF : SECSTREAM_BUNDLE_ALTERED));
  }
}

static void a_contract_must_match_its_id_whatever_the_checksum(fixture *f) {
  fixture_open(f);
  message changed = f->bundle;
  changed.data[ss_wire_bytes(contract_in(&changed), SS_CONTRACT_TOPIC).data - changed.data]++;
  reseal_checksum(changed.data, changed.length);
  EXPECT(BUNDLE_ALTERED, refusal_of(f, bytes_of(&changed)));
}

static void a_newer_version_or_an_unknown_part_of_a_contract_is_too_new(fixture *f) {
  fixture_open(f);
  EXPECT(BUNDLE_TOO_NEW, refusal_of(f, ss_string("\x08\x02 and anything")));
  message changed = with_contract_number(f, 99, 1);
  EXPECT(BUNDLE_TOO_NEW, refusal_of(f, bytes_of(&changed)));
  message contract =
      with_bytes(contract_in(&f->bundle), SS_CONTRACT_COLUMNS, ss_string("\x08\x63"));
  changed = with_contract(f, &contract);
  EXPECT(BUNDLE_TOO_NEW, refusal_of(f, bytes_of(&changed)));
}

static void the_bundle_of_a_tier_or_of_another_device_is_refused(fixture *f) {
  fixture_open(f);
  message other = read_golden("public-key-set.hex");
  EXPECT(BUNDLE_OF_ANOTHER, refusal_of(f, bytes_of(&other)));
  other = with_bytes(ss_wire_bytes(bytes_of(&f->bundle), 4), SS_IDENTITY_PSEUDONYM,
                     ss_string("sixteen of bytes"));
  other = with_part(f, 4, &other);
  memcpy(f->snapshot, f->arena, ARENA_BYTES);
  EXPECT(BUNDLE_OF_ANOTHER, secstream_switch(f->device, bytes_of(&other)));
  CHECK(memcmp(f->snapshot, f->arena, ARENA_BYTES) == 0);
}

static void epochs_only_rise_within_a_group(fixture *f) {
  fixture_open(f);
  message older = with_epoch(f, "north", 1);
  message newer = with_epoch(f, "north", 3);
  message moved = with_epoch(f, "south", 1);
  memcpy(f->snapshot, f->arena, ARENA_BYTES);
  EXPECT(BUNDLE_OLDER_EPOCH, secstream_switch(f->device, bytes_of(&older)));
  CHECK(memcmp(f->snapshot, f->arena, ARENA_BYTES) == 0);
  EXPECT(OK, secstream_switch(f->device, bytes_of(&newer)));
  EXPECT(OK, secstream_switch(f->device, bytes_of(&moved)));
  secstream_identity identity = secstream_identity_of(f->device);
  CHECK(identity.epoch == 1 && ss_equal(identity.group, ss_string("south")));
}

static void a_switch_starts_a_boot_and_needs_the_old_bundle_no_more(fixture *f) {
  fixture_open(f);
  EXPECT(OK, fixture_encrypt(f));
  message boot = message_of(ss_wire_bytes(last_reading(f), 4));
  message newer = with_epoch(f, "north", 3);
  f->starved = true;
  EXPECT(NO_ENTROPY, secstream_switch(f->device, bytes_of(&newer)));
  f->starved = false;
  EXPECT(OK, secstream_switch(f->device, bytes_of(&newer)));
  memset(&f->bundle, 0, sizeof f->bundle);
  EXPECT(OK, fixture_encrypt(f));
  uint64_t key_set = 0;
  EXPECT(OK, secstream_envelope_key_set((secstream_bytes){f->out, f->envelope.length}, &key_set));
  CHECK(key_set == 1003 && secstream_identity_of(f->device).key_set == 1003);
  CHECK(ss_wire_value(last_reading(f), 5) == 0);
  CHECK(!ss_equal(ss_wire_bytes(last_reading(f), 4), bytes_of(&boot)));
  EXPECT(INVALID_ARGUMENT, secstream_envelope_key_set((secstream_bytes){f->out, 40}, &key_set));
}

static void the_measured_arena_is_enough_at_any_alignment_and_no_less_is(fixture *f) {
  f->config.pool_bytes = f->config.cache_bytes = f->config.speculation_bytes = 777;
  f->config.hold_bytes = 33;
  size_t needed = 0;
  secstream_bytes bundle = bytes_of(&f->bundle);
  EXPECT(OK, secstream_measure(&f->config, bundle, &needed));
  EXPECT(SHORT_MEMORY, secstream_open(&f->config, bundle, f->arena, needed - 1, &f->device));
  CHECK(untouched(f->arena, ARENA_BYTES));
  message larger = with_contract_number(f, SS_CONTRACT_PACK, 2);
  for (size_t offset = 0; offset < 16; offset += 5) {
    uint8_t *arena = malloc(offset + needed);
    EXPECT(OK, secstream_open(&f->config, bundle, arena + offset, needed, &f->device));
    EXPECT(OK, fixture_encrypt(f));
    secstream_close(f->device);
    free(arena);
  }
  f->config = (secstream_config){.crypto = &f->crypto};
  EXPECT(OK, secstream_measure(&f->config, bundle, &needed));
  EXPECT(OK, secstream_open(&f->config, bundle, f->arena, needed, &f->device));
  EXPECT(SHORT_MEMORY, secstream_switch(f->device, bytes_of(&larger)));
  f->config.pool_bytes = SIZE_MAX;
  EXPECT(SHORT_MEMORY, secstream_open(&f->config, bundle, f->arena, ARENA_BYTES, &f->device));
}

static void closing_leaves_nothing_in_the_arena(fixture *f) {
  fixture_open(f);
  EXPECT(OK, fixture_encrypt(f));
  secstream_close(f->device);
  for (size_t i = 0; i < ARENA_BYTES; i++) {
    CHECK(f->arena[i] == 0 || f->arena[i] == UNTOUCHED);
  }
}

rule *const bundle_rules[] = {a_bundle_that_is_cut_off_anywhere_is_refused,
                              a_bundle_with_any_byte_changed_is_refused,
                              a_contract_must_match_its_id_whatever_the_checksum,
                              a_newer_version_or_an_unknown_part_of_a_contract_is_too_new,
                              the_bundle_of_a_tier_or_of_another_device_is_refused,
                              epochs_only_rise_within_a_group,
                              a_switch_starts_a_boot_and_needs_the_old_bundle_no_more,
                              the_measured_arena_is_enough_at_any_alignment_and_no_less_is,
                              closing_leaves_nothing_in_the_arena,
                              NULL};
