/*
 * SecStream's device library: readings in, encrypted envelopes out.
 *
 *   secstream_measure(&config, bundle, &needed);
 *   secstream_open(&config, bundle, arena, sizeof arena, &device);
 *   secstream_value reading[] = {secstream_text("meter", "home-7"), secstream_time("ts", now),
 *                                secstream_decimal("kw", 1250, 3)};
 *   secstream_envelope envelope = {.data = buffer, .capacity = sizeof buffer};
 *   secstream_encrypt(device, "readings", reading, 3, &envelope);
 *
 * Memory. There is no heap and no global state. A device lives in an arena that the caller owns and
 * does not move or copy. Its bundle is read in place, and may lie in flash. The bundle, and what
 * the configuration points to, must stay unchanged while the device uses them. Every
 * secstream_bytes that the library returns points into the bundle, unless its call says otherwise.
 *
 * Threads. One device takes one call at a time. Devices share nothing.
 *
 * Failure. A call that refuses its input has written nothing, and has changed nothing but
 * secstream_fault. If the platform fails in the middle of an envelope, the output is zeroed, the
 * reading is not taken, and one sequence number is skipped.
 *
 * Power cuts. Nothing has to be stored. Each boot of a device draws a random id, from which its
 * nonces and masks follow, and precomputed randomness never leaves the arena.
 *
 * Timing. Checks, formulas, the cache and speculation take a time that depends on the values.
 */
#ifndef SECSTREAM_H
#define SECSTREAM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Statuses, and what a platform supplies ---- */

/* Unless its contract says otherwise, a call that fails has written and changed nothing. */
typedef enum {
  SECSTREAM_OK = 0,
  SECSTREAM_BUNDLE_CUT_OFF,
  SECSTREAM_BUNDLE_ALTERED,
  SECSTREAM_BUNDLE_TOO_NEW,
  SECSTREAM_BUNDLE_OLDER_EPOCH,
  SECSTREAM_BUNDLE_OF_ANOTHER,
  SECSTREAM_LEFT_OUT, /* the contract needs a scheme or a function that this build lacks */
  SECSTREAM_UNKNOWN_STREAM,
  SECSTREAM_UNKNOWN_FIELD,
  SECSTREAM_WRONG_TYPE,
  SECSTREAM_OUT_OF_RANGE,
  SECSTREAM_MISSING_VALUE,
  SECSTREAM_WRONG_DEVICE,
  SECSTREAM_OVERFLOW,
  SECSTREAM_NOT_FLUSHED,
  SECSTREAM_SHORT_OUTPUT,
  SECSTREAM_SHORT_MEMORY,
  SECSTREAM_NO_ENTROPY,
  SECSTREAM_NO_CLOCK,
  SECSTREAM_FULL,
  SECSTREAM_EMPTY,
  SECSTREAM_STORAGE_FAILED,
  SECSTREAM_PLATFORM_FAILED,
  SECSTREAM_REVOKED,
  SECSTREAM_UNREACHABLE,
  SECSTREAM_REFUSED,
  SECSTREAM_INVALID_ARGUMENT
} secstream_status;

typedef struct {
  const uint8_t *data;
  size_t length;
} secstream_bytes;

enum { SECSTREAM_HASH_BYTES = 32, SECSTREAM_NONCE_BYTES = 12, SECSTREAM_TAG_BYTES = 16 };

enum { SECSTREAM_BLOCK_BYTES = 16, SECSTREAM_POINT_BYTES = 65 };

/* An AES key in whatever form the platform likes. It is copied and wiped, but never released. */
typedef struct {
  uint64_t opaque[32];
} secstream_aes;

