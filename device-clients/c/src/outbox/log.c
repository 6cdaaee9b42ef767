#include "log.h"

#include "bytes.h"
#include "checksum.h"

enum {
  VERSION = 1,
  MAGIC = 0x53534F42,
  RECORD_TAG = 0x5A,
  ERASED = 0xFF,
  CHECKED_BYTES = SS_LOG_HEADER_BYTES - 4,
  SERIAL_AT = 20,
  CHUNK_BYTES = 4 * SECSTREAM_MOST_WRITE_BYTES
};

static uint32_t get32(const uint8_t *bytes) { return (uint32_t)ss_read_big_endian(bytes, 4); }

static void put32(uint8_t *bytes, uint32_t value) { ss_write_big_endian(bytes, 4, value); }

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

static uint64_t in_units(const secstream_outbox *outbox, uint64_t length) {
  uint64_t mask = outbox->storage.write_bytes - 1;
  return (length + mask) & ~mask;
}

static uint32_t address_of(const secstream_storage *storage, ss_place place) {
  /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): opening refuses fewer than two blocks. */
  return ss_serial_of(place) % storage->blocks * storage->block_bytes + ss_offset_of(place);
}

static void load(secstream_outbox *outbox, ss_place place, uint8_t *out, size_t length) {
  const secstream_storage *storage = &outbox->storage;
  if (outbox->failed || !storage->read(storage->context, address_of(storage, place), out, length)) {
    outbox->failed = true;
    memset(out, ERASED, length);
  }
}

static void store(secstream_outbox *outbox, ss_place place, const uint8_t *data, size_t length) {
  const secstream_storage *storage = &outbox->storage;
  if (length > 0 && !outbox->failed) {
    outbox->failed = !storage->write(storage->context, address_of(storage, place), data, length);
  }
}

static size_t written_length(const uint8_t *bytes, size_t length) {
  while (length > 0 && bytes[length - 1] == ERASED) {
    length--;
  }
  return length;
}

static ss_place body_of(const secstream_outbox *outbox, const ss_record *record) {
  return record->place + SS_LOG_HEADER_BYTES + outbox->storage.write_bytes;
}

static uint32_t check_of_header(ss_place place, const uint8_t *header) {
  uint8_t start[8];
  ss_write_big_endian(start, sizeof start, place);
  return ss_crc32c(ss_crc32c(0, start, sizeof start), header, CHECKED_BYTES);
}

static uint32_t check_of_body(const ss_record *record, const char *topic, const uint8_t *envelope) {
  uint32_t of_topic = ss_crc32c(0, (const uint8_t *)topic, record->topic_length);
  return ss_crc32c(of_topic, envelope, record->length);
}

static void format_block_header(const secstream_storage *storage, uint32_t serial, uint8_t *out) {
  const uint32_t words[] = {
      MAGIC, VERSION, storage->blocks, storage->block_bytes, storage->write_bytes, serial, 0};
  for (size_t i = 0; i < CHECKED_BYTES / 4; i++) {
    put32(out + 4 * i, words[i]);
  }
  put32(out + CHECKED_BYTES, ss_crc32c(0, out, CHECKED_BYTES));
}

static bool parse_record(secstream_outbox *outbox, ss_place place, const uint8_t *header,
                         ss_record *record) {
  if (header[0] != RECORD_TAG || get32(header + CHECKED_BYTES) != check_of_header(place, header)) {
    return false;
  }
  *record = (ss_record){.place = place,
                        .topic_length = header[1],
                        .number = get32(header + 4),
                        .length = get32(header + 8),
                        .partition = get32(header + 12),
                        .key_set = ss_read_big_endian(header + 16, 8),
                        .body_check = get32(header + 24)};
  if (record->topic_length > SECSTREAM_TOPIC_BYTES ||
      ss_log_record_bytes(outbox, record->topic_length, record->length) >
          outbox->storage.block_bytes - ss_offset_of(place)) {
    return false;
  }
  uint8_t mark[SECSTREAM_MOST_WRITE_BYTES];
  load(outbox, place + SS_LOG_HEADER_BYTES, mark, outbox->storage.write_bytes);
  /* A torn mark counts, since none is begun before Kafka has the envelope. */
  record->removed = written_length(mark, outbox->storage.write_bytes) > 0;
  return !outbox->failed;
}

static bool header_fits(const secstream_outbox *outbox, ss_place place) {
  return ss_offset_of(place) <= outbox->storage.block_bytes - SS_LOG_HEADER_BYTES;
}

uint64_t ss_log_record_bytes(const secstream_outbox *outbox, size_t topic_length, size_t length) {
  return SS_LOG_HEADER_BYTES + outbox->storage.write_bytes +
         in_units(outbox, (uint64_t)topic_length + length);
}

ss_place ss_log_after(const secstream_outbox *outbox, const ss_record *record) {
  return record->place + ss_log_record_bytes(outbox, record->topic_length, record->length);
}

