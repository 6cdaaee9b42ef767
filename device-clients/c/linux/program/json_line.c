#include "json_line.h"

#include <stdlib.h>

#include "buffer.h"
#include "report.h"
#include "time_text.h"

enum { EXACT_DIGITS = 18 };

static size_t string_length(secstream_bytes rest) {
  size_t length = 1;
  while (length < rest.length && rest.data[length] != '"') {
    length += rest.data[length] == '\\' ? 2 : 1;
  }
  return length < rest.length ? length + 1 : rest.length;
}

static size_t number_length(secstream_bytes rest) {
  size_t length = 0;
  while (length < rest.length && rest.data[length] != 0 &&
         strchr("+-.0123456789Ee", rest.data[length]) != NULL) {
    length++;
  }
  return length;
}

/*
 * json-c clamps an integer to 64 bits and keeps the last of two equal keys, both in silence. So
 * this puts long numbers in quotes, and counts the keys.
 */
static size_t prepare(secstream_bytes rest, sl_buffer *out) {
  size_t keys = 0;
  while (rest.length > 0) {
    bool string = rest.data[0] == '"';
    size_t length = string ? string_length(rest) : number_length(rest);
    size_t quotes = !string && length > EXACT_DIGITS;
    length += length == 0;
    keys += rest.data[0] == ':';
    sl_append(out, "\"", quotes);
    sl_append(out, rest.data, length);
    sl_append(out, "\"", quotes);
    rest = (secstream_bytes){rest.data + length, rest.length - length};
  }
  return keys;
}

static secstream_status parse(secstream_bytes line, json_object **object, size_t *keys,
                              secstream_linux_error *error) {
  sl_buffer text = {0};
  *keys = prepare(line, &text);
  json_tokener *tokener = json_tokener_new();
  secstream_status status = SECSTREAM_OK;
  if (tokener == NULL || text.failed) {
    status = SL_OUT_OF_MEMORY(error);
  } else {
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8);
    *object = json_tokener_parse_ex(tokener, (const char *)text.data, (int)text.length + 1);
    enum json_tokener_error fault = json_tokener_get_error(tokener);
    if (fault != json_tokener_success) {
      status = SL_FAIL(error, SECSTREAM_INVALID_ARGUMENT, "it is not JSON (%s)",
                       json_tokener_error_desc(fault));
    } else if (!json_object_is_type(*object, json_type_object) ||
               json_tokener_get_parse_end(tokener) < text.length) {
      status = SL_FAIL(error, SECSTREAM_INVALID_ARGUMENT, "it is not one JSON object");
    }
  }
  if (tokener != NULL) {
    json_tokener_free(tokener);
  }
  sl_discard(&text);
  return status;
}

/* Numbers, strings and booleans are read from their text, so that decimals stay exact. */
static secstream_status convert(const char *name, secstream_kind kind, json_object *given,
                                secstream_value *value, secstream_linux_error *error) {
  *value = secstream_null(name);
  if (given == NULL) {
    return SECSTREAM_OK;
  }
  if (json_object_is_type(given, json_type_object) || json_object_is_type(given, json_type_array)) {
    return SL_FAIL(error, SECSTREAM_WRONG_TYPE, "field '%s': an array or object is no value", name);
  }
  const char *text = json_object_get_string(given);
  if (text == NULL) {
    return SL_OUT_OF_MEMORY(error);
  }
  secstream_bytes bytes = {(const uint8_t *)text, json_object_is_type(given, json_type_string)
                                                      ? (size_t)json_object_get_string_len(given)
                                                      : strlen(text)};
  if (kind == SECSTREAM_BOOLEAN) {
    *value = secstream_boolean(name, sl_spells(bytes, "true"));
    return value->number != 0 || sl_spells(bytes, "false")
               ? SECSTREAM_OK
               : SL_FAIL(error, SECSTREAM_WRONG_TYPE, "field '%s': write true or false", name);
  }
  if (kind == SECSTREAM_TIME) {
    value->kind = SECSTREAM_TIME;
    return bytes.length == strlen(text) && parse_time(text, &value->number)
               ? SECSTREAM_OK
               : SL_FAIL(error, SECSTREAM_WRONG_TYPE,
                         "field '%s': write a time as 2026-03-01T10:00:00Z, with its offset, or in "
                         "seconds since 1970",
                         name);
  }
  value->kind = kind == SECSTREAM_DECIMAL ? SECSTREAM_DECIMAL_TEXT : SECSTREAM_TEXT;
  value->text = bytes;
  return SECSTREAM_OK;
}

secstream_status read_json_line(secstream_linux *client, const char *stream, secstream_bytes line,
                                json_reading *reading, secstream_linux_error *error) {
  *reading = (json_reading){0};
  size_t keys = 0;
  secstream_status status = parse(line, &reading->object, &keys, error);
  if (status != SECSTREAM_OK) {
    return status;
  }
  reading->values =
      calloc((size_t)json_object_object_length(reading->object) + 1, sizeof *reading->values);
  if (reading->values == NULL) {
    return SL_OUT_OF_MEMORY(error);
  }
  struct json_object_iterator at = json_object_iter_begin(reading->object);
  struct json_object_iterator end = json_object_iter_end(reading->object);
  for (; status == SECSTREAM_OK && !json_object_iter_equal(&at, &end); json_object_iter_next(&at)) {
    const char *name = json_object_iter_peek_name(&at);
    secstream_kind kind = SECSTREAM_NULL;
    status = secstream_linux_kind_of(client, stream, name, &kind, error);
    if (status == SECSTREAM_OK) {
      status = convert(name, kind, json_object_iter_peek_value(&at),
                       &reading->values[reading->count++], error);
    }
  }
  if (status == SECSTREAM_OK && keys != reading->count) {
    return SL_FAIL(error, SECSTREAM_INVALID_ARGUMENT, "it gives a field twice");
  }
  return status;
}

void free_json_reading(json_reading *reading) {
  json_object_put(reading->object);
  free(reading->values);
}