/* Each function gets `context`, and returns false if it fails. */
typedef struct {
  void *context;
  /* Fails until its generator has been seeded. */
  bool (*random)(void *context, uint8_t *out, size_t length);
  bool (*sha256)(void *context, const secstream_bytes *parts, size_t count, uint8_t *hash);
  bool (*hmac_sha256)(void *context, secstream_bytes key, const secstream_bytes *parts,
                      size_t count, uint8_t *hash);
  /* AES-GCM in place. Opening fails if the tag is wrong. */
  bool (*gcm_seal)(void *context, secstream_bytes key, const uint8_t *nonce,
                   secstream_bytes associated, uint8_t *text, size_t length, uint8_t *tag);
  bool (*gcm_open)(void *context, secstream_bytes key, const uint8_t *nonce,
                   secstream_bytes associated, uint8_t *text, size_t length, const uint8_t *tag);
  /* Takes a key of 16, 24 or 32 bytes. */
  bool (*aes_expand)(void *context, secstream_bytes key, secstream_aes *aes);
  /* Encrypts each of `count` blocks by itself, in place. */
  bool (*aes_blocks)(void *context, const secstream_aes *aes, uint8_t *blocks, size_t count);
  /* Writes `count` blocks of CTR key stream. The whole block `counter` counts, big-endian. */
  bool (*aes_stream)(void *context, const secstream_aes *aes, const uint8_t *counter,
                     uint8_t *blocks, size_t count);
  /*
   * P-256, for ElGamal and EC-ElGamal alone. Points are uncompressed, as in SEC 1. A scalar is
   * secret, big-endian, and from 1 to the order less one. The first sets `out` to scalar * point,
   * where NULL is the generator; the second adds scalar * generator to `point`.
   */
  bool (*p256_multiply)(void *context, const uint8_t *point, secstream_bytes scalar, uint8_t *out);
  bool (*p256_add_multiple)(void *context, uint8_t *point, secstream_bytes scalar);
} secstream_crypto;

/* A sentence that names the cause and the mend. Never NULL. */
const char *secstream_status_text(secstream_status status);

/* ---- Opening a device ---- */

/*
 * What formulas need of the world's tables. Without a function, or if it returns false, a reading
 * that needs it fails with SECSTREAM_LEFT_OUT. UTC, fixed offsets and ASCII need neither.
 */
typedef struct {
  void *context;
  /* The seconds by which a zone such as "Europe/Zurich" is ahead of UTC at an instant. */
  bool (*zone_offset)(void *context, secstream_bytes zone, int64_t millis, int32_t *seconds);
  /* Unicode's full case mapping of UTF-8, for no language. `out` holds three times the text. */
  bool (*map_case)(void *context, bool upper, secstream_bytes text, uint8_t *out, size_t *length);
} secstream_locale;

/* Each budget is a part of the arena, for all streams together. Zero turns its feature off. */
typedef struct {
  const secstream_crypto *crypto;
  const secstream_locale *locale; /* may be NULL */
  size_t pool_bytes;              /* see secstream_precompute */
  size_t cache_bytes;             /* recent ciphertexts of deterministic columns */
  size_t speculation_bytes;       /* see secstream_speculate */
  size_t hold_bytes;              /* see secstream_hold */
  /* Room for the numbers and texts within formulas, if there are any. Zero means 2048. */
  size_t formula_bytes;
} secstream_config;

typedef struct secstream_device secstream_device;

/* Checks a bundle as secstream_open does, and says how large an arena of any alignment must be. */
secstream_status secstream_measure(const secstream_config *config, secstream_bytes bundle,
                                   size_t *arena_bytes);

/*
 * Starts a boot. Refuses a bundle with SECSTREAM_BUNDLE_CUT_OFF, _ALTERED, _TOO_NEW or _OF_ANOTHER,
 * or with SECSTREAM_LEFT_OUT. What the arena has to spare is room for later, larger bundles.
 */
secstream_status secstream_open(const secstream_config *config, secstream_bytes bundle, void *arena,
                                size_t arena_bytes, secstream_device **device);

