#include "log.h"

enum { LEAST_BLOCK_BYTES = 256 };

static secstream_status unless_failed(const secstream_outbox *outbox, secstream_status status) {
  return outbox->failed ? SECSTREAM_STORAGE_FAILED : status;
}

static bool is_possible(const secstream_storage *storage) {
  uint32_t unit = storage->write_bytes;
  return storage->read != NULL && storage->write != NULL && storage->erase != NULL && unit > 0 &&
         unit <= SECSTREAM_MOST_WRITE_BYTES && (unit & (unit - 1)) == 0 && storage->blocks >= 2 &&
         storage->block_bytes >= LEAST_BLOCK_BYTES && storage->block_bytes % unit == 0 &&
         storage->block_bytes <= UINT32_MAX / storage->blocks;
}

/* The oldest serial that counts while `newest` does. */
static uint32_t oldest_serial(const secstream_outbox *outbox, uint32_t newest) {
  uint32_t span = outbox->storage.blocks - 2;
  return newest > span ? newest - span : 1;
}

static bool find_held(secstream_outbox *outbox, ss_place from, ss_record *record) {
  while (ss_log_find(outbox, from, record)) {
    if (!record->removed) {
      return true;
    }
    from = ss_log_after(outbox, record);
  }
  return false;
}

static void find_oldest(secstream_outbox *outbox) {
  ss_record record;
  if (find_held(outbox, outbox->oldest, &record)) {
    outbox->oldest = record.place;
    return;
  }
  /* Any that are still counted have lost their headers since the outbox was opened. */
  outbox->damaged += outbox->count;
  outbox->count = 0;
  outbox->oldest = outbox->end;
}

static void drop(secstream_outbox *outbox, ss_place place) {
  ss_log_mark_removed(outbox, place);
  outbox->count--;
  if (place == outbox->oldest) {
    find_oldest(outbox);
  }
}

/* Counts what is held, and returns the place after the last record. */
static ss_place take_stock(secstream_outbox *outbox) {
  ss_place place = outbox->oldest;
  /* Those at the very end were torn by a power cut, before the caller could rely on them. */
  uint32_t spoilt = 0;
  ss_record record;
  for (bool first = true; ss_log_find(outbox, place, &record); first = false) {
    if (!first && !record.removed) {
      spoilt += record.number - outbox->next_number;
    }
    if (!record.removed && ss_log_body_is_whole(outbox, &record)) {
      outbox->count++;
      outbox->damaged += spoilt;
      spoilt = 0;
    } else if (!record.removed) {
      ss_log_mark_removed(outbox, record.place);
      spoilt++;
    }
    outbox->next_number = record.number + 1;
    place = ss_log_after(outbox, &record);
  }
  return place;
}

static bool fits_newest_block(const secstream_outbox *outbox, uint64_t bytes) {
  return bytes <= outbox->storage.block_bytes - ss_offset_of(outbox->end);
}

secstream_status secstream_outbox_open(secstream_outbox *outbox, const secstream_storage *storage) {
  if (!is_possible(storage)) {
    return SECSTREAM_INVALID_ARGUMENT;
  }
  *outbox = (secstream_outbox){.storage = *storage};
  uint32_t newest = 0;
  secstream_status status = ss_log_newest_serial(outbox, &newest);
  if (status != SECSTREAM_OK) {
    outbox->failed = true;
    return status;
  }
  ss_place block_end = ss_place_at(newest, storage->block_bytes);
  outbox->end = block_end;
  outbox->oldest = block_end;
  if (newest > 0) {
    ss_place erased = ss_log_erased_from(outbox, newest);
    ss_place start = ss_place_at(newest, SS_LOG_HEADER_BYTES);
    outbox->end = erased;
    outbox->oldest = ss_place_at(oldest_serial(outbox, newest), SS_LOG_HEADER_BYTES);
    ss_place end = take_stock(outbox);
    end = end > start ? end : start;
    if (erased > end) {
      /* A torn header may end in bytes that were written and yet look erased. */
      end = erased + SS_LOG_HEADER_BYTES;
    }
    outbox->end = end < block_end ? end : block_end;
    find_oldest(outbox);
  }
  return unless_failed(outbox, SECSTREAM_OK);
}

