/* Gathers readings into envelopes, and writes those as envelope.proto says. */
#include "bytes.h"
#include "device.h"
#include "wire.h"

enum { VERSION = 1 };
enum { ENVELOPE_VERSION = 1, ENVELOPE_READING = 2, ENVELOPE_TAG = 15 };
enum {
  READING_CONTRACT = 1,
  READING_KEY_SET,
  READING_DEVICE,
  READING_BOOT,
  READING_SEQUENCE,
  READING_PANE_START,
  READING_COLUMNS,
  READING_MORE
};

/* A reading's fields but its columns, each with its tag. */
enum { MAX_HEADER_BYTES = 2 * 9 + 2 * (2 + SS_ID_BYTES) + 2 * 11 + 6 };

static size_t max_body_bytes(const ss_stream *stream) {
  return MAX_HEADER_BYTES + stream->max_column_bytes;
}

size_t ss_envelope_max_bytes(const ss_stream *stream) {
  size_t body = max_body_bytes(stream);
  return 3 + ss_varint_bytes(body) + body + 2 + SECSTREAM_TAG_BYTES;
}

/*
 * Where to write a field's content before its length is known. ss_put_delimited then moves it down,
 * if the length takes fewer bytes than the greatest.
 */
static uint8_t *content_of(ss_writer *writer, uint32_t number, size_t max_bytes) {
  ss_put_tag(writer, number, SS_DELIMITED);
  return writer->data + writer->length + ss_varint_bytes(max_bytes);
}

static void put_bytes(ss_writer *writer, uint32_t number, const uint8_t *bytes, size_t length) {
  ss_put_tag(writer, number, SS_DELIMITED);
  ss_put_delimited(writer, (secstream_bytes){bytes, length});
}

typedef struct {
  const uint8_t *plaintexts;
  ss_moment moment;
  uint32_t readings;
} batch;

static secstream_status write_body(secstream_device *device, ss_stream *stream, const batch *what,
                                   ss_writer *body) {
  /* Taken even if a later step fails, since a nonce or a mask may have been used by then. */
  uint64_t sequence = stream->sequence++;
  ss_put_number(body, READING_CONTRACT, SS_FIXED64, stream->contract);
  ss_put_number(body, READING_KEY_SET, SS_FIXED64, stream->key_set);
  put_bytes(body, READING_DEVICE, device->bundle.pseudonym.data, SS_ID_BYTES);
  put_bytes(body, READING_BOOT, device->boot, SS_ID_BYTES);
  ss_put_number(body, READING_SEQUENCE, SS_VARINT, sequence);
  ss_put_number(body, READING_PANE_START, SS_VARINT,
                ss_zigzag(what->moment.pane * stream->pane_millis));
  for (size_t i = 0; i < stream->lane_count; i++) {
    ss_lane *lane = &stream->lanes[i];
    uint8_t *column = content_of(body, READING_COLUMNS, lane->max_ciphertext_bytes);
    size_t length = 0;
    secstream_status status =
        ss_lane_encrypt(device, lane, what->plaintexts, sequence, column, &length);
    if (status != SECSTREAM_OK) {
      return status;
    }
    ss_put_delimited(body, (secstream_bytes){column, length});
  }
  ss_put_number(body, READING_MORE, SS_VARINT, what->readings - 1);
  return SECSTREAM_OK;
}

static secstream_status append_tag(const secstream_crypto *crypto, secstream_bytes key,
                                   ss_writer *writer) {
  uint8_t hash[SECSTREAM_HASH_BYTES];
  secstream_bytes tagged = {writer->data, writer->length};
  if (!crypto->hmac_sha256(crypto->context, key, &tagged, 1, hash)) {
    return SECSTREAM_PLATFORM_FAILED;
  }
  put_bytes(writer, ENVELOPE_TAG, hash, SECSTREAM_TAG_BYTES);
  return SECSTREAM_OK;
}

static void describe(secstream_envelope *envelope, const ss_stream *stream, size_t length,
                     uint32_t readings) {
  envelope->length = length;
  envelope->topic = stream->topic;
  envelope->partition = stream->partition;
  envelope->readings = readings;
}

