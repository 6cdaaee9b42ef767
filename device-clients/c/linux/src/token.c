#include "token.h"

#include "message.h"

enum { VERSION = 1, SECRET_BYTES = 16 };
enum { VERSION_FIELD = 1, URL_FIELD, AUTHORITY_FIELD, CREDENTIAL_FIELD, SECRET_FIELD };

static const char PREFIX[] = "sst-";
static const char SPACE[] = " \t\r\n";
static const char BASE64_URL[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

static bool decode(const char *text, sl_buffer *out) {
  size_t length = strspn(text, BASE64_URL);
  uint32_t bits = 0;
  unsigned count = 0;
  for (size_t i = 0; i < length; i++) {
    bits = bits << 6 | (uint32_t)(strchr(BASE64_URL, text[i]) - BASE64_URL);
    count += 6;
    if (count >= 8) {
      count -= 8;
      uint8_t byte = (uint8_t)(bits >> count);
      sl_append(out, &byte, 1);
    }
  }
  return !out->failed && text[length + strspn(text + length, SPACE)] == 0;
}

secstream_status sl_read_token(const char *text, sl_token *token, secstream_linux_error *error) {
  *token = (sl_token){0};
  text += strspn(text, SPACE);
  if (strncmp(text, PREFIX, strlen(PREFIX)) != 0) {
    return SL_FAIL(error, SECSTREAM_INVALID_ARGUMENT,
                   "the token does not start with %s; 'secstream keys enrol' prints one", PREFIX);
  }
  sl_message message = {0};
  bool whole =
      decode(text + strlen(PREFIX), &token->wire) && sl_parse(sl_bytes_of(&token->wire), &message);
  if (message.number[VERSION_FIELD] > VERSION) {
    return SL_FAIL(error, SECSTREAM_INVALID_ARGUMENT,
                   "the token is of a newer format; upgrade this client");
  }
  token->url = message.bytes[URL_FIELD];
  token->authority = message.bytes[AUTHORITY_FIELD];
  token->credential = message.bytes[CREDENTIAL_FIELD];
  token->secret = message.bytes[SECRET_FIELD];
  if (!whole || message.number[VERSION_FIELD] == 0 ||
      token->authority.length != SECSTREAM_HASH_BYTES || token->secret.length != SECRET_BYTES) {
    return SL_FAIL(error, SECSTREAM_INVALID_ARGUMENT,
                   "the token is cut off or damaged; copy it again");
  }
  return SECSTREAM_OK;
}
