#include "fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef SS_TRACK_SECRETS
#include "secstream_openssl.h"
#endif

static secstream_bytes *fixed;
static bool (*port_random)(void *context, uint8_t *out, size_t length);

void fixture_require(bool holds, const char *name, const char *rule, int line) {
  if (!holds) {
    (void)fprintf(stderr, "%s: line %d requires %s\n", name, line, rule);
    _Exit(1);
  }
}

void fixture_fix_randomness(secstream_bytes *bytes) { fixed = bytes; }

static bool draw(void *context, uint8_t *out, size_t length) {
  if (fixed == NULL) {
    return port_random(context, out, length);
  }
  if (length > fixed->length) {
    return false;
  }
  memcpy(out, fixed->data, length);
  *fixed = (secstream_bytes){fixed->data + length, fixed->length - length};
  return true;
}

void fixture_open_port(fixture_port *port, const char *name) {
  const uint8_t seed[SECSTREAM_BEARSSL_SEED_BYTES] = {7};
  secstream_bearssl_crypto(&port->crypto, &port->bearssl);
  REQUIRE(name, secstream_bearssl_seed(&port->bearssl, (secstream_bytes){seed, sizeof seed}) ==
                    SECSTREAM_OK);
#ifndef SS_TRACK_SECRETS
  if (strcmp(name, "openssl") == 0) {
    secstream_openssl_crypto(&port->crypto);
  }
#endif
  port_random = port->crypto.random;
  port->crypto.random = draw;
}

static int next_byte(void *source) { return fgetc(source); }

void fixture_open_file(case_file *file, const char *path) {
  *file = (case_file){.next_byte = next_byte, .source = fopen(path, "r")};
  REQUIRE(path, file->source != NULL);
}

/* Not zeroed, as a caller's memory need not be. */
static void *allocate(size_t bytes) {
  void *memory = bytes == 0 ? NULL : malloc(bytes);
  return memory == NULL ? NULL : memset(memory, 0xA5, bytes);
}

secstream_status fixture_open(fixture *test, const fixture_port *port, const ss_column *column) {
  *test = (fixture){.scheme = ss_scheme_of(column->scheme)};
  secstream_status status = test->scheme->measure(column, &test->sizes);
  if (status != SECSTREAM_OK) {
    return status;
  }
  test->cipher =
      (ss_cipher){&port->crypto, allocate(test->sizes.state), allocate(test->sizes.scratch)};
  test->item = allocate(test->sizes.pool_item);
  test->out = allocate(test->sizes.ciphertext);
  return test->scheme->start(&test->cipher, column);
}

void fixture_close(fixture *test) {
  free(test->cipher.state);
  free(test->cipher.scratch);
  free(test->item);
  free(test->out);
  *test = (fixture){0};
}

/* Other columns use the scratch between any two calls. */
static void spoil_scratch(const fixture *test) {
  if (test->cipher.scratch != NULL) {
    memset(test->cipher.scratch, 0x5A, test->sizes.scratch);
  }
}

bool fixture_precompute(fixture *test, size_t slices) {
  bool whole = false;
  for (size_t i = 0; i < slices && !whole; i++) {
    spoil_scratch(test);
    REQUIRE("a slice", test->scheme->precompute(&test->cipher, test->item, &whole) == SECSTREAM_OK);
  }
  return whole;
}

secstream_status fixture_encrypt(fixture *test, ss_plain plain, uint64_t sequence, void *item) {
  spoil_scratch(test);
  return test->scheme->encrypt(&test->cipher, &plain, sequence, item, test->out, &test->length);
}
