/*
 * Readings that wait for the clock. They are kept by name, so that they outlast a new contract. A
 * record is its stamp, its stream and its count of values, then each value's name, kind and
 * content.
 */
#include "bytes.h"
#include "device.h"
#include "wire.h"

/* Far beyond any clock, and small enough that no sum of stamps overflows. */
#define MAX_MILLIS (INT64_C(1) << 60)

static bool is_plausible(int64_t millis) { return millis > -MAX_MILLIS && millis < MAX_MILLIS; }

static bool has_text(secstream_kind kind) {
  return kind == SECSTREAM_TEXT || kind == SECSTREAM_DECIMAL_TEXT;
}

static void write_record(ss_writer *writer, int64_t stamp, secstream_bytes stream,
                         const secstream_value *values, size_t count) {
  ss_put_varint(writer, ss_zigzag(stamp));
  ss_put_delimited(writer, stream);
  ss_put_varint(writer, count);
  for (size_t i = 0; i < count; i++) {
    ss_put_delimited(writer, ss_string(values[i].name));
    ss_put_varint(writer, values[i].kind);
    if (has_text(values[i].kind)) {
      ss_put_delimited(writer, values[i].text);
    } else {
      ss_put_varint(writer, ss_zigzag(values[i].number));
      ss_put_varint(writer, ss_zigzag(values[i].scale));
    }
  }
}

secstream_status secstream_hold(secstream_device *device, const char *stream,
                                const secstream_value *values, size_t count,
                                int64_t monotonic_millis) {
  ss_reading reading = ss_reading_of(device, stream, values, count);
  ss_reading_check_device(&reading);
  if (reading.work.status != SECSTREAM_OK) {
    return reading.work.status;
  }
  size_t time_field = reading.stream->time_field;
  if (reading.values[time_field].kind != SS_ABSENT || !is_plausible(monotonic_millis)) {
    device->fault = reading.stream->fields[time_field].name;
    return SECSTREAM_INVALID_ARGUMENT;
  }
  ss_hold *hold = &device->hold;
  ss_writer counter = {0};
  write_record(&counter, monotonic_millis, reading.stream->name, values, count);
  if (counter.length > device->config.hold_bytes - (hold->end - hold->start)) {
    return SECSTREAM_FULL;
  }
  if (counter.length > device->config.hold_bytes - hold->end) {
    hold->end -= hold->start;
    memmove(hold->records, hold->records + hold->start, hold->end);
    hold->start = 0;
  }
  ss_writer writer = {hold->records, hold->end};
  write_record(&writer, monotonic_millis, reading.stream->name, values, count);
  hold->end = writer.length;
  hold->count++;
  return SECSTREAM_OK;
}

secstream_status secstream_set_clock(secstream_device *device, int64_t monotonic_millis,
                                     int64_t unix_millis) {
  if (!is_plausible(monotonic_millis) || !is_plausible(unix_millis)) {
    return SECSTREAM_INVALID_ARGUMENT;
  }
  device->hold.clock_offset_millis = unix_millis - monotonic_millis;
  device->hold.has_clock = true;
  return SECSTREAM_OK;
}

size_t secstream_held(const secstream_device *device) { return device->hold.count; }

static uint64_t next_varint(secstream_bytes *rest) {
  uint64_t value = 0;
  ss_wire_varint(rest, &value);
  return value;
}

static secstream_bytes next_bytes(secstream_bytes *rest) {
  secstream_bytes bytes = ss_string("");
  ss_wire_delimited(rest, &bytes);
  return bytes;
}

static ss_reading read_record(secstream_device *device, secstream_bytes *rest) {
  int64_t millis = ss_unzigzag(next_varint(rest)) + device->hold.clock_offset_millis;
  ss_reading reading = ss_reading_begin(device, next_bytes(rest));
  for (uint64_t count = next_varint(rest); count > 0; count--) {
    secstream_bytes name = next_bytes(rest);
    secstream_value value = {.kind = (secstream_kind)next_varint(rest)};
    if (has_text(value.kind)) {
      value.text = next_bytes(rest);
    } else {
      value.number = ss_unzigzag(next_varint(rest));
      value.scale = (int32_t)ss_unzigzag(next_varint(rest));
    }
    ss_reading_set(&reading, name, &value);
  }
  if (reading.work.status == SECSTREAM_OK) {
    secstream_value time = secstream_time(NULL, millis);
    ss_reading_set(&reading, reading.stream->fields[reading.stream->time_field].name, &time);
  }
  return reading;
}

secstream_status secstream_release(secstream_device *device, secstream_envelope *envelope) {
  ss_hold *hold = &device->hold;
  if (hold->count == 0) {
    return SECSTREAM_EMPTY;
  }
  if (!hold->has_clock) {
    return SECSTREAM_NO_CLOCK;
  }
  secstream_bytes rest = {hold->records + hold->start, hold->end - hold->start};
  ss_reading reading = read_record(device, &rest);
  secstream_status status = ss_envelope_take(&reading, envelope);
  /* It stays if the fault was the output's or the platform's. */
  if (status == SECSTREAM_OK || reading.work.status != SECSTREAM_OK) {
    hold->start = hold->end - rest.length;
    hold->count--;
  }
  return status;
}
