/* A column's encryption, and the work for it that can be done in idle time. */
#include "device.h"

static secstream_status ready(secstream_device *device, ss_lane *lane, ss_cipher *cipher) {
  *cipher = (ss_cipher){device->config.crypto, lane->state, device->scratch};
  secstream_status status =
      lane->started ? SECSTREAM_OK : lane->scheme->start(cipher, &lane->column);
  lane->started = status == SECSTREAM_OK;
  return status;
}

static secstream_bytes shelf_key(const ss_lane *lane, const uint8_t *plaintexts) {
  return (secstream_bytes){plaintexts + lane->offset, lane->width};
}

static secstream_status encrypt_now(secstream_device *device, ss_lane *lane,
                                    const uint8_t *plaintexts, uint64_t sequence, uint8_t *out,
                                    size_t *length) {
  ss_cipher cipher;
  secstream_status status = ready(device, lane, &cipher);
  if (status != SECSTREAM_OK) {
    return status;
  }
  ss_plain plain = ss_plaintext_of(lane, plaintexts);
  return lane->scheme->encrypt(&cipher, &plain, sequence, ss_pool_take(&lane->pool), out, length);
}

static secstream_status shelve(secstream_device *device, ss_lane *lane, const uint8_t *plaintexts,
                               ss_entry **entry) {
  *entry = ss_shelf_claim(&lane->shelf, shelf_key(lane, plaintexts));
  size_t length = 0;
  secstream_status status =
      encrypt_now(device, lane, plaintexts, 0, (*entry)->bytes + lane->width, &length);
  (*entry)->length = status == SECSTREAM_OK ? length : 0;
  return status;
}

secstream_status ss_lane_encrypt(secstream_device *device, ss_lane *lane, const uint8_t *plaintexts,
                                 uint64_t sequence, uint8_t *out, size_t *length) {
  if (lane->scheme == NULL) {
    secstream_bytes bytes = ss_plaintext_of(lane, plaintexts).bytes;
    memcpy(out, bytes.data, bytes.length);
    *length = bytes.length;
    return SECSTREAM_OK;
  }
  secstream_status status = SECSTREAM_OK;
  ss_entry *entry = ss_shelf_find(&lane->shelf, shelf_key(lane, plaintexts));
  if (entry == NULL) {
    if (!lane->scheme->deterministic || lane->shelf.capacity == 0) {
      return encrypt_now(device, lane, plaintexts, sequence, out, length);
    }
    status = shelve(device, lane, plaintexts, &entry);
  }
  *length = entry->length;
  memcpy(out, entry->bytes + lane->width, entry->length);
  if (!lane->scheme->deterministic) {
    /* Sent twice, it would show that two readings are equal. */
    ss_wipe(entry, lane->shelf.entry_bytes);
  }
  return status;
}

static secstream_status fill_pool(secstream_device *device, ss_lane *lane) {
  ss_cipher cipher;
  bool whole = false;
  secstream_status status = ready(device, lane, &cipher);
  if (status == SECSTREAM_OK) {
    status = lane->scheme->precompute(&cipher, ss_pool_unfinished(&lane->pool), &whole);
  }
  lane->pool.depth += status == SECSTREAM_OK && whole;
  return status;
}

static ss_lane *emptiest(const secstream_device *device) {
  ss_lane *found = NULL;
  for (size_t i = 0; i < device->stream_count; i++) {
    for (size_t j = 0; j < device->streams[i].lane_count; j++) {
      ss_lane *lane = &device->streams[i].lanes[j];
      if (lane->pool.depth < lane->pool.capacity &&
          (found == NULL || lane->pool.depth < found->pool.depth)) {
        found = lane;
      }
    }
  }
  return found;
}

secstream_status secstream_precompute(secstream_device *device, bool *more) {
  ss_lane *lane = emptiest(device);
  secstream_status status = lane == NULL ? SECSTREAM_OK : fill_pool(device, lane);
  *more = status == SECSTREAM_OK && emptiest(device) != NULL;
  return status;
}

static ss_lane *first_unready(const secstream_device *device, const ss_stream *stream) {
  for (size_t i = 0; i < stream->lane_count; i++) {
    ss_lane *lane = &stream->lanes[i];
    if (lane->shelf.capacity > 0 &&
        ss_shelf_find(&lane->shelf, shelf_key(lane, device->plain)) == NULL) {
      return lane;
    }
  }
  return NULL;
}

secstream_status secstream_speculate(secstream_device *device, const char *stream,
                                     const secstream_value *values, size_t count, bool *more) {
  ss_reading reading = ss_reading_of(device, stream, values, count);
  ss_reading_finish(&reading);
  ss_plaintext_singles(&reading);
  ss_plaintext_packed(&reading, false);
  secstream_status status = reading.work.status;
  ss_lane *lane = status == SECSTREAM_OK ? first_unready(device, reading.stream) : NULL;
  if (lane != NULL) {
    ss_entry *entry = NULL;
    bool lacks_randomness = lane->pool.capacity > 0 && lane->pool.depth == 0;
    status =
        lacks_randomness ? fill_pool(device, lane) : shelve(device, lane, device->plain, &entry);
  }
  *more = status == SECSTREAM_OK && first_unready(device, reading.stream) != NULL;
  return status;
}
