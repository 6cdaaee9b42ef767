#include "key_updates.h"

#include <unistd.h>

#include <openssl/rand.h>

enum {
  /* A device that starts would rather not send under keys that were replaced while it was off. */
  FIRST_CONTACT_MILLIS = 3000,
  SHORTEST_PAUSE_MILLIS = 250,
  DRAINING_PAUSE_MILLIS = 1000,
  LONGEST_PAUSE_MILLIS = 60000,
  /* The key manager's limit. */
  MOST_HELD = 64
};

static secstream_status store(sl_key_updates *updates, secstream_linux_error *error) {
  if (updates->unstored.length == 0) {
    return SECSTREAM_OK;
  }
  secstream_status status = sl_folder_write(updates->client->folder, SL_BUNDLE_FILE,
                                            sl_bytes_of(&updates->unstored), 0, error);
  if (status == SECSTREAM_OK) {
    sl_discard(&updates->unstored);
    updates->stored_key_set = sl_encryptor_key_set(updates->encryptor);
  }
  return status;
}

/* The current key set comes first. */
static secstream_status list_holding(sl_key_updates *updates, uint64_t *holding, size_t *count,
                                     secstream_linux_error *error) {
  uint64_t others[MOST_HELD - 1] = {updates->stored_key_set};
  size_t spooled = 0;
  secstream_status status =
      sl_spool_key_sets(updates->encryptor->spool, others + 1, MOST_HELD - 2, &spooled, error);
  holding[0] = sl_encryptor_key_set(updates->encryptor);
  *count = 1;
  for (size_t i = 0; i <= spooled; i++) {
    if (others[i] != holding[0]) {
      holding[(*count)++] = others[i];
    }
  }
  return status;
}

static secstream_status ask(sl_key_updates *updates, int64_t *pause_millis,
                            secstream_linux_error *error) {
  uint64_t holding[MOST_HELD];
  size_t count = 0;
  sl_key_news news = {0};
  /* If this fails, the stored key set stays among those held. */
  store(updates, NULL);
  secstream_status status = list_holding(updates, holding, &count, error);
  bool settled = count == 1;
  if (status == SECSTREAM_OK) {
    bool wait = settled && sl_await(updates->contacted, 0);
    status = sl_ask_for_keys(updates->client, holding, count, wait, &news, error);
  }
  *pause_millis = settled ? news.pause_millis : DRAINING_PAUSE_MILLIS;
  if (status == SECSTREAM_OK && news.bundle.length > 0) {
    *pause_millis = SHORTEST_PAUSE_MILLIS;
    status = sl_encryptor_switch(updates->encryptor, sl_bytes_of(&news.bundle), error);
    if (status == SECSTREAM_OK) {
      sl_discard(&updates->unstored);
      updates->unstored = news.bundle;
      return store(updates, error);
    }
  }
  sl_discard(&news.bundle);
  return status;
}

/* Spread out, so that a fleet does not call all at once when the server is back. */
static int64_t about(int64_t millis) {
  uint32_t chance = 0;
  (void)RAND_bytes((uint8_t *)&chance, sizeof chance);
  return millis / 2 + chance % (millis / 2 + 1);
}

static void *keep_asking(void *argument) {
  sl_key_updates *updates = argument;
  int stop = updates->client->https.stop;
  int64_t back_off = SHORTEST_PAUSE_MILLIS;
  int64_t pause = 0;
  while (!updates->revoked && !sl_await(stop, about(pause))) {
    secstream_linux_error problem;
    secstream_status status = ask(updates, &pause, &problem);
    if (status == SECSTREAM_OK) {
      back_off = SHORTEST_PAUSE_MILLIS;
    } else if (status == SECSTREAM_REVOKED) {
      updates->revocation = problem;
      updates->revoked = true;
    } else {
      if (back_off == SHORTEST_PAUSE_MILLIS && !sl_await(stop, 0)) {
        sl_warn(&updates->client->listener, "the device works on with the keys that it has: %s",
                problem.text);
      }
      pause = back_off;
      back_off = 2 * back_off < LONGEST_PAUSE_MILLIS ? 2 * back_off : LONGEST_PAUSE_MILLIS;
    }
    sl_raise(updates->contacted);
  }
  return NULL;
}

/* No key set is in use, but those of the buffer are still held. */
static secstream_status fetch_again(sl_key_updates *updates, sl_buffer *bundle,
                                    secstream_linux_error *error) {
  uint64_t holding[MOST_HELD] = {0};
  size_t spooled = 0;
  secstream_status status =
      sl_spool_key_sets(updates->encryptor->spool, holding + 1, MOST_HELD - 1, &spooled, error);
  size_t count = spooled == 0 ? 0 : 1 + spooled;
  return status != SECSTREAM_OK ? status
                                : sl_fetch_bundle(updates->client, holding, count, bundle, error);
}

/* The stored bundle or, if that is missing or damaged, the key manager's. */
static secstream_status use_first_bundle(sl_key_updates *updates, secstream_linux_error *error) {
  const sl_folder *folder = updates->client->folder;
  sl_buffer bundle = {0};
  secstream_linux_error problem;
  secstream_status status = sl_folder_read(folder, SL_BUNDLE_FILE, &bundle, &problem);
  if (status == SECSTREAM_OK) {
    status = sl_encryptor_switch(updates->encryptor, sl_bytes_of(&bundle), &problem);
  }
  sl_discard(&bundle);
  if (status != SECSTREAM_OK) {
    sl_warn(&updates->client->listener, "the keys in %s are fetched again: %s", folder->path,
            problem.text);
    status = fetch_again(updates, &bundle, error);
    if (status == SECSTREAM_OK) {
      status = sl_encryptor_switch(updates->encryptor, sl_bytes_of(&bundle), error);
    }
    sl_discard(&bundle);
  }
  return status;
}

secstream_status sl_key_updates_start(sl_key_updates *updates, sl_key_client *client,
                                      sl_encryptor *encryptor, secstream_linux_error *error) {
  updates->client = client;
  updates->encryptor = encryptor;
  updates->contacted = sl_new_event();
  secstream_status status = use_first_bundle(updates, error);
  if (status != SECSTREAM_OK) {
    return status;
  }
  updates->stored_key_set = sl_encryptor_key_set(encryptor);
  updates->started =
      updates->contacted >= 0 && sl_start_thread(&updates->thread, keep_asking, updates);
  if (!updates->started) {
    return SL_FAIL(error, SECSTREAM_PLATFORM_FAILED, "cannot start a thread");
  }
  sl_await(updates->contacted, FIRST_CONTACT_MILLIS);
  return sl_unless_revoked(updates, error);
}

secstream_status sl_unless_revoked(const sl_key_updates *updates, secstream_linux_error *error) {
  return updates->revoked
             ? SL_FAIL(error, SECSTREAM_REVOKED, "%s, and its readings no longer count",
                       updates->revocation.text)
             : SECSTREAM_OK;
}

void sl_key_updates_end(sl_key_updates *updates) {
  if (updates->started) {
    pthread_join(updates->thread, NULL);
  }
  if (updates->client != NULL && updates->contacted >= 0) {
    close(updates->contacted);
  }
  sl_discard(&updates->unstored);
}