secstream_status ss_log_newest_serial(secstream_outbox *outbox, uint32_t *serial) {
  *serial = 0;
  for (uint32_t block = 0; block < outbox->storage.blocks; block++) {
    uint8_t found[SS_LOG_HEADER_BYTES];
    load(outbox, ss_place_at(block, 0), found, sizeof found);
    if (get32(found) != MAGIC ||
        get32(found + CHECKED_BYTES) != ss_crc32c(0, found, CHECKED_BYTES)) {
      continue;
    }
    uint32_t own = get32(found + SERIAL_AT);
    uint8_t expected[SS_LOG_HEADER_BYTES];
    format_block_header(&outbox->storage, own, expected);
    if (memcmp(found, expected, sizeof found) != 0) {
      return SECSTREAM_REFUSED;
    }
    *serial = own > *serial ? own : *serial;
  }
  /* A block whose header is spoilt is still known by its first record. */
  ss_record first;
  while (ss_log_record_at(outbox, ss_place_at(*serial + 1, SS_LOG_HEADER_BYTES), &first)) {
    ++*serial;
  }
  return SECSTREAM_OK;
}

ss_place ss_log_erased_from(secstream_outbox *outbox, uint32_t serial) {
  uint32_t offset = outbox->storage.block_bytes;
  size_t written = 0;
  while (offset > 0 && written == 0) {
    uint8_t chunk[CHUNK_BYTES];
    size_t length = least(offset, sizeof chunk);
    offset -= (uint32_t)length;
    load(outbox, ss_place_at(serial, offset), chunk, length);
    written = written_length(chunk, length);
  }
  return ss_place_at(serial, offset) + in_units(outbox, written);
}

bool ss_log_record_at(secstream_outbox *outbox, ss_place place, ss_record *record) {
  if (!header_fits(outbox, place)) {
    return false;
  }
  uint8_t header[SS_LOG_HEADER_BYTES];
  load(outbox, place, header, sizeof header);
  return parse_record(outbox, place, header, record);
}

bool ss_log_find(secstream_outbox *outbox, ss_place from, ss_record *record) {
  ss_place place = from;
  while (place < outbox->end && !outbox->failed) {
    if (!header_fits(outbox, place)) {
      place = ss_place_at(ss_serial_of(place) + 1, SS_LOG_HEADER_BYTES);
      continue;
    }
    uint8_t header[SS_LOG_HEADER_BYTES];
    load(outbox, place, header, sizeof header);
    if (parse_record(outbox, place, header, record)) {
      return true;
    }
    size_t skipped = 1;
    while (skipped < sizeof header && header[skipped] != RECORD_TAG) {
      skipped++;
    }
    place += in_units(outbox, skipped);
  }
  return false;
}

bool ss_log_body_is_whole(secstream_outbox *outbox, const ss_record *record) {
  size_t total = (size_t)record->topic_length + record->length;
  uint32_t check = 0;
  for (size_t done = 0; done < total; done += CHUNK_BYTES) {
    uint8_t chunk[CHUNK_BYTES];
    size_t length = least(total - done, sizeof chunk);
    load(outbox, body_of(outbox, record) + done, chunk, length);
    check = ss_crc32c(check, chunk, length);
  }
  return check == record->body_check;
}

bool ss_log_read_body(secstream_outbox *outbox, const ss_record *record, char *topic,
                      uint8_t *envelope) {
  load(outbox, body_of(outbox, record), (uint8_t *)topic, record->topic_length);
  load(outbox, body_of(outbox, record) + record->topic_length, envelope, record->length);
  return !outbox->failed && check_of_body(record, topic, envelope) == record->body_check;
}

void ss_log_begin_block(secstream_outbox *outbox, uint32_t serial) {
  const secstream_storage *storage = &outbox->storage;
  outbox->failed = outbox->failed || !storage->erase(storage->context, serial % storage->blocks);
  /* A file may reorder writes. The header must not outlast the erasure, nor a record the header. */
  ss_log_sync(outbox);
  uint8_t header[SS_LOG_HEADER_BYTES];
  format_block_header(storage, serial, header);
  store(outbox, ss_place_at(serial, 0), header, sizeof header);
  ss_log_sync(outbox);
}

void ss_log_write(secstream_outbox *outbox, ss_record *record, const char *topic,
                  const uint8_t *envelope) {
  record->body_check = check_of_body(record, topic, envelope);
  uint8_t chunk[CHUNK_BYTES] = {RECORD_TAG, record->topic_length};
  put32(chunk + 4, record->number);
  put32(chunk + 8, record->length);
  put32(chunk + 12, record->partition);
  ss_write_big_endian(chunk + 16, 8, record->key_set);
  put32(chunk + 24, record->body_check);
  put32(chunk + CHECKED_BYTES, check_of_header(record->place, chunk));
  store(outbox, record->place, chunk, SS_LOG_HEADER_BYTES);

  size_t total = (size_t)record->topic_length + record->length;
  for (size_t done = 0; done < total; done += CHUNK_BYTES) {
    size_t length = least(total - done, sizeof chunk);
    memset(chunk, 0, sizeof chunk);
    for (size_t i = 0; i < length; i++) {
      size_t at = done + i;
      chunk[i] =
          at < record->topic_length ? (uint8_t)topic[at] : envelope[at - record->topic_length];
    }
    store(outbox, body_of(outbox, record) + done, chunk, (size_t)in_units(outbox, length));
  }
}

void ss_log_mark_removed(secstream_outbox *outbox, ss_place place) {
  const uint8_t mark[SECSTREAM_MOST_WRITE_BYTES] = {0};
  store(outbox, place + SS_LOG_HEADER_BYTES, mark, outbox->storage.write_bytes);
}

void ss_log_sync(secstream_outbox *outbox) {
  const secstream_storage *storage = &outbox->storage;
  if (storage->sync != NULL && !outbox->failed) {
    outbox->failed = !storage->sync(storage->context);
  }
}
