/* A column's cipher in memory of just its measured size, and randomness that can be fixed. */
#ifndef SECSTREAM_FIXTURE_H
#define SECSTREAM_FIXTURE_H

#include "case_file.h"
#include "secstream_bearssl.h"

/* Ends the test unless the rule holds, and names the case. */
#define REQUIRE(name, rule) fixture_require((rule), (name), #rule, __LINE__)
void fixture_require(bool holds, const char *name, const char *rule, int line);

typedef struct {
  secstream_crypto crypto;
  secstream_bearssl bearssl;
} fixture_port;

/* "openssl" or "bearssl". */
void fixture_open_port(fixture_port *port, const char *name);

/* Until the next call, every port draws these bytes and fails after them. NULL ends that. */
void fixture_fix_randomness(secstream_bytes *bytes);

/* Close its `source` with fclose. */
void fixture_open_file(case_file *file, const char *path);

typedef struct {
  const ss_scheme *scheme;
  ss_cipher cipher;
  ss_sizes sizes;
  void *item;
  uint8_t *out;
  size_t length;
} fixture;

/* Long Paillier keys take long, and run the same code as short ones. */
static inline bool fixture_is_slow(const ss_column *column) { return column->key.length > 512; }

/* Call fixture_close whatever this returns. */
secstream_status fixture_open(fixture *test, const fixture_port *port, const ss_column *column);
void fixture_close(fixture *test);

/* Does up to so many slices, and says whether the item is whole. */
bool fixture_precompute(fixture *test, size_t slices);

secstream_status fixture_encrypt(fixture *test, ss_plain plain, uint64_t sequence, void *item);

#endif
