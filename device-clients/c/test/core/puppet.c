/*
 * A device that the testkit's CDevice.java drives, a line at a time. Bytes are 'x' and hex.
 *
 *   open BUNDLE BOOT BUDGET FORMULA_BYTES TABLES    read VALUE...    guess VALUE...
 *   idle SLICES                                     flush
 *
 * A VALUE is NAME KIND NUMBER SCALE TEXT. The reply is "done FAULT PARTITION ENVELOPE STATUS".
 * Before it the device may ask "zone NAME MILLIS" or "case UPPER TEXT", so that it has Java's own
 * tables.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "secstream.h"
#include "secstream_openssl.h"

enum { LINE_BYTES = 1 << 20, MAX_VALUES = 256 };

typedef struct {
  secstream_crypto crypto;
  secstream_locale locale;
  const uint8_t *boot; /* what the next draw gives */
  secstream_device *device;
  /* Each of these has just the size that it needs, so that ASan sees any step beyond it. */
  uint8_t *bundle;
  uint8_t *arena;
  secstream_envelope envelope;
  char line[LINE_BYTES];
  char answer[LINE_BYTES];
} puppet;

static char *next_word(char **rest) {
  char *word = *rest;
  size_t length = strcspn(word, " \n");
  *rest += length + (word[length] != 0);
  word[length] = 0;
  return word;
}

static int64_t next_number(char **rest) { return strtoll(next_word(rest), NULL, 10); }

/* Decodes in place, and ends the bytes with a zero. */
static secstream_bytes next_bytes(char **rest) {
  char *word = next_word(rest);
  size_t length = strlen(word) / 2;
  for (size_t i = 0; i < length; i++) {
    char pair[] = {word[2 * i + 1], word[2 * i + 2], 0};
    word[i] = (char)strtol(pair, NULL, 16);
  }
  word[length] = 0;
  return (secstream_bytes){(const uint8_t *)word, length};
}

static void print_bytes(secstream_bytes bytes) {
  printf(" x");
  for (size_t i = 0; i < bytes.length; i++) {
    putchar("0123456789abcdef"[bytes.data[i] >> 4]);
    putchar("0123456789abcdef"[bytes.data[i] & 15]);
  }
}

static bool exchange(char *line) {
  return fflush(stdout) == 0 && fgets(line, LINE_BYTES, stdin) != NULL;
}

static bool zone_offset(void *context, secstream_bytes zone, int64_t millis, int32_t *seconds) {
  char *rest = ((puppet *)context)->answer;
  printf("zone");
  print_bytes(zone);
  printf(" %" PRId64 "\n", millis);
  bool answered = exchange(rest);
  *seconds = (int32_t)next_number(&rest);
  return answered;
}

static bool map_case(void *context, bool upper, secstream_bytes text, uint8_t *out,
                     size_t *length) {
  char *rest = ((puppet *)context)->answer;
  printf("case %d", upper);
  print_bytes(text);
  putchar('\n');
  bool answered = exchange(rest);
  secstream_bytes mapped = next_bytes(&rest);
  memcpy(out, mapped.data, mapped.length);
  *length = mapped.length;
  return answered;
}

static bool draw(void *context, uint8_t *out, size_t length) {
  puppet *self = context;
  if (self->boot != NULL) {
    memcpy(out, self->boot, length);
    self->boot = NULL;
    return true;
  }
  secstream_crypto real;
  secstream_openssl_crypto(&real);
  return real.random(real.context, out, length);
}

static uint8_t *renewed(uint8_t *old, size_t bytes) {
  free(old);
  uint8_t *memory = bytes == 0 ? NULL : malloc(bytes);
  if (memory == NULL) {
    abort();
  }
  return memory;
}

static secstream_status open_device(puppet *self, char *rest) {
  secstream_bytes bundle = next_bytes(&rest);
  self->bundle = renewed(self->bundle, bundle.length);
  bundle.data = memcpy(self->bundle, bundle.data, bundle.length);
  self->boot = next_bytes(&rest).data;
  secstream_config config = {.crypto = &self->crypto};
  config.pool_bytes = config.cache_bytes = config.speculation_bytes = (size_t)next_number(&rest);
  config.formula_bytes = (size_t)next_number(&rest);
  config.locale = next_number(&rest) != 0 ? &self->locale : NULL;
  self->device = NULL;
  size_t needed = 0;
  secstream_status status = secstream_measure(&config, bundle, &needed);
  if (status == SECSTREAM_OK) {
    self->arena = renewed(self->arena, needed);
    status = secstream_open(&config, bundle, self->arena, needed, &self->device);
  }
  if (status == SECSTREAM_OK) {
    self->envelope.capacity = secstream_identity_of(self->device).max_envelope_bytes;
    self->envelope.data = renewed(self->envelope.data, self->envelope.capacity);
  }
  return status;
}

static secstream_status take_reading(puppet *self, char *rest, bool guess) {
  secstream_value values[MAX_VALUES];
  size_t count = 0;
  for (; *rest != 0 && count < MAX_VALUES; count++) {
    values[count].name = (const char *)next_bytes(&rest).data;
    values[count].kind = (secstream_kind)next_number(&rest);
    values[count].number = next_number(&rest);
    values[count].scale = (int32_t)next_number(&rest);
    values[count].text = next_bytes(&rest);
  }
  if (!guess) {
    return secstream_encrypt(self->device, NULL, values, count, &self->envelope);
  }
  secstream_status status = SECSTREAM_OK;
  for (bool more = true; more;) {
    status = secstream_speculate(self->device, NULL, values, count, &more);
  }
  return status;
}

static secstream_status obey(puppet *self, char *rest) {
  const char *command = next_word(&rest);
  if (strcmp(command, "open") == 0) {
    return open_device(self, rest);
  }
  if (self->device == NULL) {
    return SECSTREAM_INVALID_ARGUMENT;
  }
  if (strcmp(command, "flush") == 0) {
    return secstream_flush(self->device, SECSTREAM_FLUSH_ALL, &self->envelope);
  }
  if (strcmp(command, "idle") != 0) {
    return take_reading(self, rest, strcmp(command, "guess") == 0);
  }
  secstream_status status = SECSTREAM_OK;
  bool more = true;
  for (int64_t slices = next_number(&rest); more && slices > 0; slices--) {
    status = secstream_precompute(self->device, &more);
  }
  return status;
}

int main(void) {
  static puppet self;
  secstream_openssl_crypto(&self.crypto);
  self.crypto.context = &self;
  self.crypto.random = draw;
  self.locale = (secstream_locale){&self, zone_offset, map_case};
  while (exchange(self.line)) {
    self.envelope.length = 0;
    secstream_status status = obey(&self, self.line);
    printf("done");
    print_bytes(self.device == NULL ? (secstream_bytes){0} : secstream_fault(self.device));
    printf(" %" PRIu32, self.envelope.partition);
    print_bytes((secstream_bytes){self.envelope.data, self.envelope.length});
    printf(" %s\n", secstream_status_text(status));
  }
  return 0;
}
