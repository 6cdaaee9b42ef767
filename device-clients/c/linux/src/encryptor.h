/* The core's device on the heap, with a clock, encrypting into the spool. Thread-safe. */
#ifndef SECSTREAM_LINUX_ENCRYPTOR_H
#define SECSTREAM_LINUX_ENCRYPTOR_H

#include "spool.h"
#include "zones.h"

typedef struct {
  void *context;
  bool (*read)(void *context, int64_t *millis);
  /* A clock that shows less has not been set. */
  int64_t earliest_millis;
} sl_clock;

/* What lasts as long as one arena. */
typedef struct {
  secstream_device *device;
  void *arena;
  uint8_t *envelope;
  size_t envelope_capacity;
} sl_boot;

typedef struct {
  sl_spool *spool;
  sl_clock clock;
  sl_fair_lock lock;
  secstream_crypto crypto;
  sl_zones zones;
  secstream_locale locale;
  secstream_config config;
  sl_buffer bundle;
  sl_boot boot;
} sl_encryptor;

/* It has no keys until sl_encryptor_switch has succeeded. */
void sl_encryptor_open(sl_encryptor *encryptor, sl_spool *spool,
                       const secstream_linux_config *config, int64_t earliest_millis);

void sl_encryptor_close(sl_encryptor *encryptor);

/* Closes open envelopes, and starts a boot under a copy of the bundle. */
secstream_status sl_encryptor_switch(sl_encryptor *encryptor, secstream_bytes bundle,
                                     secstream_linux_error *error);

uint64_t sl_encryptor_key_set(sl_encryptor *encryptor);

secstream_status sl_encryptor_take(sl_encryptor *encryptor, const char *stream,
                                   const secstream_value *values, size_t count,
                                   secstream_linux_error *error);

/*
 * Moves held readings into the spool if the time is known, and the open envelopes whose time is up.
 * With `all` it moves every envelope, and fails if any reading is left in memory.
 */
secstream_status sl_encryptor_drain(sl_encryptor *encryptor, bool all,
                                    secstream_linux_error *error);

secstream_status sl_encryptor_kind_of(sl_encryptor *encryptor, const char *stream,
                                      const char *field, secstream_kind *kind,
                                      secstream_linux_error *error);

secstream_status sl_encryptor_precompute(sl_encryptor *encryptor, bool *more,
                                         secstream_linux_error *error);

secstream_status sl_encryptor_speculate(sl_encryptor *encryptor, const char *stream,
                                        const secstream_value *values, size_t count, bool *more,
                                        secstream_linux_error *error);

#endif
