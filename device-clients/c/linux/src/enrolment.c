#include "key_client.h"
#include "message.h"
#include "token.h"

enum { CREDENTIAL_FIELD = 1, SECRET_FIELD, KEY_FIELD };

static secstream_status store_server(const sl_folder *folder, secstream_bytes url,
                                     secstream_linux_error *error) {
  sl_buffer line = {0};
  secstream_status status =
      sl_append(&line, url.data, url.length) && sl_append(&line, "\n", 1)
          ? sl_folder_write(folder, SL_SERVER_FILE, sl_bytes_of(&line), 0, error)
          : SL_OUT_OF_MEMORY(error);
  sl_discard(&line);
  return status;
}

static secstream_status spend(const sl_token *token, const sl_folder *folder,
                              secstream_linux_error *error) {
  sl_https https;
  sl_buffer request = {0};
  sl_answer answer = {0};
  secstream_status status = sl_https_open(&https, token->url, -1, error);
  if (status == SECSTREAM_OK) {
    memcpy(https.identity.authority, token->authority.data, SECSTREAM_HASH_BYTES);
    status = sl_enrolling_key(folder, &https.identity.key, error);
  }
  if (status == SECSTREAM_OK) {
    sl_put_bytes(&request, CREDENTIAL_FIELD, token->credential);
    sl_put_bytes(&request, SECRET_FIELD, token->secret);
    sl_put_public_key(&request, KEY_FIELD, https.identity.key);
    status = sl_https_post(&https, "enrol", &request, &answer, error);
  }
  if (status == SECSTREAM_OK) {
    status = store_server(folder, token->url, error);
  }
  if (status == SECSTREAM_OK) {
    status = sl_identity_write(folder, https.identity.key, sl_bytes_of(&answer.body), error);
  }
  sl_discard(&request);
  sl_discard(&answer.body);
  sl_https_close(&https);
  return status;
}

static secstream_status fetch_keys(const sl_folder *folder, secstream_linux_error *error) {
  sl_key_client client;
  sl_buffer bundle = {0};
  secstream_status status = sl_key_client_open(&client, folder, (sl_listener){0}, -1, error);
  if (status == SECSTREAM_OK) {
    status = sl_fetch_bundle(&client, NULL, 0, &bundle, error);
  }
  sl_discard(&bundle);
  sl_key_client_close(&client);
  return status;
}

secstream_status secstream_linux_enrol(const char *token, const char *folder,
                                       secstream_linux_error *error) {
  bool certified = sl_folder_has(folder, SL_IDENTITY_FILE);
  if (certified && sl_folder_has(folder, SL_BUNDLE_FILE)) {
    return SECSTREAM_OK;
  }
  sl_token read = {0};
  sl_folder locked = {0};
  secstream_status status = certified ? SECSTREAM_OK : sl_read_token(token, &read, error);
  if (status == SECSTREAM_OK) {
    status = sl_folder_open(&locked, folder, true, error);
  }
  /* Asked again, since another process may have had the lock in between. */
  if (status == SECSTREAM_OK && !certified && !sl_folder_has(folder, SL_IDENTITY_FILE)) {
    status = spend(&read, &locked, error);
  }
  if (status == SECSTREAM_OK) {
    status = fetch_keys(&locked, error);
  }
  sl_folder_close(&locked);
  sl_discard(&read.wire);
  return status;
}
