#include "fixture.h"

#include <stdio.h>
#include <stdlib.h>

#include "reseal.h"
#include "secstream_openssl.h"

enum { BUNDLE_KEY_SETS = 2, BUNDLE_DEVICE = 4 };

void check(bool holds, const char *condition, const char *file, int line) {
  if (!holds) {
    (void)fprintf(stderr, "%s:%d: not so: %s\n", file, line, condition);
    abort();
  }
}

void expect(secstream_status expected, secstream_status found, const char *file, int line) {
  if (expected != found) {
    (void)fprintf(stderr, "%s:%d: expected \"%s\", found \"%s\"\n", file, line,
                  secstream_status_text(expected), secstream_status_text(found));
    abort();
  }
}

static secstream_crypto real(void) {
  secstream_crypto crypto;
  secstream_openssl_crypto(&crypto);
  return crypto;
}

static bool draw(void *context, uint8_t *out, size_t length) {
  fixture *f = context;
  if (f->boot != NULL) {
    memcpy(out, f->boot, length);
    f->boot = NULL;
    return true;
  }
  return !f->starved && real().random(NULL, out, length);
}

static bool hmac(void *context, secstream_bytes key, const secstream_bytes *parts, size_t count,
                 uint8_t *hash) {
  return !((fixture *)context)->broken_hmac && real().hmac_sha256(NULL, key, parts, count, hash);
}

static bool counted_aes(void *context, const secstream_aes *aes, uint8_t *blocks, size_t count) {
  ((fixture *)context)->aes_calls++;
  return real().aes_blocks(NULL, aes, blocks, count);
}

void fixture_reset(fixture *f) {
  memset(f, 0, sizeof *f);
  memset(f->out, UNTOUCHED, sizeof f->out);
  memset(f->arena, UNTOUCHED, sizeof f->arena);
  f->crypto = real();
  f->crypto.context = f;
  f->crypto.random = draw;
  f->crypto.hmac_sha256 = hmac;
  f->crypto.aes_blocks = counted_aes;
  f->config.crypto = &f->crypto;
  f->bundle = read_golden("device-bundle.hex");
  f->envelope = (secstream_envelope){.data = f->out, .capacity = sizeof f->out};
  f->reading[0] = secstream_text("meter", "home-7");
  f->reading[1] = secstream_decimal("kw", -125, 2);
  f->reading[2] = secstream_text("room", "attic");
  f->reading[3] = secstream_time("ts", WORKED_MILLIS);
}

void fixture_open(fixture *f) {
  EXPECT(OK, secstream_open(&f->config, bytes_of(&f->bundle), f->arena, ARENA_BYTES, &f->device));
}

secstream_status fixture_encrypt(fixture *f) {
  return secstream_encrypt(f->device, "readings", f->reading, VALUES, &f->envelope);
}

bool untouched(const uint8_t *bytes, size_t length) {
  return bytes[0] == UNTOUCHED && memcmp(bytes, bytes + 1, length - 1) == 0;
}

message read_golden(const char *name) {
  FILE *file = fopen(name, "r");
  if (file == NULL) {
    perror(name);
    abort();
  }
  message read = {.length = 0};
  char line[128];
  while (fgets(line, sizeof line, file) != NULL && line[0] != '\n') {
    for (size_t i = 0; i + 2 <= strcspn(line, "\n"); i += 2) {
      char pair[] = {line[i], line[i + 1], 0};
      read.data[read.length++] = (uint8_t)strtoul(pair, NULL, 16);
    }
  }
  CHECK(fclose(file) == 0);
  return read;
}

message message_of(secstream_bytes bytes) {
  message copy = {.length = bytes.length};
  memcpy(copy.data, bytes.data, bytes.length);
  return copy;
}

static void copy_fields(ss_writer *writer, secstream_bytes old, uint32_t first, uint32_t last) {
  const uint8_t *start = old.data;
  for (ss_wire_field field; ss_wire_next(&old, &field); start = old.data) {
    if (field.number >= first && field.number <= last) {
      ss_put(writer, (secstream_bytes){start, (size_t)(old.data - start)});
    }
  }
}

static message with_field(secstream_bytes old, const ss_wire_field *field) {
  message changed = {.length = 0};
  ss_writer writer = {.data = changed.data};
  copy_fields(&writer, old, 1, field->number - 1);
  if (field->type == SS_DELIMITED) {
    ss_put_tag(&writer, field->number, SS_DELIMITED);
    ss_put_delimited(&writer, field->bytes);
  } else {
    ss_put_number(&writer, field->number, field->type, field->value);
  }
  copy_fields(&writer, old, field->number + 1, UINT32_MAX);
  changed.length = writer.length;
  return changed;
}

message with_bytes(secstream_bytes old, uint32_t number, secstream_bytes bytes) {
  return with_field(old, &(ss_wire_field){.number = number, .type = SS_DELIMITED, .bytes = bytes});
}

message with_number(secstream_bytes old, uint32_t number, ss_wire_type type, uint64_t value) {
  return with_field(old, &(ss_wire_field){.number = number, .type = type, .value = value});
}

secstream_bytes contract_in(const message *bundle) {
  return ss_wire_bytes(ss_wire_bytes(bytes_of(bundle), BUNDLE_DEVICE), SS_IDENTITY_CONTRACTS);
}

message with_part(const fixture *f, uint32_t number, const message *part) {
  message bundle = with_bytes(bytes_of(&f->bundle), number, bytes_of(part));
  reseal(&f->crypto, bundle.data, bundle.length);
  return bundle;
}

message with_contract(const fixture *f, const message *contract) {
  message identity = with_bytes(ss_wire_bytes(bytes_of(&f->bundle), BUNDLE_DEVICE),
                                SS_IDENTITY_CONTRACTS, bytes_of(contract));
  return with_part(f, BUNDLE_DEVICE, &identity);
}

message with_contract_number(const fixture *f, uint32_t number, uint64_t value) {
  message contract = with_number(contract_in(&f->bundle), number, SS_VARINT, value);
  return with_contract(f, &contract);
}

message with_epoch(const fixture *f, const char *group, uint32_t epoch) {
  secstream_bytes old = ss_wire_bytes(bytes_of(&f->bundle), BUNDLE_KEY_SETS);
  message keys = with_number(old, 1, SS_FIXED64, 1000 + (uint64_t)epoch);
  keys = with_bytes(bytes_of(&keys), 2, ss_string(group));
  keys = with_number(bytes_of(&keys), 3, SS_VARINT, epoch);
  return with_part(f, BUNDLE_KEY_SETS, &keys);
}

secstream_bytes last_reading(const fixture *f) {
  return ss_wire_bytes((secstream_bytes){f->out, f->envelope.length}, 2);
}

message last_column(const fixture *f, size_t place) {
  secstream_bytes rest = last_reading(f);
  secstream_bytes column = ss_string("");
  for (size_t i = 0; i <= place; i++) {
    CHECK(ss_wire_each(&rest, 7, &column));
  }
  return message_of(column);
}
