#include "device.h"

#include "bytes.h"

static size_t header_bytes(const secstream_config *config) {
  return ss_size_aligned(ss_size_sum(sizeof(secstream_device), config->hold_bytes));
}

static secstream_status examine(const secstream_config *config, secstream_bytes bytes,
                                ss_bundle *bundle, size_t *boot_bytes) {
  if (config == NULL || config->crypto == NULL) {
    return SECSTREAM_INVALID_ARGUMENT;
  }
  secstream_status status = ss_bundle_read(config->crypto, bytes, bundle);
  return status != SECSTREAM_OK ? status : ss_layout_measure(config, bundle, boot_bytes);
}

static size_t arena_bytes_for(const secstream_config *config, size_t boot_bytes) {
  return ss_size_sum(ss_size_sum(header_bytes(config), boot_bytes), SS_ALIGNMENT - 1);
}

static secstream_status draw_boot(const secstream_crypto *crypto, uint8_t *boot) {
  return crypto->random(crypto->context, boot, SS_ID_BYTES) ? SECSTREAM_OK : SECSTREAM_NO_ENTROPY;
}

/* Cannot fail, since schemes start at their first use. */
static void start_boot(secstream_device *device, const uint8_t *boot, size_t boot_bytes) {
  ss_wipe(device->boot_memory, ss_larger(device->boot_bytes, boot_bytes));
  memcpy(device->boot, boot, SS_ID_BYTES);
  device->boot_bytes = boot_bytes;
  device->fault = ss_string("");
  ss_layout_build(device);
}

secstream_status secstream_measure(const secstream_config *config, secstream_bytes bundle,
                                   size_t *arena_bytes) {
  ss_bundle read;
  size_t boot_bytes = 0;
  secstream_status status = examine(config, bundle, &read, &boot_bytes);
  if (status == SECSTREAM_OK) {
    *arena_bytes = arena_bytes_for(config, boot_bytes);
  }
  return status;
}

secstream_status secstream_open(const secstream_config *config, secstream_bytes bundle, void *arena,
                                size_t arena_bytes, secstream_device **device) {
  ss_bundle read;
  size_t boot_bytes = 0;
  secstream_status status = examine(config, bundle, &read, &boot_bytes);
  if (status != SECSTREAM_OK) {
    return status;
  }
  if (arena == NULL || arena_bytes < arena_bytes_for(config, boot_bytes)) {
    return SECSTREAM_SHORT_MEMORY;
  }
  uint8_t boot[SS_ID_BYTES];
  status = draw_boot(config->crypto, boot);
  if (status != SECSTREAM_OK) {
    return status;
  }
  void *start = (uint8_t *)arena + (0 - (uintptr_t)arena) % SS_ALIGNMENT;
  secstream_device *opened = start;
  *opened = (secstream_device){.config = *config,
                               .bundle = read,
                               .hold = {.records = (uint8_t *)(opened + 1)},
                               .boot_memory = (uint8_t *)start + header_bytes(config),
                               .boot_capacity = arena_bytes - arena_bytes_for(config, 0)};
  start_boot(opened, boot, boot_bytes);
  *device = opened;
  return SECSTREAM_OK;
}

static secstream_status may_follow(const secstream_device *device, const ss_bundle *next,
                                   size_t boot_bytes) {
  if (!ss_equal(next->pseudonym, device->bundle.pseudonym)) {
    return SECSTREAM_BUNDLE_OF_ANOTHER;
  }
  if (ss_equal(next->group, device->bundle.group) && next->epoch < device->bundle.epoch) {
    return SECSTREAM_BUNDLE_OLDER_EPOCH;
  }
  if (boot_bytes > device->boot_capacity) {
    return SECSTREAM_SHORT_MEMORY;
  }
  return secstream_identity_of(device).open_envelopes > 0 ? SECSTREAM_NOT_FLUSHED : SECSTREAM_OK;
}

