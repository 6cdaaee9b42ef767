/*
 * Every vector gives Java's bytes, with and without precomputation. Built with SS_TRACK_SECRETS,
 * it marks keys, values and randomness as undefined, so that Valgrind objects to any branch or
 * address that depends on one.
 */
#include <stdio.h>

#include "fixture.h"
#include "schemes/schemes.h"
#include "secstream.h"

#ifdef SS_TRACK_SECRETS
#define HIDE(bytes) ((void)VALGRIND_MAKE_MEM_UNDEFINED((bytes).data, (bytes).length))
#define SHOW(data, length) ((void)VALGRIND_MAKE_MEM_DEFINED(data, length))
/* Valgrind is slow, and objects to the first reading if to any. */
static const bool BRIEF = true;
#else
#define HIDE(bytes) ((void)(bytes))
#define SHOW(data, length) ((void)0)
static const bool BRIEF = false;
#endif

typedef struct {
  fixture_port port;
  case_file file;
  fixture column;
  bool precomputed;
  size_t readings; /* of this column */
  uint8_t rooms[4][CASE_VALUE_BYTES];
} run;

static bool has_public_key(ss_scheme_id id) {
  return id == SS_PAILLIER || id == SS_PAILLIER_3072 || id == SS_PAILLIER_SUBGROUP ||
         id == SS_ELGAMAL || id == SS_EC_ELGAMAL;
}

static void begin_column(run *test) {
  const ss_column *column = &test->file.column;
  if (!has_public_key(column->scheme)) {
    HIDE(column->key);
  }
  fixture_close(&test->column);
  REQUIRE(test->file.name, fixture_open(&test->column, &test->port, column) == SECSTREAM_OK);
  test->readings = 0;
}

/* Once a column's first item has its randomness, another encryption comes in between. */
static void make_item(run *test, ss_plain plain, secstream_bytes *random) {
  if (test->readings == 1 && random->length > 0) {
    for (size_t undrawn = random->length; random->length == undrawn;) {
      REQUIRE(test->file.name, !fixture_precompute(&test->column, 1));
    }
    fixture_fix_randomness(NULL);
    REQUIRE(test->file.name, fixture_encrypt(&test->column, plain, 0, NULL) == SECSTREAM_OK);
    fixture_fix_randomness(random);
  }
  REQUIRE(test->file.name, fixture_precompute(&test->column, SIZE_MAX));
}

static void check_reading(run *test) {
  const char *name = test->file.name;
  fixture *column = &test->column;
  uint64_t sequence = case_number(&test->file);
  ss_plain plain = case_value(&test->file, test->rooms[0]);
  secstream_bytes random = case_value(&test->file, test->rooms[1]).bytes;
  secstream_bytes expected = case_value(&test->file, test->rooms[2]).bytes;
  test->readings++;
  if (BRIEF && (test->readings > 1 || fixture_is_slow(&test->file.column))) {
    return;
  }
  HIDE(random);
  if (test->file.column.scheme != SS_SEARCH) {
    HIDE(plain.bytes);
  }
  fixture_fix_randomness(&random);
  void *item = test->precomputed ? column->item : NULL;
  if (item != NULL) {
    make_item(test, plain, &random);
  }
  REQUIRE(name, fixture_encrypt(column, plain, sequence, item) == SECSTREAM_OK);
  fixture_fix_randomness(NULL);
  SHOW(column->out, column->length);
  REQUIRE(name, random.length == 0);
  REQUIRE(name, column->length == expected.length);
  REQUIRE(name, memcmp(column->out, expected.data, expected.length) == 0);
}

static void check_ff1(run *test) {
  unsigned radix = (unsigned)case_number(&test->file);
  secstream_bytes key = case_value(&test->file, test->rooms[0]).bytes;
  secstream_bytes tweak = case_value(&test->file, test->rooms[1]).bytes;
  secstream_bytes plain = case_value(&test->file, test->rooms[2]).bytes;
  secstream_bytes expected = case_value(&test->file, test->rooms[3]).bytes;
  HIDE(key);
  HIDE(plain);
  REQUIRE("ff1", secstream_ff1_encrypt(&test->port.crypto, key, tweak, radix, test->rooms[2],
                                       plain.length) == SECSTREAM_OK);
  SHOW(plain.data, plain.length);
  REQUIRE("ff1", memcmp(plain.data, expected.data, expected.length) == 0);
}

static int64_t read_integer(run *test) {
  secstream_bytes bytes = case_value(&test->file, test->rooms[2]).bytes;
  uint64_t number = 0;
  for (size_t i = sizeof number; i > 0; i--) {
    number = number << 8 | ss_signed_byte(bytes, i - 1);
  }
  return (int64_t)number;
}

static void check_ff1_integer(run *test) {
  secstream_bytes key = case_value(&test->file, test->rooms[0]).bytes;
  secstream_bytes tweak = case_value(&test->file, test->rooms[1]).bytes;
  int64_t min = read_integer(test);
  int64_t max = read_integer(test);
  int64_t number = read_integer(test);
  REQUIRE("ff1-integer", secstream_ff1_encrypt_integer(&test->port.crypto, key, tweak, min, max,
                                                       &number) == SECSTREAM_OK);
  REQUIRE("ff1-integer", number == read_integer(test));
}

static void check_file(run *test, const char *path) {
  char word[CASE_WORD_BYTES];
  size_t vectors = 0;
  fixture_open_file(&test->file, path);
  for (; case_next(&test->file, word); vectors++) {
    if (strcmp(word, "begin") == 0) {
      begin_column(test);
    } else if (strcmp(word, "reading") == 0) {
      check_reading(test);
    } else if (strcmp(word, "ff1") == 0) {
      check_ff1(test);
    } else {
      REQUIRE(word, strcmp(word, "ff1-integer") == 0);
      check_ff1_integer(test);
    }
  }
  REQUIRE(path, !test->file.malformed && vectors > 0);
  fixture_close(&test->column);
  (void)fclose(test->file.source);
}

int main(int count, char **arguments) {
  static run test;
  REQUIRE("usage: vectors FILE PORT", count == 3);
  fixture_open_port(&test.port, arguments[2]);
  check_file(&test, arguments[1]);
  if (!BRIEF) {
    test.precomputed = true;
    check_file(&test, arguments[1]);
  }
  return 0;
}
