#include "bytes.h"
#include "device.h"
#include "formula/formula.h"

static ss_stream *stream_named(secstream_device *device, secstream_bytes name) {
  if (name.data == NULL) {
    return device->stream_count == 1 ? device->streams : NULL;
  }
  for (size_t i = 0; i < device->stream_count; i++) {
    if (ss_equal(device->streams[i].name, name)) {
      return &device->streams[i];
    }
  }
  return NULL;
}

ss_reading ss_reading_begin(secstream_device *device, secstream_bytes stream) {
  ss_reading reading = {.device = device,
                        .stream = stream_named(device, stream),
                        .work = {device->scratch, device->scratch + device->scratch_bytes, 0}};
  device->fault = ss_string("");
  if (reading.stream == NULL) {
    reading.work.status = SECSTREAM_UNKNOWN_STREAM;
    return reading;
  }
  reading.values = ss_take(&reading.work, reading.stream->all_fields * sizeof(ss_value));
  for (size_t i = 0; reading.values != NULL && i < reading.stream->all_fields; i++) {
    reading.values[i].kind = SS_ABSENT;
  }
  return reading;
}

bool ss_reading_blame(ss_reading *reading, size_t field) {
  if (reading->work.status != SECSTREAM_OK && reading->device->fault.length == 0) {
    reading->device->fault = reading->stream->fields[field].name;
  }
  return reading->work.status == SECSTREAM_OK;
}

void ss_reading_set(ss_reading *reading, secstream_bytes name, const secstream_value *value) {
  if (reading->work.status != SECSTREAM_OK) {
    return;
  }
  for (size_t i = 0; i < reading->stream->given_fields; i++) {
    const ss_field *field = &reading->stream->fields[i];
    if (ss_equal(field->name, name)) {
      if (reading->values[i].kind != SS_ABSENT) {
        ss_fail(&reading->work, SECSTREAM_INVALID_ARGUMENT);
      }
      reading->values[i] = ss_value_from(&reading->work, &field->type, value);
      ss_value_check(&reading->work, &field->type, &reading->values[i]);
      ss_reading_blame(reading, i);
      return;
    }
  }
  reading->work.status = SECSTREAM_UNKNOWN_FIELD;
  reading->device->fault = name;
}

ss_reading ss_reading_of(secstream_device *device, const char *stream,
                         const secstream_value *values, size_t count) {
  ss_reading reading =
      ss_reading_begin(device, stream == NULL ? (secstream_bytes){0} : ss_string(stream));
  for (size_t i = 0; i < count; i++) {
    if (values[i].name == NULL) {
      ss_fail(&reading.work, SECSTREAM_INVALID_ARGUMENT);
    } else {
      ss_reading_set(&reading, ss_string(values[i].name), &values[i]);
    }
  }
  return reading;
}

static bool require_value(ss_reading *reading, size_t field) {
  if (reading->values[field].kind == SS_ABSENT || reading->values[field].kind == SS_NULL) {
    ss_fail(&reading->work, SECSTREAM_MISSING_VALUE);
  }
  return ss_reading_blame(reading, field);
}

void ss_reading_check_device(ss_reading *reading) {
  if (reading->work.status != SECSTREAM_OK || reading->stream->device_field == SS_NO_FIELD) {
    return;
  }
  /* The cloud may group by pseudonym in place of this field, so the two must agree. */
  size_t field = reading->stream->device_field;
  if (require_value(reading, field) &&
      !ss_value_spells(&reading->work, &reading->values[field], reading->device->bundle.name)) {
    ss_fail(&reading->work, SECSTREAM_WRONG_DEVICE);
    ss_reading_blame(reading, field);
  }
}

void ss_reading_finish(ss_reading *reading) {
  ss_reading_check_device(reading);
  const ss_stream *stream = reading->stream;
  if (reading->work.status != SECSTREAM_OK || !require_value(reading, stream->time_field)) {
    return;
  }
  for (size_t i = 0; i < stream->given_fields; i++) {
    if (reading->values[i].kind == SS_ABSENT) {
      reading->values[i].kind = SS_NULL;
    }
  }
  secstream_bytes formulas = stream->formulas;
  for (size_t i = stream->given_fields; i < stream->all_fields; i++) {
    const ss_type *type = &stream->fields[i].type;
    reading->values[i] = ss_formulas_next(&reading->work, reading->device->config.locale, &formulas,
                                          reading->values, type);
    ss_value_check(&reading->work, type, &reading->values[i]);
    if (!ss_reading_blame(reading, i)) {
      return;
    }
  }
}