secstream_status secstream_switch(secstream_device *device, secstream_bytes bundle) {
  ss_bundle next;
  size_t boot_bytes = 0;
  uint8_t boot[SS_ID_BYTES];
  secstream_status status = examine(&device->config, bundle, &next, &boot_bytes);
  if (status == SECSTREAM_OK) {
    status = may_follow(device, &next, boot_bytes);
  }
  if (status == SECSTREAM_OK) {
    status = draw_boot(device->config.crypto, boot);
  }
  if (status == SECSTREAM_OK) {
    device->bundle = next;
    start_boot(device, boot, boot_bytes);
  }
  return status;
}

secstream_status secstream_new_boot(secstream_device *device) {
  uint8_t boot[SS_ID_BYTES];
  secstream_status status = draw_boot(device->config.crypto, boot);
  if (status == SECSTREAM_OK) {
    ss_wipe(device->hold.records, device->config.hold_bytes);
    device->hold = (ss_hold){.records = device->hold.records};
    start_boot(device, boot, device->boot_bytes);
  }
  return status;
}

void secstream_close(secstream_device *device) {
  if (device != NULL) {
    ss_wipe(device, header_bytes(&device->config) + device->boot_bytes);
  }
}

secstream_identity secstream_identity_of(const secstream_device *device) {
  secstream_identity identity = {.name = device->bundle.name,
                                 .pseudonym = device->bundle.pseudonym,
                                 .group = device->bundle.group,
                                 .key_set = device->bundle.key_set,
                                 .epoch = device->bundle.epoch,
                                 .streams = device->stream_count};
  for (size_t i = 0; i < device->stream_count; i++) {
    identity.max_envelope_bytes =
        ss_larger(identity.max_envelope_bytes, ss_envelope_max_bytes(&device->streams[i]));
    identity.open_envelopes += device->streams[i].open_readings > 0;
  }
  return identity;
}

secstream_status secstream_stream_at(const secstream_device *device, size_t index,
                                     secstream_stream *stream) {
  if (index >= device->stream_count) {
    return SECSTREAM_UNKNOWN_STREAM;
  }
  const ss_stream *own = &device->streams[index];
  *stream = (secstream_stream){.name = own->name,
                               .topic = own->topic,
                               .partition = own->partition,
                               .time_field = own->fields[own->time_field].name,
                               .device_field = own->device_field == SS_NO_FIELD
                                                   ? ss_string("")
                                                   : own->fields[own->device_field].name,
                               .fields = own->given_fields,
                               .max_envelope_bytes = ss_envelope_max_bytes(own),
                               .open_readings = own->open_readings};
  for (size_t i = 0; i < own->lane_count; i++) {
    const ss_pool *pool = &own->lanes[i].pool;
    if (pool->capacity > 0 && (stream->pool_capacity == 0 || pool->depth < stream->pool_depth)) {
      stream->pool_depth = pool->depth;
      stream->pool_capacity = pool->capacity;
    }
  }
  return SECSTREAM_OK;
}

secstream_status secstream_field_at(const secstream_device *device, size_t stream, size_t index,
                                    secstream_field *field) {
  static const secstream_kind kinds[] = {[SS_NUMBER] = SECSTREAM_DECIMAL,
                                         [SS_TEXT] = SECSTREAM_TEXT,
                                         [SS_BOOLEAN] = SECSTREAM_BOOLEAN,
                                         [SS_TIME] = SECSTREAM_TIME,
                                         [SS_ENUM] = SECSTREAM_TEXT};
  if (stream >= device->stream_count) {
    return SECSTREAM_UNKNOWN_STREAM;
  }
  if (index >= device->streams[stream].given_fields) {
    return SECSTREAM_UNKNOWN_FIELD;
  }
  const ss_field *own = &device->streams[stream].fields[index];
  *field = (secstream_field){.name = own->name, .kind = kinds[own->type.kind]};
  return SECSTREAM_OK;
}

secstream_bytes secstream_fault(const secstream_device *device) { return device->fault; }
