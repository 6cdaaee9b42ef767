/* The outbox: a bounded queue of envelopes that survives a power cut at any point. */
#ifndef SECSTREAM_OUTBOX_H
#define SECSTREAM_OUTBOX_H

#include "secstream_platform.h"

enum { SECSTREAM_TOPIC_BYTES = 249, SECSTREAM_MOST_WRITE_BYTES = 32 };

/*
 * NOR flash, or a file that acts like it. Offsets count from the start of the first block. Each
 * function gets `context`, and returns false if it fails.
 */
typedef struct {
  void *context;
  /* At least 2. One is always kept spare, and they wear evenly. */
  uint32_t blocks;
  /* Must hold the largest envelope, its topic and 128 bytes. It may span several sectors. */
  uint32_t block_bytes;
  /* A power of two up to SECSTREAM_MOST_WRITE_BYTES. Each write is of whole, aligned units of this
   * size within one block, and no unit is written twice between erasures. */
  uint32_t write_bytes;
  bool (*read)(void *context, uint32_t offset, uint8_t *out, size_t length);
  bool (*write)(void *context, uint32_t offset, const uint8_t *data, size_t length);
  /* Sets each byte of the block to 0xFF. */
  bool (*erase)(void *context, uint32_t block);
  /* Makes all earlier writes last. NULL if each lasts once it has returned, as in flash. */
  bool (*sync)(void *context);
} secstream_storage;

/* Where an envelope goes, and the key set that it is under. */
typedef struct {
  const char *topic; /* needs no terminator */
  size_t topic_length;
  uint32_t partition;
  uint64_t key_set;
} secstream_route;

typedef struct {
  /* Names the envelope for as long as it is held. Later envelopes have greater ids; none has 0. */
  uint64_t id;
  uint64_t key_set;
  uint32_t partition;
  size_t length;
  char topic[SECSTREAM_TOPIC_BYTES + 1];
} secstream_outbox_entry;

/* Not thread-safe. After SECSTREAM_STORAGE_FAILED every call returns that until it is opened again.
 */
typedef struct {
  /* The envelopes that it holds. */
  uint32_t count;
  /* Those found spoilt by a fault of the storage since it was opened. They are lost. */
  uint32_t damaged;
  /* The rest is private. */
  secstream_storage storage;
  uint64_t oldest;
  uint64_t end;
  uint32_t next_number;
  bool failed;
} secstream_outbox;

/*
 * Finds what the storage holds. Storage that was never an outbox is empty, and need not be erased.
 * SECSTREAM_INVALID_ARGUMENT: the sizes are impossible. SECSTREAM_REFUSED: it was written with
 * other sizes or in a newer format; erase all blocks to give that up.
 */
secstream_status secstream_outbox_open(secstream_outbox *outbox, const secstream_storage *storage);

/*
 * Whether `secstream_outbox_add` has room for an envelope: SECSTREAM_OK, SECSTREAM_FULL, or
 * SECSTREAM_OUT_OF_RANGE if no block could hold it.
 */
secstream_status secstream_outbox_room(const secstream_outbox *outbox, size_t topic_length,
                                       size_t envelope_length);

/*
 * Queues an envelope, or fails as `secstream_outbox_room` does: nothing is dropped to make room.
 * After a power cut during the call, or SECSTREAM_STORAGE_FAILED, it is held whole or not at all.
 */
secstream_status secstream_outbox_add(secstream_outbox *outbox, const secstream_route *route,
                                      secstream_bytes envelope);

/*
 * Reads the oldest envelope whose id is above `after`, which is 0 for the oldest of all, and keeps
 * it. SECSTREAM_EMPTY: there is none. SECSTREAM_SHORT_OUTPUT: `entry` is set, and has the length.
 * `out` may be overwritten even if the call fails.
 */
secstream_status secstream_outbox_next(secstream_outbox *outbox, uint64_t after,
                                       secstream_outbox_entry *entry, uint8_t *out,
                                       size_t capacity);

/*
 * Drops an envelope that Kafka has. Any order will do, but space comes back from the oldest on, a
 * block at a time. SECSTREAM_EMPTY: none with this id is held.
 */
secstream_status secstream_outbox_remove(secstream_outbox *outbox, uint64_t id);

/* Where the storage has `sync`, additions and removals are sure to last only after this call. */
secstream_status secstream_outbox_sync(secstream_outbox *outbox);

/*
 * Lists the key sets of the envelopes held, each once and the oldest first. A device reports them
 * when it asks for keys, so that none is destroyed too soon. SECSTREAM_SHORT_OUTPUT: there are more
 * than `capacity`, and the oldest are listed.
 */
secstream_status secstream_outbox_key_sets(secstream_outbox *outbox, uint64_t *key_sets,
                                           size_t capacity, size_t *count);

#endif