secstream_status secstream_outbox_room(const secstream_outbox *outbox, size_t count,
                                       size_t topic_length, size_t envelope_length) {
  uint32_t most = outbox->storage.block_bytes - SS_LOG_HEADER_BYTES;
  uint64_t bytes = ss_log_record_bytes(outbox, topic_length, envelope_length);
  if (topic_length > SECSTREAM_TOPIC_BYTES || envelope_length > most || bytes > most) {
    return unless_failed(outbox, SECSTREAM_OUT_OF_RANGE);
  }
  uint32_t newest = ss_serial_of(outbox->end);
  /* The oldest block that must stay. Serials count from 1. */
  uint32_t kept = outbox->count > 0 ? ss_serial_of(outbox->oldest) : newest + (newest == 0);
  uint64_t left = outbox->storage.block_bytes - ss_offset_of(outbox->end);
  bool room = true;
  for (size_t i = 0; room && i < count; i++, left -= bytes) {
    if (bytes > left) {
      left = most;
      room = oldest_serial(outbox, ++newest) <= kept;
    }
  }
  room = room || (outbox->count == 0 && count == 1);
  return unless_failed(outbox, room ? SECSTREAM_OK : SECSTREAM_FULL);
}

secstream_status secstream_outbox_add(secstream_outbox *outbox, const secstream_route *route,
                                      secstream_bytes envelope) {
  if (route->topic_length == 0 || envelope.length == 0) {
    return SECSTREAM_INVALID_ARGUMENT;
  }
  secstream_status status = secstream_outbox_room(outbox, 1, route->topic_length, envelope.length);
  if (status != SECSTREAM_OK) {
    return status;
  }
  if (!fits_newest_block(outbox,
                         ss_log_record_bytes(outbox, route->topic_length, envelope.length))) {
    uint32_t serial = ss_serial_of(outbox->end) + 1;
    ss_log_begin_block(outbox, serial);
    outbox->end = ss_place_at(serial, SS_LOG_HEADER_BYTES);
  }
  ss_record record = {.place = outbox->end,
                      .key_set = route->key_set,
                      .number = outbox->next_number,
                      .length = (uint32_t)envelope.length,
                      .partition = route->partition,
                      .topic_length = (uint8_t)route->topic_length};
  ss_log_write(outbox, &record, route->topic, envelope.data);
  if (outbox->failed) {
    return SECSTREAM_STORAGE_FAILED;
  }
  if (outbox->count++ == 0) {
    outbox->oldest = record.place;
  }
  outbox->next_number++;
  outbox->end = ss_log_after(outbox, &record);
  return SECSTREAM_OK;
}

secstream_status secstream_outbox_next(secstream_outbox *outbox, uint64_t after,
                                       secstream_outbox_entry *entry, uint8_t *out,
                                       size_t capacity) {
  ss_place from = after > outbox->oldest ? after : outbox->oldest;
  ss_record record;
  for (; find_held(outbox, from, &record); from = ss_log_after(outbox, &record)) {
    if (record.place == after) {
      continue;
    }
    *entry = (secstream_outbox_entry){.id = record.place,
                                      .key_set = record.key_set,
                                      .partition = record.partition,
                                      .length = record.length};
    if (record.length > capacity) {
      return SECSTREAM_SHORT_OUTPUT;
    }
    if (ss_log_read_body(outbox, &record, entry->topic, out)) {
      return SECSTREAM_OK;
    }
    if (!outbox->failed) {
      outbox->damaged++;
      drop(outbox, record.place);
    }
  }
  if (after < outbox->oldest && !outbox->failed) {
    find_oldest(outbox);
  }
  return unless_failed(outbox, SECSTREAM_EMPTY);
}

secstream_status secstream_outbox_remove(secstream_outbox *outbox, uint64_t id) {
  ss_record record;
  if (id < outbox->oldest || id >= outbox->end || !ss_log_record_at(outbox, id, &record) ||
      record.removed) {
    return unless_failed(outbox, SECSTREAM_EMPTY);
  }
  drop(outbox, id);
  return unless_failed(outbox, SECSTREAM_OK);
}

secstream_status secstream_outbox_sync(secstream_outbox *outbox) {
  ss_log_sync(outbox);
  return unless_failed(outbox, SECSTREAM_OK);
}

secstream_status secstream_outbox_key_sets(secstream_outbox *outbox, uint64_t *key_sets,
                                           size_t capacity, size_t *count) {
  /* Or a power cut could bring back an envelope under a key set that was reported as given up. */
  ss_log_sync(outbox);
  *count = 0;
  ss_record record;
  for (ss_place from = outbox->oldest; find_held(outbox, from, &record);
       from = ss_log_after(outbox, &record)) {
    size_t known = 0;
    while (known < *count && key_sets[known] != record.key_set) {
      known++;
    }
    if (known == *count) {
      if (*count == capacity) {
        return SECSTREAM_SHORT_OUTPUT;
      }
      key_sets[(*count)++] = record.key_set;
    }
  }
  return unless_failed(outbox, SECSTREAM_OK);
}
