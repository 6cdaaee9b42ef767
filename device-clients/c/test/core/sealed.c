#include "fixture.h"

static const char provision_text[] = "\001credential's id.device pseudonym"
                                     "a secret that has just 32 bytes.";

static secstream_bytes key_for(fixture *f, const char *purpose, uint8_t *key) {
  secstream_bytes parts[] = {ss_string("sealed-bundle"), ss_string(purpose)};
  EXPECT(OK, ss_derive(&f->crypto, ss_string(provision_text + 33), parts, 2, key, 32));
  return (secstream_bytes){key, 32};
}

static message new_ask(fixture *f) {
  const uint64_t holding[] = {0x0102030405060708, 9};
  message ask = {.length = 0};
  EXPECT(OK, secstream_ask(&f->crypto, ss_string(provision_text), holding, 2, ask.data,
                           sizeof ask.data, &ask.length));
  return ask;
}

static message answer_to(fixture *f, const message *ask, uint8_t news, secstream_bytes bundle) {
  message answer = {.data = {1, 2, 3}, .length = SECSTREAM_ANSWER_BYTES + bundle.length};
  uint8_t key[32];
  answer.data[13] = news;
  memcpy(answer.data + 14, bundle.data, bundle.length);
  CHECK(f->crypto.gcm_seal(f, key_for(f, "answer", key), answer.data + 1,
                           ss_slice(bytes_of(ask), 17, 33), answer.data + 13, 1 + bundle.length,
                           answer.data + 14 + bundle.length));
  return answer;
}

static secstream_status open_answer(fixture *f, const message *ask, message answer,
                                    message *bundle) {
  secstream_bytes found = ss_string("");
  secstream_status status = secstream_open_answer(
      &f->crypto, ss_string(provision_text), bytes_of(ask), answer.data, answer.length, &found);
  *bundle = message_of(found);
  return status;
}

static void an_ask_names_its_credential_and_key_sets_under_a_tag(fixture *f) {
  message ask = new_ask(f);
  CHECK(ask.length == 66 && memcmp(ask.data, provision_text, 17) == 0 && ask.data[33] == 2);
  CHECK(ask.data[34] == 1 && ask.data[41] == 8 && ask.data[49] == 9);
  uint8_t key[32];
  uint8_t hash[32];
  secstream_bytes tagged = {ask.data, 50};
  CHECK(f->crypto.hmac_sha256(f, key_for(f, "ask", key), &tagged, 1, hash));
  CHECK(memcmp(hash, ask.data + 50, 16) == 0);
  secstream_bytes provision = ss_string(provision_text);
  CHECK(ss_equal(secstream_provision_pseudonym(provision), ss_string("device pseudonym")));
  EXPECT(SHORT_OUTPUT, secstream_ask(&f->crypto, provision, NULL, 0, f->out, 49, &ask.length));
  EXPECT(INVALID_ARGUMENT,
         secstream_ask(&f->crypto, ss_slice(provision, 0, 64), NULL, 0, f->out, 50, &ask.length));
  CHECK(untouched(f->out, sizeof f->out));
}

static void an_answer_opens_only_whole_and_for_its_own_ask(fixture *f) {
  message ask = new_ask(f);
  message later = new_ask(f);
  message answer = answer_to(f, &ask, 1, bytes_of(&f->bundle));
  message bundle;
  EXPECT(OK, open_answer(f, &ask, answer, &bundle));
  CHECK(ss_equal(bytes_of(&bundle), bytes_of(&f->bundle)));
  EXPECT(BUNDLE_ALTERED, open_answer(f, &later, answer, &bundle));
  answer.length--;
  EXPECT(BUNDLE_ALTERED, open_answer(f, &ask, answer, &bundle));
  answer.length = SECSTREAM_ANSWER_BYTES - 1;
  EXPECT(BUNDLE_CUT_OFF, open_answer(f, &ask, answer, &bundle));
  EXPECT(REVOKED, open_answer(f, &ask, answer_to(f, &ask, 2, ss_string("")), &bundle));
  EXPECT(OK, open_answer(f, &ask, answer_to(f, &ask, 0, ss_string("")), &bundle));
  CHECK(bundle.length == 0);
}

rule *const sealed_rules[] = {an_ask_names_its_credential_and_key_sets_under_a_tag,
                              an_answer_opens_only_whole_and_for_its_own_ask, NULL};
