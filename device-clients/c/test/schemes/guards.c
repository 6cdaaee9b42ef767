/* What each scheme must refuse, tried on the columns of the vectors. */
#include <stdio.h>

#include "fixture.h"
#include "schemes/modular.h"
#include "secstream.h"

static const uint8_t ONE[] = {1};
static const ss_plain SMALL = {{ONE, 1}, false};

static bool is_all(const void *memory, size_t length, uint8_t byte) {
  bool all = true;
  for (size_t i = 0; i < length; i++) {
    all = all && ((const uint8_t *)memory)[i] == byte;
  }
  return all;
}

static secstream_status open_with_key(const fixture_port *port, ss_column column,
                                      const uint8_t *key, size_t length) {
  fixture test;
  column.key = (secstream_bytes){key, length};
  secstream_status status = fixture_open(&test, port, &column);
  fixture_close(&test);
  return status;
}

static void damaged_keys_are_refused(const fixture_port *port, const case_file *file) {
  const ss_column *column = &file->column;
  size_t length = column->key.length;
  uint8_t key[CASE_COLUMN_BYTES];
  memcpy(key, column->key.data, length);
  REQUIRE(file->name, open_with_key(port, *column, key, 0) == SECSTREAM_BUNDLE_ALTERED);
  REQUIRE(file->name, open_with_key(port, *column, key, 15) == SECSTREAM_BUNDLE_ALTERED);
  if (ss_scheme_of(column->scheme)->precompute == NULL || column->scheme == SS_SMHE) {
    return;
  }
  REQUIRE(file->name, open_with_key(port, *column, key, length - 1) == SECSTREAM_BUNDLE_ALTERED);
  key[0] = 2;
  REQUIRE(file->name, open_with_key(port, *column, key, length) == SECSTREAM_BUNDLE_TOO_NEW);
  key[0] = 1;

  /* The base, or h, becomes 1, which hides nothing. No point of P-256 has x = 1. */
  size_t width = column->scheme == SS_EC_ELGAMAL ? 32
                 : column->scheme == SS_ELGAMAL  ? 256
                                                 : (length - SS_KEY_HEADER_BYTES) / 3 * 2;
  uint8_t *number = key + (column->scheme == SS_ELGAMAL ? SS_KEY_HEADER_BYTES : length - width);
  ss_write_big_endian(number, width, 1);
  REQUIRE(file->name, open_with_key(port, *column, key, length) == SECSTREAM_BUNDLE_ALTERED);
}

static void a_value_out_of_range_writes_nothing(fixture *test, const char *name) {
  uint8_t huge[300] = {0x40};
  ss_plain plain = {SS_ARRAY(huge), false};
  REQUIRE(name, fixture_encrypt(test, plain, 0, test->item) == SECSTREAM_OUT_OF_RANGE);
  huge[0] = 0xC0;
  REQUIRE(name, fixture_encrypt(test, plain, 0, test->item) == SECSTREAM_OUT_OF_RANGE);
  REQUIRE(name, is_all(test->out, test->sizes.ciphertext, 0xA5) && test->length == 0);
}

static void an_item_is_spent_once(fixture *test, const char *name) {
  REQUIRE(name, fixture_encrypt(test, SMALL, 0, test->item) == SECSTREAM_OK);
  REQUIRE(name, is_all(test->item, test->sizes.pool_item - _Alignof(max_align_t), 0));
  REQUIRE(name, fixture_encrypt(test, SMALL, 1, test->item) == SECSTREAM_INVALID_ARGUMENT);
  REQUIRE(name, !fixture_precompute(test, 1));
  REQUIRE(name, fixture_encrypt(test, SMALL, 1, test->item) == SECSTREAM_INVALID_ARGUMENT);
}

static void nothing_is_encrypted_without_entropy(fixture *test, const char *name) {
  secstream_bytes none = SS_LABEL("");
  fixture_fix_randomness(&none);
  REQUIRE(name, fixture_encrypt(test, SMALL, 0, NULL) == SECSTREAM_NO_ENTROPY);
  REQUIRE(name, is_all(test->out, test->sizes.ciphertext, 0xA5));
  fixture_fix_randomness(NULL);
}

/* Two that did would share their r, and show the difference of their values. */
static void no_two_paillier_ciphertexts_agree_mod_n(const fixture_port *port,
                                                    const case_file *file) {
  enum { LIMBS = 64 / SS_LIMB_BYTES, BOOTS = 3, EACH = 16 };
  limb root[LIMBS], wide[2 * LIMBS], whole[2 * LIMBS], seen[BOOTS * EACH][LIMBS];
  ss_limbs_read(root, LIMBS, file->column.key.data + SS_KEY_HEADER_BYTES);
  ss_modulus modulus = ss_modulus_of(root, LIMBS, wide);
  fixture test = {0};
  for (size_t i = 0; i < (size_t)BOOTS * EACH; i++) {
    if (i % EACH == 0) {
      fixture_close(&test);
      REQUIRE(file->name, fixture_open(&test, port, &file->column) == SECSTREAM_OK);
    }
    bool ready = i % 4 < 2 && fixture_precompute(&test, i % 4 == 0 ? 5 : SIZE_MAX);
    REQUIRE(file->name, fixture_encrypt(&test, SMALL, i, ready ? test.item : NULL) == SECSTREAM_OK);
    ss_limbs_read(whole, (size_t)2 * LIMBS, test.out);
    ss_mod_reduce(&modulus, seen[i], whole, (size_t)2 * LIMBS);
    for (size_t j = 0; j < i; j++) {
      REQUIRE(file->name, memcmp(seen[i], seen[j], sizeof root) != 0);
    }
  }
  fixture_close(&test);
}