/*
 * Starts a boot under the bundle of a new epoch or query, in the same arena. The old bundle is free
 * once this succeeds, and stays in force if it fails. Pools, cache and guesses are dropped; held
 * readings stay. Beyond secstream_open's refusals there are SECSTREAM_BUNDLE_OLDER_EPOCH (within
 * one group), SECSTREAM_BUNDLE_OF_ANOTHER and, while an envelope is open, SECSTREAM_NOT_FLUSHED.
 */
secstream_status secstream_switch(secstream_device *device, secstream_bytes bundle);

/*
 * Starts a boot under the same bundle. It must be the first call in a copy of the arena, as after a
 * fork or a restored snapshot, and the platform's generator must have been seeded afresh. It drops
 * all that the original may also send: pools, guesses, open envelopes and held readings. If it
 * fails, the copy must not encrypt.
 */
secstream_status secstream_new_boot(secstream_device *device);

/* Wipes the arena. Readings that were not flushed or released are lost. */
void secstream_close(secstream_device *device);

/* ---- What transports need ---- */

typedef struct {
  secstream_bytes name;      /* what its readings must have in the device field */
  secstream_bytes pseudonym; /* 16 bytes */
  secstream_bytes group;
  uint64_t key_set;
  uint32_t epoch;
  size_t streams;
  size_t max_envelope_bytes; /* of all its streams */
  size_t open_envelopes;
} secstream_identity;

secstream_identity secstream_identity_of(const secstream_device *device);

typedef struct {
  secstream_bytes name;
  secstream_bytes topic;
  uint32_t partition;
  secstream_bytes time_field;
  secstream_bytes device_field; /* empty if there is none */
  size_t fields;
  size_t max_envelope_bytes;
  size_t pool_depth;    /* the envelopes whose randomness is ready */
  size_t pool_capacity; /* zero if nothing is precomputed */
  uint32_t open_readings;
} secstream_stream;

/* Streams count from zero. Past the last, the status is SECSTREAM_UNKNOWN_STREAM. */
secstream_status secstream_stream_at(const secstream_device *device, size_t index,
                                     secstream_stream *stream);

/* The key set that an envelope names; zero if encryption is off. It does not check the tag. */
secstream_status secstream_envelope_key_set(secstream_bytes envelope, uint64_t *key_set);

/* ---- Readings ---- */

typedef enum {
  SECSTREAM_NULL,
  SECSTREAM_DECIMAL,      /* number * 10^-scale */
  SECSTREAM_DECIMAL_TEXT, /* text such as "-1.25" or "3e-4", of any length */
  SECSTREAM_TEXT,         /* text, in UTF-8; also an enum's value */
  SECSTREAM_BOOLEAN,      /* whether number is not zero */
  SECSTREAM_TIME          /* number, in milliseconds since 1970 UTC */
} secstream_kind;

typedef struct {
  const char *name;
  secstream_kind kind;
  int32_t scale;
  int64_t number;
  secstream_bytes text;
} secstream_value;

static inline secstream_value secstream_null(const char *name) {
  return (secstream_value){.name = name, .kind = SECSTREAM_NULL};
}

static inline secstream_value secstream_decimal(const char *name, int64_t units, int32_t scale) {
  return (secstream_value){
      .name = name, .kind = SECSTREAM_DECIMAL, .scale = scale, .number = units};
}

static inline secstream_value secstream_integer(const char *name, int64_t number) {
  return secstream_decimal(name, number, 0);
}

static inline secstream_value secstream_decimal_text(const char *name, const char *digits) {
  return (secstream_value){.name = name,
                           .kind = SECSTREAM_DECIMAL_TEXT,
                           .text = {(const uint8_t *)digits, strlen(digits)}};
}

static inline secstream_value secstream_text(const char *name, const char *text) {
  return (secstream_value){
      .name = name, .kind = SECSTREAM_TEXT, .text = {(const uint8_t *)text, strlen(text)}};
}

static inline secstream_value secstream_boolean(const char *name, bool flag) {
  return (secstream_value){.name = name, .kind = SECSTREAM_BOOLEAN, .number = flag};
}

