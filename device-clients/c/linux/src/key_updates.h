/*
 * Keeps a device's keys and certificate current. It tells the key manager of each key set under
 * which Kafka may still get a reading, so that none is destroyed too soon.
 */
#ifndef SECSTREAM_LINUX_KEY_UPDATES_H
#define SECSTREAM_LINUX_KEY_UPDATES_H

#include <stdatomic.h>

#include "encryptor.h"
#include "key_client.h"

typedef struct {
  sl_key_client *client;
  sl_encryptor *encryptor;
  /* The key set in the folder, which a restart would use. */
  uint64_t stored_key_set;
  /* A bundle that is in use, but not in the folder yet. */
  sl_buffer unstored;
  int contacted;
  bool started;
  pthread_t thread;
  atomic_bool revoked;
  secstream_linux_error revocation;
} sl_key_updates;

/*
 * Gives the encryptor its first keys, follows the key manager until the client's `stop` is raised,
 * and waits briefly for the first answer. End it even if this fails.
 */
secstream_status sl_key_updates_start(sl_key_updates *updates, sl_key_client *client,
                                      sl_encryptor *encryptor, secstream_linux_error *error);

secstream_status sl_unless_revoked(const sl_key_updates *updates, secstream_linux_error *error);

void sl_key_updates_end(sl_key_updates *updates);

#endif
