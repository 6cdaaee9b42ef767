/*
 * Measures a whole device on the M3: the input is its bundle, whose stream has the fields meter, ts
 * and value. It lies in RAM, as it would after an update. The pool holds one envelope's randomness.
 */
#include "board.h"
#include "../../bench/machine.h"
#include "secstream.h"

enum { POOL_BYTES = 1100, READINGS = 3 };

/* What is carved from this stands for arrays of just the size that the bundle needs. */
static uint8_t memory[32 * 1024];
static secstream_crypto crypto;
static const secstream_config config = {.crypto = &crypto, .pool_bytes = POOL_BYTES};

static secstream_status fill_pool(secstream_device *device) {
  secstream_status status = SECSTREAM_OK;
  uint64_t last = machine_now();
  uint64_t longest = 0;
  for (bool more = true; status == SECSTREAM_OK && more;) {
    status = secstream_precompute(device, &more);
    uint64_t now = machine_now();
    longest = now - last > longest ? now - last : longest;
    last = now;
  }
  machine_report("slice", longest);
  return status;
}

/* Reading i has the time i and the value i - 2^31. The last finds the pool empty. */
static secstream_status send(secstream_device *device, int i, secstream_envelope *envelope) {
  bool precomputed = i + 1 < READINGS;
  secstream_status status = precomputed ? fill_pool(device) : SECSTREAM_OK;
  if (status != SECSTREAM_OK) {
    return status;
  }
  secstream_value reading[] = {secstream_text("meter", "home-7"), secstream_time("ts", i),
                               secstream_integer("value", INT32_MIN + i)};
  uint64_t began = machine_now();
  status = secstream_encrypt(device, NULL, reading, 3, envelope);
  machine_report(precomputed ? "precomputed" : "fresh", machine_now() - began);
  machine_report_sent(envelope->data, envelope->length);
  return status;
}

static secstream_status run(secstream_bytes bundle) {
  size_t arena_bytes = 0;
  secstream_device *device = NULL;
  secstream_status status = secstream_measure(&config, bundle, &arena_bytes);
  if (status != SECSTREAM_OK || bundle.length + arena_bytes > sizeof memory) {
    return status != SECSTREAM_OK ? status : SECSTREAM_SHORT_MEMORY;
  }
  uint64_t began = machine_now();
  status = secstream_open(&config, bundle, memory + bundle.length, arena_bytes, &device);
  machine_report("start", machine_now() - began);
  if (status != SECSTREAM_OK) {
    return status;
  }
  size_t used = bundle.length + arena_bytes;
  secstream_envelope envelope = {.data = memory + used,
                                 .capacity = secstream_identity_of(device).max_envelope_bytes};
  if (envelope.capacity > sizeof memory - used) {
    return SECSTREAM_SHORT_MEMORY;
  }
  for (int i = 0; status == SECSTREAM_OK && i < READINGS; i++) {
    status = send(device, i, &envelope);
  }
  machine_report("bundle", bundle.length);
  machine_report("arena", arena_bytes);
  machine_report("output", envelope.capacity);
  machine_report("variables", board_static_bytes() - sizeof memory);
  machine_report("stack", machine_stack_bytes());
  return status;
}

int main(void) {
  if (!machine_start(&crypto)) {
    return 1;
  }
  secstream_bytes bundle = {memory, 0};
  for (int byte; bundle.length < sizeof memory && (byte = machine_next_byte(NULL)) >= 0;) {
    memory[bundle.length++] = (uint8_t)byte;
  }
  secstream_status status = run(bundle);
  machine_report("status", status);
  return status != SECSTREAM_OK;
}
