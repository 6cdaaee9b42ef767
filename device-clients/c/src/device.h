/*
 * A device in its arena: this header, the held readings, and then what a boot needs, which
 * layout.c builds from the bundle. A reading passes through reading.c, plaintext.c and envelope.c.
 */
#ifndef SECSTREAM_DEVICE_H
#define SECSTREAM_DEVICE_H

#include "bundle.h"
#include "pool.h"
#include "shelf.h"

#define SS_NO_FIELD SIZE_MAX

typedef struct {
  size_t field;
  uint32_t bits;
  uint16_t scale;
  bool presence;
} ss_slot;

typedef struct {
  ss_column column;        /* what its scheme is told */
  const ss_scheme *scheme; /* NULL if it is sent as it is */
  void *state;
  ss_pool pool;
  ss_shelf shelf;
  size_t offset; /* of its plaintext, among the stream's */
  size_t width;  /* of its plaintext, with padding */
  size_t max_ciphertext_bytes;
  /* If it is single: */
  ss_type encoding;
  size_t field;
  uint8_t time_bounds[16];
  /* If it is packed: */
  ss_slot *slots;
  size_t slot_count;
  size_t reading_bits;
  bool pads_fully;
  bool started;
} ss_lane;

/* Where in time a reading lies. Readings share an envelope only if both numbers are equal. */
typedef struct {
  int64_t pane;
  int64_t period;
} ss_moment;

typedef struct {
  uint64_t contract;
  uint64_t key_set; /* as envelopes name it */
  uint64_t sequence;
  int64_t pane_millis;
  int64_t aggregate_millis;
  ss_moment open_moment;
  secstream_bytes name;
  secstream_bytes topic;
  secstream_bytes tag_key;
  secstream_bytes formulas;
  uint32_t partition;
  uint32_t pack;
  uint32_t max_readings; /* in one envelope */
  uint32_t open_readings;
  uint8_t *open; /* the plaintexts of the open envelope, if max_readings is above one */
  ss_field *fields;
  size_t given_fields; /* the derived ones follow */
  size_t all_fields;
  size_t time_field;
  size_t device_field;
  ss_lane *lanes; /* one for each column */
  size_t lane_count;
  size_t plain_bytes;
  size_t max_column_bytes; /* of all columns, with their tags and lengths */
} ss_stream;

/* A queue of records. */
typedef struct {
  uint8_t *records;
  size_t start;
  size_t end;
  size_t count;
  int64_t clock_offset_millis;
  bool has_clock;
} ss_hold;

struct secstream_device {
  secstream_config config;
  ss_bundle bundle;
  ss_hold hold;
  uint8_t boot[SS_ID_BYTES];
  secstream_bytes fault;
  uint8_t *boot_memory;
  size_t boot_capacity;
  size_t boot_bytes;
  ss_stream *streams;
  size_t stream_count;
  uint8_t *plain; /* the plaintexts of the reading at hand */
  /* First the reading's workspace and then, once `plain` is filled, the schemes' scratch. */
  uint8_t *scratch;
  size_t scratch_bytes;
};

/* layout.c */

enum { SS_ALIGNMENT = _Alignof(max_align_t) };

/* Sizes stop at SIZE_MAX, which no arena has. */
size_t ss_size_sum(size_t left, size_t right);
size_t ss_size_aligned(size_t bytes);

/* Checks all that the contracts say, and measures the memory of a boot. */
secstream_status ss_layout_measure(const secstream_config *config, const ss_bundle *bundle,
                                   size_t *bytes);
/* Builds a boot in zeroed memory, from a bundle that has been measured. */
void ss_layout_build(secstream_device *device);

/* reading.c: each fails the reading's workspace, and notes the field at fault. */

typedef struct {
  secstream_device *device;
  ss_stream *stream;
  ss_value *values; /* one for each field */
  ss_workspace work;
} ss_reading;

/* A name without data stands for the only stream. */
ss_reading ss_reading_begin(secstream_device *device, secstream_bytes stream);
void ss_reading_set(ss_reading *reading, secstream_bytes name, const secstream_value *value);
/* Begins one, and sets the caller's values. */
ss_reading ss_reading_of(secstream_device *device, const char *stream,
                         const secstream_value *values, size_t count);
void ss_reading_check_device(ss_reading *reading);
/* Checks the time and the device, and derives the further fields. */
void ss_reading_finish(ss_reading *reading);
/* Says whether the reading is still sound, and otherwise blames this field if none is yet. */
bool ss_reading_blame(ss_reading *reading, size_t field);

/* plaintext.c */

/* Writes the single columns to the device's `plain`, and zeroes the packed ones. */
void ss_plaintext_singles(ss_reading *reading);
/* Then writes the packed columns: the reading alone, or together with the open envelope. */
void ss_plaintext_packed(ss_reading *reading, bool joined);
bool ss_plaintext_matches_open(const ss_reading *reading);
/* What a column's scheme is given of the stream's plaintexts. */
ss_plain ss_plaintext_of(const ss_lane *lane, const uint8_t *plaintexts);

/* lane.c */

/* `out` has room for the longest ciphertext. */
secstream_status ss_lane_encrypt(secstream_device *device, ss_lane *lane, const uint8_t *plaintexts,
                                 uint64_t sequence, uint8_t *out, size_t *length);

/* envelope.c */

size_t ss_envelope_max_bytes(const ss_stream *stream);
/* Finishes a reading whose values are set, and does what secstream_encrypt says. */
secstream_status ss_envelope_take(ss_reading *reading, secstream_envelope *envelope);

#endif
