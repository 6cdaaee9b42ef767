/* An enrolled device's calls to its key manager. */
#ifndef SECSTREAM_LINUX_KEY_CLIENT_H
#define SECSTREAM_LINUX_KEY_CLIENT_H

#include "https.h"

typedef struct {
  const sl_folder *folder;
  sl_listener listener;
  sl_https https;
} sl_key_client;

typedef struct {
  /* Empty if the device has its group's active key set. */
  sl_buffer bundle;
  int64_t pause_millis;
} sl_key_news;

/* See sl_https for `stop`. Close it even if this fails. */
secstream_status sl_key_client_open(sl_key_client *client, const sl_folder *folder,
                                    sl_listener listener, int stop, secstream_linux_error *error);

void sl_key_client_close(sl_key_client *client);

/* Sends a BundleRequest, and renews the certificate if the answer asks for that. */
secstream_status sl_ask_for_keys(sl_key_client *client, const uint64_t *holding, size_t count,
                                 bool wait, sl_key_news *news, secstream_linux_error *error);

/* Fetches and stores the bundle of a device that has none. `holding` starts with zero, if any. */
secstream_status sl_fetch_bundle(sl_key_client *client, const uint64_t *holding, size_t count,
                                 sl_buffer *bundle, secstream_linux_error *error);

#endif
