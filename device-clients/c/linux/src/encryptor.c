#include "encryptor.h"

#include <stdlib.h>

#include "clocks.h"
#include "letter_case.h"
#include "reading.h"
#include "secstream_openssl.h"

enum {
  POOL_BYTES = 256 << 10,
  CACHE_BYTES = 16 << 10,
  SPECULATION_BYTES = 16 << 10,
  HOLD_BYTES = 1 << 20,
  FORMULA_BYTES = 256 << 10,
  /* So that the bundles of most upgrades fit the arena, and held readings stay. */
  SPARE_BYTES = 256 << 10,
  /* Keeps a backlog of held readings from blocking other threads for long. */
  RELEASES_IN_ONE_TURN = 16
};

static bool read_clock(const sl_clock *clock, int64_t *millis) {
  return clock->read(clock->context, millis) && *millis >= clock->earliest_millis;
}

static size_t or_else(size_t given, size_t fallback) { return given == 0 ? fallback : given; }

static void end_boot(sl_boot *boot) {
  if (boot->device != NULL) {
    secstream_close(boot->device);
  }
  free(boot->arena);
  free(boot->envelope);
  *boot = (sl_boot){0};
}

/* Room comes first, since a reading that has been encrypted cannot be given back. */
static secstream_status blank_envelope(sl_encryptor *encryptor, size_t room_for,
                                       secstream_envelope *envelope, secstream_linux_error *error) {
  sl_boot *boot = &encryptor->boot;
  size_t most = secstream_identity_of(boot->device).max_envelope_bytes;
  if (boot->envelope_capacity < most) {
    free(boot->envelope);
    boot->envelope = malloc(most);
    boot->envelope_capacity = boot->envelope == NULL ? 0 : most;
  }
  *envelope = (secstream_envelope){.data = boot->envelope, .capacity = boot->envelope_capacity};
  return boot->envelope == NULL ? SL_OUT_OF_MEMORY(error)
                                : sl_spool_room(encryptor->spool, room_for, most, error);
}

static size_t open_envelopes(const sl_encryptor *encryptor) {
  return secstream_identity_of(encryptor->boot.device).open_envelopes;
}

/* Open envelopes keep their room, or a full buffer would lose readings that have been taken. */
static secstream_status envelope_for_reading(sl_encryptor *encryptor, secstream_envelope *envelope,
                                             secstream_linux_error *error) {
  return blank_envelope(encryptor, open_envelopes(encryptor) + 1, envelope, error);
}

static secstream_status keep(sl_encryptor *encryptor, const secstream_envelope *envelope,
                             secstream_linux_error *error) {
  uint64_t key_set = secstream_identity_of(encryptor->boot.device).key_set;
  return envelope->length == 0 ? SECSTREAM_OK
                               : sl_spool_add(encryptor->spool, envelope, key_set, error);
}

static secstream_status close_envelopes(sl_encryptor *encryptor, int64_t now_millis,
                                        secstream_linux_error *error) {
  secstream_device *device = encryptor->boot.device;
  secstream_status status = SECSTREAM_OK;
  for (bool more = true; status == SECSTREAM_OK && more && open_envelopes(encryptor) > 0;) {
    secstream_envelope envelope;
    status = blank_envelope(encryptor, 1, &envelope, error);
    if (status == SECSTREAM_OK) {
      status = sl_explained(error, secstream_flush(device, now_millis, &envelope));
    }
    if (status == SECSTREAM_OK) {
      status = keep(encryptor, &envelope, error);
    }
    more = envelope.length > 0;
  }
  return status;
}

static secstream_status release_one(sl_encryptor *encryptor, secstream_linux_error *error) {
  secstream_device *device = encryptor->boot.device;
  secstream_envelope envelope;
  secstream_status status = envelope_for_reading(encryptor, &envelope, error);
  if (status != SECSTREAM_OK) {
    return status;
  }
  size_t before = secstream_held(device);
  secstream_linux_error refusal;
  status = sl_reading_verdict(device, secstream_release(device, &envelope), &refusal);
  if (status == SECSTREAM_OK) {
    return keep(encryptor, &envelope, error);
  }
  if (secstream_held(device) == before) {
    return SL_FAIL(error, status, "%s", refusal.text);
  }
  sl_warn(&encryptor->spool->listener, "a reading that waited for the clock is dropped: %s",
          refusal.text);
  return SECSTREAM_OK;
}