/* If it succeeds, the stream has no open envelope. */
static secstream_status emit(secstream_device *device, ss_stream *stream, const batch *what,
                             secstream_envelope *envelope) {
  ss_writer writer = {.data = envelope->data};
  ss_put_number(&writer, ENVELOPE_VERSION, SS_VARINT, VERSION);
  ss_writer body = {.data = content_of(&writer, ENVELOPE_READING, max_body_bytes(stream))};
  secstream_status status = write_body(device, stream, what, &body);
  if (status == SECSTREAM_OK) {
    ss_put_delimited(&writer, (secstream_bytes){body.data, body.length});
    status = append_tag(device->config.crypto, stream->tag_key, &writer);
  }
  if (status != SECSTREAM_OK) {
    ss_wipe(envelope->data, ss_envelope_max_bytes(stream));
    return status;
  }
  describe(envelope, stream, writer.length, what->readings);
  stream->open_readings = 0;
  return SECSTREAM_OK;
}

static secstream_status emit_open(secstream_device *device, ss_stream *stream,
                                  secstream_envelope *envelope) {
  batch open = {stream->open, stream->open_moment, stream->open_readings};
  return emit(device, stream, &open, envelope);
}

static bool has_room(const secstream_envelope *envelope, const ss_stream *stream) {
  return envelope->data != NULL && envelope->capacity >= ss_envelope_max_bytes(stream);
}

static ss_moment moment_of(const ss_stream *stream, int64_t millis) {
  int64_t period = stream->aggregate_millis;
  return (ss_moment){.pane = ss_floor_div(millis, stream->pane_millis),
                     .period = period > 0 ? ss_floor_div(millis, period) : 0};
}

secstream_status ss_envelope_take(ss_reading *reading, secstream_envelope *envelope) {
  ss_reading_finish(reading);
  ss_plaintext_singles(reading);
  if (reading->work.status != SECSTREAM_OK) {
    return reading->work.status;
  }
  secstream_device *device = reading->device;
  ss_stream *stream = reading->stream;
  ss_moment moment = moment_of(stream, reading->values[stream->time_field].millis);
  bool joins = stream->open_readings > 0 && moment.pane == stream->open_moment.pane &&
               moment.period == stream->open_moment.period && ss_plaintext_matches_open(reading);
  ss_plaintext_packed(reading, joins);
  if (reading->work.status != SECSTREAM_OK) {
    return reading->work.status;
  }
  if (!has_room(envelope, stream)) {
    return SECSTREAM_SHORT_OUTPUT;
  }
  batch fresh = {device->plain, moment, joins ? stream->open_readings + 1 : 1};
  if (fresh.readings == stream->max_readings) {
    return emit(device, stream, &fresh, envelope);
  }
  if (joins || stream->open_readings == 0) {
    describe(envelope, stream, 0, 0);
  } else {
    secstream_status status = emit_open(device, stream, envelope);
    if (status != SECSTREAM_OK) {
      return status;
    }
  }
  memcpy(stream->open, device->plain, stream->plain_bytes);
  stream->open_moment = moment;
  stream->open_readings = fresh.readings;
  return SECSTREAM_OK;
}

secstream_status secstream_encrypt(secstream_device *device, const char *stream,
                                   const secstream_value *values, size_t count,
                                   secstream_envelope *envelope) {
  ss_reading reading = ss_reading_of(device, stream, values, count);
  return ss_envelope_take(&reading, envelope);
}

secstream_status secstream_flush(secstream_device *device, int64_t now_millis,
                                 secstream_envelope *envelope) {
  for (size_t i = 0; i < device->stream_count; i++) {
    ss_stream *stream = &device->streams[i];
    if (stream->open_readings == 0) {
      continue;
    }
    ss_moment now = moment_of(stream, now_millis);
    if (now.pane > stream->open_moment.pane || now.period > stream->open_moment.period) {
      return has_room(envelope, stream) ? emit_open(device, stream, envelope)
                                        : SECSTREAM_SHORT_OUTPUT;
    }
  }
  *envelope = (secstream_envelope){.data = envelope->data, .capacity = envelope->capacity};
  return SECSTREAM_OK;
}

secstream_status secstream_envelope_key_set(secstream_bytes envelope, uint64_t *key_set) {
  secstream_bytes body = ss_wire_bytes(envelope, ENVELOPE_READING);
  if (ss_wire_value(envelope, ENVELOPE_VERSION) != VERSION || body.length == 0 ||
      ss_wire_bytes(envelope, ENVELOPE_TAG).length != SECSTREAM_TAG_BYTES) {
    return SECSTREAM_INVALID_ARGUMENT;
  }
  *key_set = ss_wire_value(body, READING_KEY_SET);
  return SECSTREAM_OK;
}
