#include "reading.h"

#include <stdlib.h>

static void add_to_list(sl_buffer *list, secstream_bytes name) {
  sl_append(list, ", ", list->length == 0 ? 0 : 2);
  sl_append(list, name.data, name.length);
}

static const char *text_of(const sl_buffer *list) {
  return list->length == 0 ? "none" : (const char *)list->data;
}

static secstream_status find_stream(const secstream_device *device, const char *name, size_t *index,
                                    secstream_stream *stream, secstream_linux_error *error) {
  bool only = name == NULL && secstream_identity_of(device).streams == 1;
  for (*index = 0; secstream_stream_at(device, *index, stream) == SECSTREAM_OK; ++*index) {
    if (only || (name != NULL && sl_spells(stream->name, name))) {
      return SECSTREAM_OK;
    }
  }
  sl_buffer names = {0};
  for (size_t i = 0; secstream_stream_at(device, i, stream) == SECSTREAM_OK; i++) {
    add_to_list(&names, stream->name);
  }
  if (name == NULL) {
    sl_describe(error, "name one of this device's streams: %s", text_of(&names));
  } else {
    sl_describe(error, "this device has no stream '%s'; it has %s", name, text_of(&names));
  }
  sl_discard(&names);
  return SECSTREAM_UNKNOWN_STREAM;
}

static bool gives(const secstream_value *values, size_t count, secstream_bytes field) {
  for (size_t i = 0; i < count; i++) {
    if (values[i].name != NULL && sl_spells(field, values[i].name)) {
      return true;
    }
  }
  return false;
}

secstream_status sl_reading_complete(sl_reading *reading, const secstream_device *device,
                                     const char *stream, const secstream_value *values,
                                     size_t count, const int64_t *now_millis,
                                     secstream_linux_error *error) {
  *reading = (sl_reading){0};
  size_t index = 0;
  secstream_stream found;
  secstream_status status = find_stream(device, stream, &index, &found, error);
  if (status != SECSTREAM_OK) {
    return status;
  }
  reading->values = calloc(count + 2, sizeof *values);
  if (reading->values == NULL ||
      !sl_append(&reading->time_field, found.time_field.data, found.time_field.length) ||
      !sl_append(&reading->device_field, found.device_field.data, found.device_field.length)) {
    return SL_OUT_OF_MEMORY(error);
  }
  for (; reading->count < count; reading->count++) {
    reading->values[reading->count] = values[reading->count];
  }
  if (found.device_field.length > 0 && !gives(values, count, found.device_field)) {
    const char *name = (const char *)reading->device_field.data;
    secstream_kind kind = SECSTREAM_TEXT;
    sl_kind_of(device, stream, name, &kind, NULL);
    reading->values[reading->count++] = (secstream_value){
        .name = name,
        .kind = kind == SECSTREAM_DECIMAL ? SECSTREAM_DECIMAL_TEXT : SECSTREAM_TEXT,
        .text = secstream_identity_of(device).name};
  }
  if (!gives(values, count, found.time_field)) {
    reading->timeless = now_millis == NULL;
    if (!reading->timeless) {
      reading->values[reading->count++] =
          secstream_time((const char *)reading->time_field.data, *now_millis);
    }
  }
  return SECSTREAM_OK;
}

void sl_reading_free(sl_reading *reading) {
  free(reading->values);
  sl_discard(&reading->time_field);
  sl_discard(&reading->device_field);
}

secstream_status sl_reading_verdict(const secstream_device *device, secstream_status status,
                                    secstream_linux_error *error) {
  secstream_bytes field = secstream_fault(device);
  if (status == SECSTREAM_OK || field.length == 0) {
    return sl_explained(error, status);
  }
  return SL_FAIL(error, status, "field '%.*s': %s", (int)field.length, (const char *)field.data,
                 secstream_status_text(status));
}

secstream_status sl_kind_of(const secstream_device *device, const char *stream, const char *field,
                            secstream_kind *kind, secstream_linux_error *error) {
  size_t index = 0;
  secstream_stream found;
  secstream_status status = find_stream(device, stream, &index, &found, error);
  if (status != SECSTREAM_OK || field == NULL) {
    return status;
  }
  secstream_field each;
  for (size_t i = 0; secstream_field_at(device, index, i, &each) == SECSTREAM_OK; i++) {
    if (sl_spells(each.name, field)) {
      *kind = each.kind;
      return SECSTREAM_OK;
    }
  }
  sl_buffer names = {0};
  for (size_t i = 0; secstream_field_at(device, index, i, &each) == SECSTREAM_OK; i++) {
    add_to_list(&names, each.name);
  }
  sl_describe(error, "the stream has no field '%.64s'; it has %s", field, text_of(&names));
  sl_discard(&names);
  return SECSTREAM_UNKNOWN_FIELD;
}
