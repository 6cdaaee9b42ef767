/*
 * Each column's plaintext has a fixed place and width, so that two can be compared or added as
 * bytes. A single one is encoded as ContractColumn.single says, and a packed one as under
 * SCHEME_PLAIN.
 */
#include "bytes.h"
#include "device.h"

enum { PRESENT = 1, TEXT_HEADER_BYTES = 3, BLOCK_BYTES = 16 };

/* The layout has made sure that this drops no decimals. */
static ss_integer units_at(ss_workspace *work, const ss_number *number, int32_t scale) {
  return ss_integer_scale(work, number->units, (uint32_t)(scale - number->scale));
}

static void encode(ss_workspace *work, const ss_lane *lane, ss_value value, uint8_t *out) {
  const ss_type *type = &lane->encoding;
  if (value.kind == SS_NUMBER) {
    value.number.units = units_at(work, &value.number, type->scale);
  }
  ss_value_check(work, type, &value);
  if (value.kind == SS_NULL || work->status != SECSTREAM_OK) {
    return;
  }
  out[0] = PRESENT;
  switch (type->kind) {
    case SS_NUMBER:
      ss_integer_add_into(value.number.units, 0, out + 1, lane->width - 1);
      break;
    case SS_TEXT:
      ss_write_big_endian(out + 1, 2, value.text.length);
      memcpy(out + TEXT_HEADER_BYTES, value.text.data, value.text.length);
      break;
    case SS_TIME:
      ss_write_big_endian(out + 1, 8, (uint64_t)value.millis);
      break;
    case SS_ENUM:
      ss_write_big_endian(out + 1, 2, (uint64_t)ss_type_choice(type, value.text));
      break;
    default:
      ss_write_big_endian(out + 1, 2, value.flag);
  }
}

void ss_plaintext_singles(ss_reading *reading) {
  if (reading->work.status != SECSTREAM_OK) {
    return;
  }
  const ss_stream *stream = reading->stream;
  uint8_t *mark = reading->work.next;
  memset(reading->device->plain, 0, stream->plain_bytes);
  for (size_t i = 0; i < stream->lane_count; i++) {
    const ss_lane *lane = &stream->lanes[i];
    if (lane->slot_count == 0) {
      encode(&reading->work, lane, reading->values[lane->field],
             reading->device->plain + lane->offset);
      reading->work.next = mark;
      ss_reading_blame(reading, lane->field);
    }
  }
}

static void add_slots(ss_reading *reading, const ss_lane *lane, size_t shift, uint8_t *sum) {
  ss_workspace *work = &reading->work;
  uint8_t *mark = work->next;
  for (size_t i = 0; i < lane->slot_count; i++) {
    const ss_slot *slot = &lane->slots[i];
    const ss_value *value = &reading->values[slot->field];
    if (value->kind != SS_NULL) {
      ss_integer units =
          slot->presence ? ss_integer_of(work, 1) : units_at(work, &value->number, slot->scale);
      if (ss_integer_bits(units) >= slot->bits) {
        ss_fail(work, SECSTREAM_OUT_OF_RANGE);
      }
      ss_integer_add_into(units, shift, sum, lane->width);
      work->next = mark;
      ss_reading_blame(reading, slot->field);
    }
    shift += slot->bits;
  }
}

void ss_plaintext_packed(ss_reading *reading, bool joined) {
  const ss_stream *stream = reading->stream;
  for (size_t i = 0; reading->work.status == SECSTREAM_OK && i < stream->lane_count; i++) {
    const ss_lane *lane = &stream->lanes[i];
    uint8_t *sum = reading->device->plain + lane->offset;
    if (lane->slot_count == 0) {
      continue;
    }
    if (joined) {
      memcpy(sum, stream->open + lane->offset, lane->width);
    }
    size_t position = joined && stream->pack > 1 ? stream->open_readings : 0;
    add_slots(reading, lane, position * lane->reading_bits, sum);
  }
}

bool ss_plaintext_matches_open(const ss_reading *reading) {
  const ss_stream *stream = reading->stream;
  for (size_t i = 0; i < stream->lane_count; i++) {
    const ss_lane *lane = &stream->lanes[i];
    if (lane->slot_count == 0 && memcmp(reading->device->plain + lane->offset,
                                        stream->open + lane->offset, lane->width) != 0) {
      return false;
    }
  }
  return true;
}

ss_plain ss_plaintext_of(const ss_lane *lane, const uint8_t *plaintexts) {
  secstream_bytes whole = {plaintexts + lane->offset, lane->width};
  if (lane->slot_count > 0) {
    return (ss_plain){.bytes = whole};
  }
  ss_scheme_id in_force = lane->scheme == NULL ? SS_PLAIN : lane->column.scheme;
  ss_plain plain = {.bytes = whole, .null = whole.data[0] != PRESENT};
  if (in_force == SS_ORE || in_force == SS_ELGAMAL || in_force == SS_SMHE) {
    plain.bytes = ss_slice(whole, 1, whole.length);
  } else if (lane->encoding.kind == SS_TEXT && !lane->pads_fully) {
    size_t end = TEXT_HEADER_BYTES + (size_t)ss_read_big_endian(whole.data + 1, 2);
    size_t padded = (end + BLOCK_BYTES - 1) / BLOCK_BYTES * BLOCK_BYTES;
    if (in_force == SS_SEARCH) {
      plain.bytes = ss_slice(whole, TEXT_HEADER_BYTES, end);
    } else if (padded < whole.length) {
      plain.bytes.length = padded;
    }
  }
  return plain;
}
