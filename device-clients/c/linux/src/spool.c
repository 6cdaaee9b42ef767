#include "spool.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
  LEAST_BYTES = 32 << 10,
  DEFAULT_BYTES = 16 << 20,
  LEAST_BLOCKS = 8,
  MOST_BLOCK_BYTES = 1 << 20
};

static const size_t MOST_BYTES = (size_t)2 << 30;
static const char FILE_NAME[] = "outbox.ring";

static bool noted(sl_spool *spool, bool done) {
  spool->failure = done ? spool->failure : errno;
  return done;
}

static bool read_file(void *context, uint32_t offset, uint8_t *out, size_t length) {
  sl_spool *spool = context;
  errno = EIO;
  return noted(spool, pread(spool->file, out, length, offset) == (ssize_t)length);
}

static bool write_file(void *context, uint32_t offset, const uint8_t *data, size_t length) {
  sl_spool *spool = context;
  spool->unsynced = true;
  return noted(spool, sl_write_at(spool->file, offset, data, length));
}

static bool erase_file(void *context, uint32_t block) {
  uint32_t size = ((sl_spool *)context)->outbox.storage.block_bytes;
  uint8_t ones[4096];
  memset(ones, 0xFF, sizeof ones);
  bool erased = true;
  for (uint32_t done = 0; erased && done < size; done += sizeof ones) {
    erased = write_file(context, block * size + done, ones,
                        size - done < sizeof ones ? size - done : sizeof ones);
  }
  return erased;
}

static bool sync_file(void *context) {
  sl_spool *spool = context;
  bool synced = !spool->unsynced || noted(spool, fdatasync(spool->file) == 0);
  spool->unsynced = false;
  return synced;
}

/* The blocks follow from the file's size, so that nothing else has to be kept. */
static uint32_t block_bytes_for(size_t bytes) {
  return bytes / LEAST_BLOCKS < MOST_BLOCK_BYTES ? (uint32_t)(bytes / LEAST_BLOCKS)
                                                 : MOST_BLOCK_BYTES;
}

static secstream_status explained(const sl_spool *spool, secstream_status status,
                                  secstream_linux_error *error) {
  const char *path = spool->folder->path;
  switch (status) {
    case SECSTREAM_STORAGE_FAILED:
      errno = spool->failure;
      return sl_folder_failure(spool->folder, "use", FILE_NAME, error);
    case SECSTREAM_FULL:
      return SL_FAIL(error, status,
                     "the buffer in %s is full, with %u envelopes that Kafka has not confirmed",
                     path, (unsigned)spool->outbox.count);
    case SECSTREAM_OUT_OF_RANGE:
      return SL_FAIL(error, SECSTREAM_SHORT_MEMORY,
                     "the buffer in %s is too small for this app's envelopes; make it larger",
                     path);
    case SECSTREAM_SHORT_OUTPUT:
      return SL_FAIL(error, status, "the buffer in %s has envelopes of too many key sets", path);
    case SECSTREAM_REFUSED:
    case SECSTREAM_INVALID_ARGUMENT:
      return SL_FAIL(error, SECSTREAM_STORAGE_FAILED,
                     "%s/%s is cut off or of a newer format; remove it to give up its readings",
                     path, FILE_NAME);
    default:
      return sl_explained(error, status);
  }
}

/* Ends a turn that began with sl_lock. */
static secstream_status release(sl_spool *spool, secstream_status status,
                                secstream_linux_error *error) {
  if (spool->outbox.damaged > 0) {
    sl_warn(&spool->listener, "%u envelopes in %s/%s were damaged on the disk, and are lost",
            (unsigned)spool->outbox.damaged, spool->folder->path, FILE_NAME);
    spool->outbox.damaged = 0;
  }
  status = explained(spool, status, error);
  sl_unlock(&spool->lock);
  return status;
}

static secstream_status open_file(sl_spool *spool, size_t *bytes, secstream_linux_error *error) {
  struct stat facts;
  spool->file = openat(spool->folder->descriptor, FILE_NAME, O_RDWR | O_CLOEXEC);
  if (spool->file < 0 || fstat(spool->file, &facts) != 0) {
    return sl_folder_failure(spool->folder, "open", FILE_NAME, error);
  }
  *bytes = (size_t)facts.st_size;
  uint32_t block_bytes = block_bytes_for(*bytes);
  secstream_storage storage = {.context = spool,
                               .blocks = block_bytes == 0 ? 0 : (uint32_t)(*bytes / block_bytes),
                               .block_bytes = block_bytes,
                               .write_bytes = 1,
                               .read = read_file,
                               .write = write_file,
                               .erase = erase_file,
                               .sync = sync_file};
  /* A client that was killed may have left writes in the page cache. */
  spool->unsynced = true;
  sl_lock(&spool->lock);
  return release(spool, secstream_outbox_open(&spool->outbox, &storage), error);
}

