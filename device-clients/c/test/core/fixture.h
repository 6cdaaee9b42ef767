/* The device of docs/formats.md, and ways to change its bundle. A failed check ends the program. */
#ifndef SECSTREAM_FIXTURE_H
#define SECSTREAM_FIXTURE_H

#include "bundle.h"
#include "bytes.h"
#include "secstream.h"
#include "wire.h"

#define CHECK(condition) check((condition), #condition, __FILE__, __LINE__)
#define EXPECT(expected, call) expect(SECSTREAM_##expected, (call), __FILE__, __LINE__)

void check(bool holds, const char *condition, const char *file, int line);
void expect(secstream_status expected, secstream_status found, const char *file, int line);

#define WORKED_MILLIS INT64_C(1736183262500)
#define HOUR_MILLIS INT64_C(3600000)

enum { ARENA_BYTES = 1 << 18, ENVELOPE_BYTES = 1024, UNTOUCHED = 0xa5, VALUES = 4 };
enum { METER_COLUMN, KW_COLUMN };

typedef struct {
  uint8_t data[2048];
  size_t length;
} message;

static inline secstream_bytes bytes_of(const message *whole) {
  return (secstream_bytes){whole->data, whole->length};
}

typedef struct {
  secstream_crypto crypto; /* OpenSSL's, with these switches */
  bool starved;
  bool broken_hmac;
  size_t aes_calls;
  const uint8_t *boot; /* what the next draw gives */
  secstream_config config;
  message bundle;
  secstream_device *device;
  secstream_envelope envelope;
  secstream_value reading[VALUES]; /* meter, kw, room and ts */
  uint8_t out[ENVELOPE_BYTES];
  uint8_t arena[ARENA_BYTES];
  uint8_t snapshot[ARENA_BYTES];
} fixture;

void fixture_reset(fixture *f);
void fixture_open(fixture *f);
secstream_status fixture_encrypt(fixture *f);
bool untouched(const uint8_t *bytes, size_t length);

/* The first record of a golden file. */
message read_golden(const char *name);
message message_of(secstream_bytes bytes);
/* Each replaces a field, and keeps the fields in order. */
message with_bytes(secstream_bytes old, uint32_t number, secstream_bytes bytes);
message with_number(secstream_bytes old, uint32_t number, ss_wire_type type, uint64_t value);
secstream_bytes contract_in(const message *bundle);
/* A resealed bundle. */
message with_part(const fixture *f, uint32_t number, const message *part);
message with_contract(const fixture *f, const message *contract);
message with_contract_number(const fixture *f, uint32_t number, uint64_t value);
message with_epoch(const fixture *f, const char *group, uint32_t epoch);

/* Of the fixture's last envelope. */
secstream_bytes last_reading(const fixture *f);
message last_column(const fixture *f, size_t place);

typedef void rule(fixture *f);

/* Each list ends in NULL. */
extern rule *const arithmetic_rules[];
extern rule *const bundle_rules[];
extern rule *const reading_rules[];
extern rule *const idle_rules[];
extern rule *const waiting_rules[];
extern rule *const sealed_rules[];

#endif
