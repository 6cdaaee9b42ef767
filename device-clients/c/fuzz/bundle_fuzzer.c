/*
 * Any bytes are refused as a bundle, or give a device that stays within the memory that was
 * measured. Each input is tried as it is, and again with its checksum and ids mended, to get past
 * those.
 */
#include <stdlib.h>

#include "reseal.h"
#include "secstream.h"
#include "secstream_openssl.h"

enum { MAX_ARENA_BYTES = 1 << 20, MAX_FIELDS = 16, NAME_BYTES = 32 };

static void require(bool condition) {
  if (!condition) {
    abort();
  }
}

static bool same(secstream_bytes left, secstream_bytes right) {
  return left.length == right.length && memcmp(left.data, right.data, left.length) == 0;
}

static const char *spelled(secstream_bytes name, char *room) {
  size_t length = name.length < NAME_BYTES ? name.length : NAME_BYTES - 1;
  room[length] = 0;
  return memcpy(room, name.data, length);
}

/* A value that most fields of the kind take, so that formulas and schemes are reached. */
static secstream_value plausible(const char *name, secstream_kind kind, int64_t variety) {
  switch (kind) {
    case SECSTREAM_DECIMAL:
      return secstream_decimal(name, 7 * variety, 1);
    case SECSTREAM_TEXT:
      return variety == 0 ? secstream_null(name) : secstream_text(name, "1 a\xc3\xa9,2");
    case SECSTREAM_BOOLEAN:
      return secstream_boolean(name, variety != 0);
    default:
      return secstream_time(name, INT64_C(1736183262500));
  }
}

static void send_readings(secstream_device *device, size_t index, const secstream_stream *stream) {
  char names[MAX_FIELDS + 1][NAME_BYTES];
  secstream_envelope envelope = {.capacity = stream->max_envelope_bytes};
  envelope.data = malloc(envelope.capacity);
  for (int64_t variety = 0; variety < 3; variety++) {
    secstream_value values[MAX_FIELDS];
    size_t count = 0;
    secstream_field field;
    for (; count < MAX_FIELDS && secstream_field_at(device, index, count, &field) == SECSTREAM_OK;
         count++) {
      values[count] = plausible(spelled(field.name, names[count]), field.kind, variety);
      if (same(field.name, stream->device_field)) {
        values[count].kind = field.kind == SECSTREAM_TEXT ? SECSTREAM_TEXT : SECSTREAM_DECIMAL_TEXT;
        values[count].text = secstream_identity_of(device).name;
      }
    }
    const char *name = spelled(stream->name, names[MAX_FIELDS]);
    uint64_t key_set = 0;
    if (secstream_encrypt(device, name, values, count, &envelope) == SECSTREAM_OK &&
        envelope.length > 0) {
      secstream_bytes sent = {envelope.data, envelope.length};
      require(secstream_envelope_key_set(sent, &key_set) == SECSTREAM_OK);
    }
  }
  secstream_flush(device, SECSTREAM_FLUSH_ALL, &envelope);
  free(envelope.data);
}

static void try_bundle(const secstream_crypto *crypto, secstream_bytes bundle) {
  secstream_config config = {.crypto = crypto, .pool_bytes = 8192, .cache_bytes = 1024};
  size_t needed = 0;
  if (secstream_measure(&config, bundle, &needed) != SECSTREAM_OK || needed > MAX_ARENA_BYTES) {
    return;
  }
  void *arena = malloc(needed);
  secstream_device *device = NULL;
  require(secstream_open(&config, bundle, arena, needed, &device) == SECSTREAM_OK);
  bool more = false;
  secstream_precompute(device, &more);
  secstream_stream stream;
  for (size_t i = 0; secstream_stream_at(device, i, &stream) == SECSTREAM_OK; i++) {
    /* Public-key columns are slow, so the checksum picks one such input in 256. */
    if (stream.max_envelope_bytes <= MAX_ARENA_BYTES &&
        (stream.pool_capacity == 0 || bundle.data[bundle.length - 1] == 0)) {
      send_readings(device, i, &stream);
    }
  }
  free(arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size == 0) {
    return 0;
  }
  secstream_crypto crypto;
  secstream_openssl_crypto(&crypto);
  try_bundle(&crypto, (secstream_bytes){data, size});
  uint8_t *mended = malloc(size);
  if (mended != NULL) {
    reseal(&crypto, memcpy(mended, data, size), size);
    try_bundle(&crypto, (secstream_bytes){mended, size});
  }
  free(mended);
  return 0;
}