static inline secstream_value secstream_time(const char *name, int64_t millis) {
  return (secstream_value){.name = name, .kind = SECSTREAM_TIME, .number = millis};
}

typedef struct {
  secstream_bytes name;
  secstream_kind kind; /* SECSTREAM_DECIMAL, _TEXT, _BOOLEAN or _TIME */
} secstream_field;

/* A field that a reading may give, for programs that parse readings from text. */
secstream_status secstream_field_at(const secstream_device *device, size_t stream, size_t index,
                                    secstream_field *field);

/* The caller sets `data` and `capacity`. A call that succeeds sets the rest. */
typedef struct {
  uint8_t *data;
  size_t capacity; /* below the stream's max_envelope_bytes: SECSTREAM_SHORT_OUTPUT */
  size_t length;   /* zero if there is nothing to send yet */
  secstream_bytes topic;
  uint32_t partition;
  uint32_t readings; /* how many it stands for */
} secstream_envelope;

/*
 * Checks a reading, computes its derived fields, and encrypts it. `stream` may be NULL if the
 * device has just one. Values come in any order, and a field that is left out is NULL. Numbers are
 * rounded to their field's scale, half away from zero: at two decimals, -1.005 is -1.01.
 *
 * Where the app has `aggregate` or `pack`, the reading joins its stream's open envelope. What comes
 * out is then that envelope if it is full, the one before if the reading did not fit it, or
 * nothing.
 *
 * To send an envelope again, send the same bytes. Encrypting a reading again counts it twice.
 *
 * A reading is refused with SECSTREAM_UNKNOWN_STREAM, _UNKNOWN_FIELD, _WRONG_TYPE, _OUT_OF_RANGE,
 * _MISSING_VALUE (no time or device), _WRONG_DEVICE, _INVALID_ARGUMENT (a field given twice),
 * _OVERFLOW (a formula outgrew formula_bytes) or _LEFT_OUT (see secstream_locale).
 */
secstream_status secstream_encrypt(secstream_device *device, const char *stream,
                                   const secstream_value *values, size_t count,
                                   secstream_envelope *envelope);

/*
 * The name of the field for which the last reading was refused, or nothing. For an unknown field it
 * points to the caller's own text. It lasts until the device's next call that is not const.
 */
secstream_bytes secstream_fault(const secstream_device *device);

#define SECSTREAM_FLUSH_ALL INT64_MAX

/*
 * Emits one open envelope whose period or pane has ended by `now_millis`, or with
 * SECSTREAM_FLUSH_ALL any open one. Call it until the length is zero.
 */
secstream_status secstream_flush(secstream_device *device, int64_t now_millis,
                                 secstream_envelope *envelope);

/* ---- Idle time ---- */

/*
 * Does one short slice of work on the emptiest pool of randomness, and says whether more is left.
 * Each item serves one encryption. An empty pool makes encryption slower, and no less safe.
 */
secstream_status secstream_precompute(secstream_device *device, bool *more);

/*
 * Does one short slice of encrypting a likely next reading, such as the last one again; call it
 * with the same guess while there is `more`. A column of a real reading that equals a guess's then
 * costs a copy. Deterministic columns go to the cache. Public-key columns are kept within
 * speculation_bytes, newest first, and each ciphertext is used once. The others cannot be made
 * ahead.
 */
secstream_status secstream_speculate(secstream_device *device, const char *stream,
                                     const secstream_value *values, size_t count, bool *more);

/* ---- Before the clock is valid ---- */

/*
 * Checks a reading that has no time yet, and copies it, unencrypted, into the arena. The stamp is
 * of any clock that runs steadily since power-up. Past hold_bytes the status is SECSTREAM_FULL.
 */
secstream_status secstream_hold(secstream_device *device, const char *stream,
                                const secstream_value *values, size_t count,
                                int64_t monotonic_millis);