secstream_status sl_spool_open(sl_spool *spool, const sl_folder *folder, size_t bytes,
                               sl_listener listener, secstream_linux_error *error) {
  *spool = (sl_spool){.folder = folder,
                      .listener = listener,
                      .added = sl_new_event(),
                      .lock = SL_FAIR_LOCK,
                      .file = -1};
  if (spool->added < 0) {
    return sl_folder_failure(folder, "open", FILE_NAME, error);
  }
  if (bytes != 0 && (bytes < LEAST_BYTES || bytes > MOST_BYTES)) {
    return SL_FAIL(error, SECSTREAM_INVALID_ARGUMENT, "the buffer must have 32 KiB to 2 GiB");
  }
  size_t found = 0;
  if (sl_folder_has(folder->path, FILE_NAME)) {
    secstream_status status = open_file(spool, &found, error);
    if (status != SECSTREAM_OK || bytes == 0 || bytes == found) {
      return status;
    }
    if (spool->outbox.count > 0) {
      sl_warn(&listener, "the buffer keeps its %zu bytes until it is opened empty", found);
      return SECSTREAM_OK;
    }
    close(spool->file);
    spool->file = -1;
  }
  secstream_status status = sl_folder_write(folder, FILE_NAME, (secstream_bytes){0},
                                            bytes == 0 ? DEFAULT_BYTES : bytes, error);
  return status != SECSTREAM_OK ? status : open_file(spool, &found, error);
}

void sl_spool_close(sl_spool *spool) {
  if (spool->folder != NULL && spool->file >= 0) {
    sync_file(spool);
    close(spool->file);
  }
  if (spool->folder != NULL && spool->added >= 0) {
    close(spool->added);
  }
}

secstream_status sl_spool_room(sl_spool *spool, size_t count, size_t length,
                               secstream_linux_error *error) {
  sl_lock(&spool->lock);
  return release(spool, secstream_outbox_room(&spool->outbox, count, SECSTREAM_TOPIC_BYTES, length),
                 error);
}

secstream_status sl_spool_add(sl_spool *spool, const secstream_envelope *envelope, uint64_t key_set,
                              secstream_linux_error *error) {
  secstream_route route = {.topic = (const char *)envelope->topic.data,
                           .topic_length = envelope->topic.length,
                           .partition = envelope->partition,
                           .key_set = key_set};
  secstream_bytes bytes = {envelope->data, envelope->length};
  sl_lock(&spool->lock);
  secstream_status status =
      release(spool, secstream_outbox_add(&spool->outbox, &route, bytes), error);
  sl_raise(spool->added);
  return status;
}

sl_parcel *sl_spool_next(sl_spool *spool, uint64_t after, secstream_outbox_entry *entry) {
  sl_lock(&spool->lock);
  sl_parcel *parcel = NULL;
  secstream_status status = secstream_outbox_next(&spool->outbox, after, entry, NULL, 0);
  /* More than once only if the envelope proves damaged, and the next is longer. */
  while (status == SECSTREAM_SHORT_OUTPUT) {
    free(parcel);
    parcel = malloc(sizeof *parcel + entry->length);
    status = parcel == NULL ? SECSTREAM_SHORT_MEMORY
                            : secstream_outbox_next(&spool->outbox, after, entry, parcel->bytes,
                                                    entry->length);
  }
  if (release(spool, status, NULL) != SECSTREAM_OK || parcel == NULL) {
    free(parcel);
    return NULL;
  }
  parcel->id = entry->id;
  parcel->length = entry->length;
  return parcel;
}

void sl_spool_remove(sl_spool *spool, uint64_t id) {
  sl_lock(&spool->lock);
  /* The outbox remembers a failure, and the caller hears of it at its next call. */
  release(spool, secstream_outbox_remove(&spool->outbox, id), NULL);
}

secstream_status sl_spool_sync(sl_spool *spool, secstream_linux_error *error) {
  sl_lock(&spool->lock);
  return release(spool, secstream_outbox_sync(&spool->outbox), error);
}

uint32_t sl_spool_count(sl_spool *spool) {
  sl_lock(&spool->lock);
  uint32_t count = spool->outbox.count;
  sl_unlock(&spool->lock);
  return count;
}

secstream_status sl_spool_key_sets(sl_spool *spool, uint64_t *key_sets, size_t capacity,
                                   size_t *count, secstream_linux_error *error) {
  sl_lock(&spool->lock);
  return release(spool, secstream_outbox_key_sets(&spool->outbox, key_sets, capacity, count),
                 error);
}