static void check_column(const fixture_port *port, const case_file *file) {
  damaged_keys_are_refused(port, file);
  if (fixture_is_slow(&file->column)) {
    return;
  }
  fixture test;
  REQUIRE(file->name, fixture_open(&test, port, &file->column) == SECSTREAM_OK);
  if (!test.scheme->deterministic && !test.scheme->uses_sequence) {
    nothing_is_encrypted_without_entropy(&test, file->name);
  }
  REQUIRE(file->name, test.item == NULL || fixture_precompute(&test, SIZE_MAX));
  a_value_out_of_range_writes_nothing(&test, file->name);
  if (test.item != NULL) {
    an_item_is_spent_once(&test, file->name);
  }
  fixture_close(&test);
}

static void ff1_refuses_small_domains_and_foreign_numerals(const secstream_crypto *crypto) {
  const uint8_t secret[16] = {1};
  secstream_bytes key = SS_ARRAY(secret);
  secstream_bytes tweak = {NULL, 0};
  uint8_t digits[] = {10, 10, 10, 10, 10, 10};
  int64_t number = 1000000;
  REQUIRE("ff1",
          secstream_ff1_encrypt(crypto, key, tweak, 11, digits, 5) == SECSTREAM_INVALID_ARGUMENT);
  REQUIRE("ff1",
          secstream_ff1_encrypt(crypto, key, tweak, 10, digits, 6) == SECSTREAM_OUT_OF_RANGE);
  REQUIRE("ff1", secstream_ff1_encrypt_integer(crypto, key, tweak, 2, number, &number) ==
                     SECSTREAM_INVALID_ARGUMENT);
  REQUIRE("ff1", secstream_ff1_encrypt_integer(crypto, key, tweak, 0, number - 1, &number) ==
                     SECSTREAM_OUT_OF_RANGE);
  REQUIRE("ff1", is_all(digits, sizeof digits, 10) && number == 1000000);
}

static void gcm_opens_only_what_it_sealed(const secstream_crypto *crypto) {
  const uint8_t key[32] = {1};
  const uint8_t nonce[SECSTREAM_NONCE_BYTES] = {2};
  uint8_t text[20] = {0};
  uint8_t tag[SECSTREAM_TAG_BYTES];
  for (uint8_t damage = 0; damage < 2; damage++) {
    memset(text, 3, sizeof text);
    REQUIRE("gcm", crypto->gcm_seal(crypto->context, SS_ARRAY(key), nonce, SS_LABEL("a"), text,
                                    sizeof text, tag));
    tag[15] ^= damage;
    REQUIRE("gcm", crypto->gcm_open(crypto->context, SS_ARRAY(key), nonce, SS_LABEL("a"), text,
                                    sizeof text, tag) == !damage);
    REQUIRE("gcm", is_all(text, sizeof text, damage ? 0 : 3));
  }
}

static void bearssl_draws_nothing_until_it_is_seeded(void) {
  fixture_port port;
  uint8_t byte = 0;
  secstream_bearssl_crypto(&port.crypto, &port.bearssl);
  REQUIRE("seed", secstream_bearssl_seed(&port.bearssl, SS_LABEL("short")) == SECSTREAM_NO_ENTROPY);
  REQUIRE("seed", !port.crypto.random(port.crypto.context, &byte, 1));
}

int main(int count, char **arguments) {
  static case_file file;
  fixture_port port;
  char word[CASE_WORD_BYTES];
  bool compared = false;
  REQUIRE("usage: guards FILE PORT", count == 3);
  fixture_open_port(&port, arguments[2]);
  fixture_open_file(&file, arguments[1]);
  while (case_next(&file, word)) {
    if (strcmp(word, "begin") != 0) {
      continue;
    }
    check_column(&port, &file);
    if (strcmp(file.name, "paillier-512") == 0) {
      no_two_paillier_ciphertexts_agree_mod_n(&port, &file);
      compared = true;
    }
  }
  (void)fclose(file.source);
  REQUIRE(arguments[1], compared && !file.malformed);
  ff1_refuses_small_domains_and_foreign_numerals(&port.crypto);
  gcm_opens_only_what_it_sealed(&port.crypto);
  bearssl_draws_nothing_until_it_is_seeded();
  return 0;
}
