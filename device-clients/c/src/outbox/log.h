/*
 * The outbox's format: a ring of blocks, each a header and then records. Numbers are big-endian.
 *
 *   block header  "SSOB", version (4), blocks (4), block_bytes (4), write_bytes (4), serial (4),
 *                 zeros (4), check (4)
 *   record        header, one unit that is written once the record is removed, topic, envelope
 *   its header    0x5A, the topic's length (1), zeros (2), number (4), the envelope's length (4),
 *                 partition (4), key set (8), the body's check (4), the header's check (4)
 *
 * Serials count blocks from 1, and serial s lies in block s mod blocks. Only the newest blocks - 1
 * serials count, so nothing depends on what a torn erasure leaves in the next block. Checks are
 * CRC-32C. That of a record's header starts with its place, so no leftover passes for a record.
 */
#ifndef SECSTREAM_OUTBOX_LOG_H
#define SECSTREAM_OUTBOX_LOG_H

#include "secstream.h"

enum { SS_LOG_HEADER_BYTES = 32 };

/* A block's serial and an offset in that block. Places only grow. */
typedef uint64_t ss_place;

static inline ss_place ss_place_at(uint32_t serial, uint32_t offset) {
  return serial * (UINT64_C(1) << 32) + offset;
}

static inline uint32_t ss_serial_of(ss_place place) { return (uint32_t)(place >> 32); }

static inline uint32_t ss_offset_of(ss_place place) { return (uint32_t)place; }

typedef struct {
  ss_place place;
  uint64_t key_set;
  /* Counts records, so that a gap shows one whose header is spoilt. */
  uint32_t number;
  uint32_t length;
  uint32_t partition;
  uint32_t body_check;
  uint8_t topic_length;
  bool removed;
} ss_record;

/* A failure of the storage sets `outbox->failed`. From then on these find and write nothing. */

uint64_t ss_log_record_bytes(const secstream_outbox *outbox, size_t topic_length, size_t length);

ss_place ss_log_after(const secstream_outbox *outbox, const ss_record *record);

/* Gives 0 if no block has a header. */
secstream_status ss_log_newest_serial(secstream_outbox *outbox, uint32_t *serial);

/* The first place in the block from which on nothing has been written. */
ss_place ss_log_erased_from(secstream_outbox *outbox, uint32_t serial);

bool ss_log_record_at(secstream_outbox *outbox, ss_place place, ss_record *record);

/* Finds the first record from here to `outbox->end`, past whatever torn writes have left. */
bool ss_log_find(secstream_outbox *outbox, ss_place from, ss_record *record);

bool ss_log_body_is_whole(secstream_outbox *outbox, const ss_record *record);

/* False if the body is not whole. */
bool ss_log_read_body(secstream_outbox *outbox, const ss_record *record, char *topic,
                      uint8_t *envelope);

void ss_log_begin_block(secstream_outbox *outbox, uint32_t serial);

void ss_log_write(secstream_outbox *outbox, ss_record *record, const char *topic,
                  const uint8_t *envelope);

void ss_log_mark_removed(secstream_outbox *outbox, ss_place place);

void ss_log_sync(secstream_outbox *outbox);

#endif
