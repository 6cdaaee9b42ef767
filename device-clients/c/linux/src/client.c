#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "key_updates.h"
#include "sender.h"

enum { UPKEEP_MILLIS = 200, FLUSH_STEP_MILLIS = 5 };

struct secstream_linux {
  bool defer_sync;
  /* An event that ends both threads. */
  int stop;
  bool sending;
  pthread_t sending_thread;
  sl_folder folder;
  sl_key_client key_client;
  sl_spool spool;
  sl_sender sender;
  sl_encryptor encryptor;
  sl_key_updates updates;
};

static void *keep_sending(void *argument) {
  secstream_linux *client = argument;
  int64_t upkeep_millis = 0;
  while (!client->updates.revoked && !sl_await(client->stop, 0)) {
    /* What fails here stays where it is, and the caller hears of it at its next call. */
    if (sl_steady_millis() >= upkeep_millis) {
      sl_encryptor_drain(&client->encryptor, false, NULL);
      if (!client->defer_sync) {
        sl_spool_sync(&client->spool, NULL);
      }
      upkeep_millis = sl_steady_millis() + UPKEEP_MILLIS;
    }
    sl_sender_step(&client->sender, UPKEEP_MILLIS);
  }
  sl_sender_close(&client->sender);
  return NULL;
}

static secstream_status start(secstream_linux *client, const secstream_linux_config *config,
                              secstream_linux_error *error) {
  sl_listener listener = {config->context, config->warn};
  secstream_status status = sl_folder_open(&client->folder, config->folder, false, error);
  if (status == SECSTREAM_OK) {
    status =
        sl_key_client_open(&client->key_client, &client->folder, listener, client->stop, error);
  }
  if (status == SECSTREAM_OK) {
    status = sl_spool_open(&client->spool, &client->folder, config->outbox_bytes, listener, error);
  }
  if (status == SECSTREAM_OK) {
    status = sl_sender_open(&client->sender, &client->spool, config, error);
  }
  if (status == SECSTREAM_OK) {
    sl_encryptor_open(&client->encryptor, &client->spool, config,
                      sl_valid_from_millis(&client->key_client.https.identity));
    status = sl_key_updates_start(&client->updates, &client->key_client, &client->encryptor, error);
  }
  if (status == SECSTREAM_OK) {
    sl_raise(client->spool.added);
    client->sending = sl_start_thread(&client->sending_thread, keep_sending, client);
    if (!client->sending) {
      status = SL_FAIL(error, SECSTREAM_PLATFORM_FAILED, "cannot start a thread");
    }
  }
  return status;
}

static void end(secstream_linux *client) {
  sl_raise(client->stop);
  if (client->sending) {
    sl_raise(client->spool.added);
    pthread_join(client->sending_thread, NULL);
  }
  sl_key_updates_end(&client->updates);
  sl_encryptor_close(&client->encryptor);
  sl_sender_close(&client->sender);
  sl_spool_close(&client->spool);
  sl_key_client_close(&client->key_client);
  sl_folder_close(&client->folder);
  close(client->stop);
  free(client);
}

secstream_status secstream_linux_open(const secstream_linux_config *config,
                                      secstream_linux **client, secstream_linux_error *error) {
  if (config->folder == NULL) {
    return SL_FAIL(error, SECSTREAM_INVALID_ARGUMENT, "the configuration names no folder");
  }
  if (!sl_folder_has(config->folder, SL_IDENTITY_FILE) && errno == ENOENT) {
    return SL_FAIL(error, SECSTREAM_INVALID_ARGUMENT,
                   "%s holds no certificate; enrol the device first", config->folder);
  }
  secstream_linux *opened = calloc(1, sizeof *opened);
  if (opened == NULL) {
    return SL_OUT_OF_MEMORY(error);
  }
  opened->defer_sync = config->defer_sync;
  opened->stop = sl_new_event();
  if (opened->stop < 0) {
    free(opened);
    return SL_FAIL(error, SECSTREAM_PLATFORM_FAILED, "too many files are open");
  }
  secstream_status status = start(opened, config, error);
  if (status == SECSTREAM_OK) {
    *client = opened;
  } else {
    end(opened);
  }
  return status;
}

secstream_status secstream_linux_publish(secstream_linux *client, const char *stream,
                                         const secstream_value *values, size_t count,
                                         secstream_linux_error *error) {
  secstream_status status = sl_unless_revoked(&client->updates, error);
  if (status == SECSTREAM_OK) {
    status = sl_encryptor_take(&client->encryptor, stream, values, count, error);
  }
  return status != SECSTREAM_OK || client->defer_sync ? status
                                                      : sl_spool_sync(&client->spool, error);
}

secstream_status secstream_linux_kind_of(secstream_linux *client, const char *stream,
                                         const char *field, secstream_kind *kind,
                                         secstream_linux_error *error) {
  return sl_encryptor_kind_of(&client->encryptor, stream, field, kind, error);
}

secstream_status secstream_linux_precompute(secstream_linux *client, bool *more,
                                            secstream_linux_error *error) {
  return sl_encryptor_precompute(&client->encryptor, more, error);
}

secstream_status secstream_linux_speculate(secstream_linux *client, const char *stream,
                                           const secstream_value *values, size_t count, bool *more,
                                           secstream_linux_error *error) {
  return sl_encryptor_speculate(&client->encryptor, stream, values, count, more, error);
}

secstream_status secstream_linux_sync(secstream_linux *client, secstream_linux_error *error) {
  secstream_status status = sl_spool_sync(&client->spool, error);
  return status != SECSTREAM_OK ? status : sl_unless_revoked(&client->updates, error);
}

/* SECSTREAM_UNREACHABLE or _NO_CLOCK while there is reason to wait. */
static secstream_status try_flush(secstream_linux *client, secstream_linux_error *error) {
  secstream_status drained = sl_encryptor_drain(&client->encryptor, true, error);
  uint32_t waiting = sl_spool_count(&client->spool);
  secstream_status status = secstream_linux_sync(client, error);
  if (status != SECSTREAM_OK) {
    return status;
  }
  if (drained == SECSTREAM_FULL || (drained == SECSTREAM_OK && waiting > 0)) {
    return SL_FAIL(error, SECSTREAM_UNREACHABLE,
                   "Kafka has not confirmed %u envelopes; they stay in the buffer in %s",
                   (unsigned)waiting, client->folder.path);
  }
  return drained;
}

secstream_status secstream_linux_flush(secstream_linux *client, int64_t timeout_millis,
                                       secstream_linux_error *error) {
  int64_t began = sl_steady_millis();
  secstream_status status = try_flush(client, error);
  while ((status == SECSTREAM_UNREACHABLE || status == SECSTREAM_NO_CLOCK) &&
         sl_steady_millis() - began < timeout_millis) {
    poll(NULL, 0, FLUSH_STEP_MILLIS);
    status = try_flush(client, error);
  }
  return status;
}

secstream_status secstream_linux_close(secstream_linux *client, secstream_linux_error *error) {
  secstream_linux_error problem;
  secstream_status status = sl_encryptor_drain(&client->encryptor, true, &problem);
  if (status == SECSTREAM_OK) {
    status = sl_spool_sync(&client->spool, error);
  } else {
    sl_describe(error, "readings that were still in memory are lost: %s", problem.text);
  }
  end(client);
  return status;
}
