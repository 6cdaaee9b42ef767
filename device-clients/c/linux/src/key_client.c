#include "key_client.h"

#include "message.h"

enum { RENEW_KEY_FIELD = 1, HOLDING_FIELD = 2, WAIT_FIELD = 3, BUNDLE_FIELD = 1, PAUSE_FIELD = 2 };

static secstream_status renew(sl_key_client *client, secstream_linux_error *error) {
  EVP_PKEY *key = NULL;
  sl_buffer request = {0};
  sl_answer answer = {0};
  sl_identity renewed;
  secstream_status status = sl_new_key(&key, error);
  if (status == SECSTREAM_OK) {
    sl_put_public_key(&request, RENEW_KEY_FIELD, key);
    status = sl_https_post(&client->https, "renew", &request, &answer, error);
  }
  if (status == SECSTREAM_OK) {
    status = sl_identity_write(client->folder, key, sl_bytes_of(&answer.body), error);
  }
  if (status == SECSTREAM_OK) {
    status = sl_identity_read(client->folder, &renewed, error);
  }
  if (status == SECSTREAM_OK) {
    sl_https_hang_up(&client->https);
    sl_identity_free(&client->https.identity);
    client->https.identity = renewed;
  }
  EVP_PKEY_free(key);
  sl_discard(&request);
  sl_discard(&answer.body);
  return status;
}

static secstream_status read_news(const sl_answer *answer, sl_key_news *news,
                                  secstream_linux_error *error) {
  sl_message reply;
  if (!sl_parse(sl_bytes_of(&answer->body), &reply)) {
    return SL_FAIL(error, SECSTREAM_UNREACHABLE, "the key manager's answer is damaged");
  }
  news->pause_millis = (uint32_t)reply.number[PAUSE_FIELD];
  secstream_bytes bundle = reply.bytes[BUNDLE_FIELD];
  return sl_append(&news->bundle, bundle.data, bundle.length) ? SECSTREAM_OK
                                                              : SL_OUT_OF_MEMORY(error);
}

secstream_status sl_key_client_open(sl_key_client *client, const sl_folder *folder,
                                    sl_listener listener, int stop, secstream_linux_error *error) {
  *client = (sl_key_client){.folder = folder, .listener = listener};
  sl_buffer line = {0};
  secstream_status status = sl_folder_read(folder, SL_SERVER_FILE, &line, error);
  if (status == SECSTREAM_OK) {
    secstream_bytes url = {line.data, strcspn((const char *)line.data, " \t\r\n")};
    status = sl_https_open(&client->https, url, stop, error);
  }
  sl_discard(&line);
  return status != SECSTREAM_OK ? status : sl_identity_read(folder, &client->https.identity, error);
}

void sl_key_client_close(sl_key_client *client) { sl_https_close(&client->https); }

secstream_status sl_ask_for_keys(sl_key_client *client, const uint64_t *holding, size_t count,
                                 bool wait, sl_key_news *news, secstream_linux_error *error) {
  if (X509_cmp_current_time(X509_get0_notAfter(client->https.identity.certificate)) < 0) {
    return SL_FAIL(error, SECSTREAM_REFUSED,
                   "the certificate in %s has expired; enrol again, into an empty folder",
                   client->folder->path);
  }
  sl_buffer request = {0};
  for (size_t i = 0; i < count; i++) {
    sl_put_fixed64(&request, HOLDING_FIELD, holding[i]);
  }
  sl_put_number(&request, WAIT_FIELD, wait);
  sl_answer answer = {0};
  secstream_status status = sl_https_post(&client->https, "bundle", &request, &answer, error);
  if (status == SECSTREAM_OK) {
    status = read_news(&answer, news, error);
  }
  secstream_linux_error problem;
  if (status == SECSTREAM_OK && answer.renew && renew(client, &problem) != SECSTREAM_OK) {
    sl_warn(&client->listener, "the certificate in %s is not renewed yet: %s", client->folder->path,
            problem.text);
    /* The server holds no answer back until then, so the device would call without a pause. */
    news->pause_millis = 60000;
  }
  sl_discard(&request);
  sl_discard(&answer.body);
  return status;
}

secstream_status sl_fetch_bundle(sl_key_client *client, const uint64_t *holding, size_t count,
                                 sl_buffer *bundle, secstream_linux_error *error) {
  sl_key_news news = {0};
  secstream_status status = sl_ask_for_keys(client, holding, count, false, &news, error);
  *bundle = news.bundle;
  return status != SECSTREAM_OK
             ? status
             : sl_folder_write(client->folder, SL_BUNDLE_FILE, sl_bytes_of(bundle), 0, error);
}