static secstream_status release_held(sl_encryptor *encryptor, int64_t now_millis, size_t most,
                                     secstream_linux_error *error) {
  secstream_device *device = encryptor->boot.device;
  if (secstream_held(device) == 0) {
    return SECSTREAM_OK;
  }
  secstream_status status =
      sl_explained(error, secstream_set_clock(device, sl_steady_millis(), now_millis));
  for (size_t i = 0; status == SECSTREAM_OK && i < most && secstream_held(device) > 0; i++) {
    status = release_one(encryptor, error);
  }
  return status;
}

static secstream_status start_boot(sl_encryptor *encryptor, secstream_bytes bundle) {
  size_t bytes = 0;
  secstream_status status = secstream_measure(&encryptor->config, bundle, &bytes);
  if (status != SECSTREAM_OK) {
    return status;
  }
  sl_boot boot = {.arena = malloc(bytes + SPARE_BYTES)};
  status = boot.arena == NULL ? SECSTREAM_SHORT_MEMORY
                              : secstream_open(&encryptor->config, bundle, boot.arena,
                                               bytes + SPARE_BYTES, &boot.device);
  if (status != SECSTREAM_OK) {
    free(boot.arena);
    return status;
  }
  end_boot(&encryptor->boot);
  encryptor->boot = boot;
  return SECSTREAM_OK;
}

static secstream_status switch_boot(sl_encryptor *encryptor, secstream_bytes bundle,
                                    secstream_linux_error *error) {
  secstream_device *device = encryptor->boot.device;
  if (device == NULL) {
    return sl_explained(error, start_boot(encryptor, bundle));
  }
  secstream_status status = close_envelopes(encryptor, SECSTREAM_FLUSH_ALL, error);
  if (status != SECSTREAM_OK) {
    return status;
  }
  status = secstream_switch(device, bundle);
  bool outgrown = status == SECSTREAM_SHORT_MEMORY && secstream_held(device) == 0;
  return sl_explained(error, outgrown ? start_boot(encryptor, bundle) : status);
}

static secstream_status hold(sl_encryptor *encryptor, const char *stream, const sl_reading *reading,
                             secstream_linux_error *error) {
  secstream_device *device = encryptor->boot.device;
  secstream_status status =
      secstream_hold(device, stream, reading->values, reading->count, sl_steady_millis());
  if (status == SECSTREAM_FULL) {
    return SL_FAIL(error, status, "the memory is full, with %zu readings that wait for the clock",
                   secstream_held(device));
  }
  if (status == SECSTREAM_OK && secstream_held(device) == 1) {
    sl_warn(&encryptor->spool->listener, "readings wait in memory until the clock is set");
  }
  return sl_reading_verdict(device, status, error);
}

static secstream_status seal(sl_encryptor *encryptor, const char *stream, const sl_reading *reading,
                             secstream_linux_error *error) {
  secstream_device *device = encryptor->boot.device;
  secstream_envelope envelope;
  secstream_status status = envelope_for_reading(encryptor, &envelope, error);
  if (status == SECSTREAM_OK) {
    status = secstream_encrypt(device, stream, reading->values, reading->count, &envelope);
    sl_reading_verdict(device, status, error);
  }
  return status != SECSTREAM_OK ? status : keep(encryptor, &envelope, error);
}

static secstream_status unlocked(sl_encryptor *encryptor, secstream_status status) {
  sl_unlock(&encryptor->lock);
  return status;
}

void sl_encryptor_open(sl_encryptor *encryptor, sl_spool *spool,
                       const secstream_linux_config *config, int64_t earliest_millis) {
  *encryptor = (sl_encryptor){
      .spool = spool,
      .clock = {config->context, config->clock != NULL ? config->clock : sl_system_clock,
                earliest_millis},
      .lock = SL_FAIR_LOCK,
      .locale = {&encryptor->zones, sl_zone_offset, sl_map_case},
      .config = {.crypto = &encryptor->crypto,
                 .locale = &encryptor->locale,
                 .pool_bytes = or_else(config->pool_bytes, POOL_BYTES),
                 .cache_bytes = or_else(config->cache_bytes, CACHE_BYTES),
                 .speculation_bytes = or_else(config->speculation_bytes, SPECULATION_BYTES),
                 .hold_bytes = or_else(config->hold_bytes, HOLD_BYTES),
                 .formula_bytes = FORMULA_BYTES}};
  secstream_openssl_crypto(&encryptor->crypto);
}

