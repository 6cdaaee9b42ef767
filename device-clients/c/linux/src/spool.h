/* The outbox in a file of the device's folder. Thread-safe. */
#ifndef SECSTREAM_LINUX_SPOOL_H
#define SECSTREAM_LINUX_SPOOL_H

#include "background.h"
#include "folder.h"
#include "secstream.h"

typedef struct {
  const sl_folder *folder;
  sl_listener listener;
  /* An event that each addition raises. */
  int added;
  sl_fair_lock lock;
  secstream_outbox outbox;
  int file;
  int failure;
  bool unsynced;
} sl_spool;

/* An envelope on its way. The caller frees it. */
typedef struct {
  uint64_t id;
  size_t length;
  uint8_t bytes[];
} sl_parcel;

/* Close it even if this fails. */
secstream_status sl_spool_open(sl_spool *spool, const sl_folder *folder, size_t bytes,
                               sl_listener listener, secstream_linux_error *error);

void sl_spool_close(sl_spool *spool);

/* Whether so many envelopes of this length would be taken, whatever their topics. */
secstream_status sl_spool_room(sl_spool *spool, size_t count, size_t length,
                               secstream_linux_error *error);

secstream_status sl_spool_add(sl_spool *spool, const secstream_envelope *envelope, uint64_t key_set,
                              secstream_linux_error *error);

/* The oldest after this id, or NULL. */
sl_parcel *sl_spool_next(sl_spool *spool, uint64_t after, secstream_outbox_entry *entry);

void sl_spool_remove(sl_spool *spool, uint64_t id);

secstream_status sl_spool_sync(sl_spool *spool, secstream_linux_error *error);

uint32_t sl_spool_count(sl_spool *spool);

secstream_status sl_spool_key_sets(sl_spool *spool, uint64_t *key_sets, size_t capacity,
                                   size_t *count, secstream_linux_error *error);

#endif