/* Says that the steady clock showed `monotonic_millis` at the time `unix_millis`. */
secstream_status secstream_set_clock(secstream_device *device, int64_t monotonic_millis,
                                     int64_t unix_millis);

size_t secstream_held(const secstream_device *device);

/*
 * Gives the oldest held reading its time and passes it to secstream_encrypt. Fails with
 * SECSTREAM_EMPTY or SECSTREAM_NO_CLOCK. A reading that is refused only now, by a formula or a new
 * contract, is dropped with that status, so that it does not block the others.
 */
secstream_status secstream_release(secstream_device *device, secstream_envelope *envelope);

/* ---- Sealed bundles, for devices without TLS ---- */

enum {
  SECSTREAM_PROVISION_BYTES = 65, /* what `secstream keys enrol NAME --sealed` prints in hex */
  SECSTREAM_ASK_BYTES = 50,       /* and 8 more for each key set that is held */
  SECSTREAM_ANSWER_BYTES = 30     /* and the bundle, if there is one */
};

/* Points into the provision; empty if that is malformed. */
secstream_bytes secstream_provision_pseudonym(secstream_bytes provision);

/*
 * Asks for the current bundle. `holding` has at most 64 key sets: first the one in use, or zero if
 * there is none, and then those of the envelopes that still wait.
 */
secstream_status secstream_ask(const secstream_crypto *crypto, secstream_bytes provision,
                               const uint64_t *holding, size_t count, uint8_t *ask, size_t capacity,
                               size_t *length);

/*
 * Decrypts the answer to just that ask, in place. `bundle` then points into it, and is empty if
 * there is no news. Fails with SECSTREAM_REVOKED, or with SECSTREAM_BUNDLE_CUT_OFF, _TOO_NEW or
 * _ALTERED; the last also stands for the answer to another ask. A failure may leave `answer`
 * zeroed.
 */
secstream_status secstream_open_answer(const secstream_crypto *crypto, secstream_bytes provision,
                                       secstream_bytes ask, uint8_t *answer, size_t length,
                                       secstream_bytes *bundle);

/* ---- The outbox: a bounded queue of envelopes that survives a power cut at any point ---- */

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
 * Whether `secstream_outbox_add` has room for `count` envelopes of up to this length: SECSTREAM_OK,
 * SECSTREAM_FULL, or SECSTREAM_OUT_OF_RANGE if no block could hold one. Before a reading, ask for
 * one more than the device's open_envelopes, so that those can always be flushed.
 */
secstream_status secstream_outbox_room(const secstream_outbox *outbox, size_t count,
                                       size_t topic_length, size_t envelope_length);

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

/* ---- FF1 ---- */

/*
 * Format-preserving encryption (FF1, NIST SP 800-38G), for values that you send yourself: no
 * contract uses it. It shows which values repeat under one tweak, and it is not authenticated.
 * A key has 16, 24 or 32 bytes, and a tweak is public and may be empty. A domain of fewer than a
 * million values gives SECSTREAM_INVALID_ARGUMENT.
 */
enum { SECSTREAM_FF1_MAX_NUMERALS = 1024 };

/*
 * Encrypts in place numerals below a radix of 2 to 256, as Java's Ff1Text does the places of its
 * symbols in their alphabet. If the platform fails, they are zeroed.
 */
secstream_status secstream_ff1_encrypt(const secstream_crypto *crypto, secstream_bytes key,
                                       secstream_bytes tweak, unsigned radix, uint8_t *numerals,
                                       size_t count);

/*
 * Turns a number from `min` to `max` into another, as Java's Ff1Integers does. Give each range a
 * key of its own. It encrypts until the result is in the range, so its time depends on the value.
 */
secstream_status secstream_ff1_encrypt_integer(const secstream_crypto *crypto, secstream_bytes key,
                                               secstream_bytes tweak, int64_t min, int64_t max,
                                               int64_t *number);

#ifdef __cplusplus
}
#endif

#endif