void sl_encryptor_close(sl_encryptor *encryptor) {
  end_boot(&encryptor->boot);
  sl_discard(&encryptor->bundle);
  sl_zones_free(&encryptor->zones);
}

secstream_status sl_encryptor_switch(sl_encryptor *encryptor, secstream_bytes bundle,
                                     secstream_linux_error *error) {
  sl_buffer copy = {0};
  if (!sl_append(&copy, bundle.data, bundle.length)) {
    return SL_OUT_OF_MEMORY(error);
  }
  sl_lock(&encryptor->lock);
  secstream_status status = switch_boot(encryptor, sl_bytes_of(&copy), error);
  if (status == SECSTREAM_OK) {
    sl_discard(&encryptor->bundle);
    encryptor->bundle = copy;
  } else {
    sl_discard(&copy);
  }
  return unlocked(encryptor, status);
}

uint64_t sl_encryptor_key_set(sl_encryptor *encryptor) {
  sl_lock(&encryptor->lock);
  uint64_t key_set = secstream_identity_of(encryptor->boot.device).key_set;
  sl_unlock(&encryptor->lock);
  return key_set;
}

secstream_status sl_encryptor_take(sl_encryptor *encryptor, const char *stream,
                                   const secstream_value *values, size_t count,
                                   secstream_linux_error *error) {
  sl_lock(&encryptor->lock);
  int64_t now = 0;
  bool known = read_clock(&encryptor->clock, &now);
  sl_reading reading;
  secstream_status status = sl_reading_complete(&reading, encryptor->boot.device, stream, values,
                                                count, known ? &now : NULL, error);
  if (status == SECSTREAM_OK && known) {
    status = release_held(encryptor, now, SIZE_MAX, error);
  }
  if (status == SECSTREAM_OK) {
    status = reading.timeless ? hold(encryptor, stream, &reading, error)
                              : seal(encryptor, stream, &reading, error);
  }
  sl_reading_free(&reading);
  return unlocked(encryptor, status);
}

secstream_status sl_encryptor_drain(sl_encryptor *encryptor, bool all,
                                    secstream_linux_error *error) {
  sl_lock(&encryptor->lock);
  int64_t now = 0;
  bool known = read_clock(&encryptor->clock, &now);
  secstream_status status =
      known ? release_held(encryptor, now, all ? SIZE_MAX : RELEASES_IN_ONE_TURN, error)
            : SECSTREAM_OK;
  size_t held = secstream_held(encryptor->boot.device);
  if (status == SECSTREAM_OK && (all || (known && held == 0))) {
    status = close_envelopes(encryptor, all ? SECSTREAM_FLUSH_ALL : now, error);
  }
  if (status == SECSTREAM_OK && all && held > 0) {
    status = SL_FAIL(error, SECSTREAM_NO_CLOCK,
                     "the clock is not set, and %zu readings wait for it", held);
  }
  return unlocked(encryptor, status);
}

secstream_status sl_encryptor_kind_of(sl_encryptor *encryptor, const char *stream,
                                      const char *field, secstream_kind *kind,
                                      secstream_linux_error *error) {
  sl_lock(&encryptor->lock);
  return unlocked(encryptor, sl_kind_of(encryptor->boot.device, stream, field, kind, error));
}

secstream_status sl_encryptor_precompute(sl_encryptor *encryptor, bool *more,
                                         secstream_linux_error *error) {
  sl_lock(&encryptor->lock);
  return unlocked(encryptor,
                  sl_explained(error, secstream_precompute(encryptor->boot.device, more)));
}

secstream_status sl_encryptor_speculate(sl_encryptor *encryptor, const char *stream,
                                        const secstream_value *values, size_t count, bool *more,
                                        secstream_linux_error *error) {
  sl_lock(&encryptor->lock);
  secstream_device *device = encryptor->boot.device;
  int64_t now = 0;
  if (!read_clock(&encryptor->clock, &now)) {
    now = encryptor->clock.earliest_millis;
  }
  sl_reading reading;
  secstream_status status =
      sl_reading_complete(&reading, device, stream, values, count, &now, error);
  if (status == SECSTREAM_OK) {
    status = secstream_speculate(device, stream, reading.values, reading.count, more);
    sl_reading_verdict(device, status, error);
  }
  sl_reading_free(&reading);
  return unlocked(encryptor, status);
}
