/*
 * A meter's firmware: one loop, in which no step waits for the network.
 *
 *   sensor -> encrypt -> outbox (flash) -> MQTT -> the gateway's ack removes it from the outbox
 *   ask -> MQTT -> sealed answer -> bundle (flash) -> switch keys
 */
#include <string.h>

#include "board.h"
#include "hardware.h"
#include "mqtt.h"
#include "secstream.h"
#include "secstream_bearssl.h"
#include "storage.h"

/* A device in the field would ask for keys every hour or so, and wait longer for replies. */
enum { ASK_MILLIS = 1000, REPLY_MILLIS = 3000 };

enum { ARENA_BYTES = 24 * 1024, POOL_BYTES = 8 * 1024, CACHE_BYTES = 512, ENVELOPE_BYTES = 2048 };
enum { MOST_KEY_SETS = 16 };

static const char STREAM[] = "readings";

static uint8_t provision_bytes[SECSTREAM_PROVISION_BYTES];
static const secstream_bytes provision = {provision_bytes, sizeof provision_bytes};

static secstream_crypto crypto;
static const secstream_config config = {
    .crypto = &crypto, .pool_bytes = POOL_BYTES, .cache_bytes = CACHE_BYTES};
static uint8_t arena[ARENA_BYTES];
static secstream_device *device; /* NULL until there is a bundle */

static secstream_outbox outbox;
static uint8_t scratch[ENVELOPE_BYTES];

/* The envelope that awaits its ack. One at a time keeps the readings in order. */
static struct {
  uint64_t id; /* zero if there is none */
  uint8_t tag[SECSTREAM_TAG_BYTES];
  uint64_t millis;
} sent;

static struct {
  uint8_t bytes[SECSTREAM_ASK_BYTES + MOST_KEY_SETS * sizeof(uint64_t)];
  size_t length; /* zero once it is answered */
  uint64_t millis;
  uint64_t pause;
} ask;

static void say(const char *what, const char *detail) {
  board_print(what);
  board_print(detail);
  board_print("\n");
}

static bool succeeded(secstream_status status, const char *otherwise) {
  if (status != SECSTREAM_OK) {
    say(otherwise, secstream_status_text(status));
  }
  return status == SECSTREAM_OK;
}

static void require(secstream_status status, const char *otherwise) {
  if (!succeeded(status, otherwise)) {
    board_exit(1);
  }
}

/* ---- From the sensor to the outbox ---- */

/* Asked before encrypting, since an envelope that found no room would be lost. */
static bool outbox_has_room(size_t envelopes) {
  size_t largest = secstream_identity_of(device).max_envelope_bytes;
  return secstream_outbox_room(&outbox, envelopes, SECSTREAM_TOPIC_BYTES, largest) == SECSTREAM_OK;
}

static void keep(const secstream_envelope *envelope) {
  if (envelope->length == 0) {
    return;
  }
  secstream_route route = {(const char *)envelope->topic.data, envelope->topic.length,
                           envelope->partition, secstream_identity_of(device).key_set};
  secstream_bytes bytes = {envelope->data, envelope->length};
  require(secstream_outbox_add(&outbox, &route, bytes), "the outbox failed: ");
  say("stored an envelope", "");
}

/* Without keys or room, samples wait in the sensor. An open envelope keeps its room. */
static bool take_sample(void) {
  sample next;
  if (device == NULL || !outbox_has_room(secstream_identity_of(device).open_envelopes + 1) ||
      !sensor_read(&next)) {
    return false;
  }
  secstream_value reading[] = {
      {.name = "meter", .kind = SECSTREAM_TEXT, .text = secstream_identity_of(device).name},
      secstream_time("ts", next.unix_millis),
      secstream_decimal_text("kw", next.kilowatts),
  };
  secstream_envelope envelope = {.data = scratch, .capacity = sizeof scratch};
  if (succeeded(secstream_encrypt(device, STREAM, reading, 3, &envelope), "refused a reading: ")) {
    keep(&envelope);
  }
  return true;
}

/* An app with `aggregate` or `pack` leaves envelopes open. */
static void flush_until(int64_t unix_millis) {
  while (device != NULL && outbox_has_room(1)) {
    secstream_envelope envelope = {.data = scratch, .capacity = sizeof scratch};
    require(secstream_flush(device, unix_millis, &envelope), "cannot flush: ");
    if (envelope.length == 0) {
      return;
    }
    keep(&envelope);
  }
}

/* ---- From the outbox to the gateway ---- */

static void send_oldest(void) {
  if (outbox.count == 0 || (sent.id != 0 && chip_millis() - sent.millis < REPLY_MILLIS)) {
    return;
  }
  secstream_outbox_entry entry;
  secstream_status status = secstream_outbox_next(&outbox, 0, &entry, scratch, sizeof scratch);
  if (status == SECSTREAM_EMPTY) {
    return;
  }
  require(status, "the outbox failed: ");
  mqtt_publish("/publish/", entry.topic, scratch, entry.length);
  memcpy(sent.tag, scratch + entry.length - sizeof sent.tag, sizeof sent.tag);
  sent.id = entry.id;
  sent.millis = chip_millis();
}

static void on_ack(const uint8_t *tag, size_t length) {
  if (sent.id != 0 && length == sizeof sent.tag && memcmp(tag, sent.tag, length) == 0) {
    succeeded(secstream_outbox_remove(&outbox, sent.id), "the outbox failed: ");
    sent.id = 0;
    say("Kafka has an envelope", outbox.count == 0 ? "; the outbox is empty" : "");
  }
}

/* ---- Keys ---- */

/* First the key set in use, then those of the outbox, so that none is destroyed too soon. */
static size_t list_key_sets(uint64_t *held) {
  if (device == NULL && outbox.count == 0) {
    return 0;
  }
  size_t waiting = 0;
  held[0] = device == NULL ? 0 : secstream_identity_of(device).key_set;
  secstream_status status =
      secstream_outbox_key_sets(&outbox, held + 1, MOST_KEY_SETS - 1, &waiting);
  if (status == SECSTREAM_SHORT_OUTPUT) {
    return MOST_KEY_SETS;
  }
  require(status, "the outbox failed: ");
  return 1 + waiting;
}

/* An ask is repeated as it is, or on a slow link each answer would come for an ask that is gone. */
static void ask_if_due(void) {
  if (chip_millis() - ask.millis < ask.pause) {
    return;
  }
  if (ask.length == 0) {
    uint64_t held[MOST_KEY_SETS];
    size_t count = list_key_sets(held);
    require(
        secstream_ask(&crypto, provision, held, count, ask.bytes, sizeof ask.bytes, &ask.length),
        "cannot ask for keys: ");
  }
  mqtt_publish("/keys/ask", "", ask.bytes, ask.length);
  ask.millis = chip_millis();
  ask.pause = REPLY_MILLIS;
}

static bool use_bundle(secstream_bytes bundle) {
  return succeeded(device == NULL ? secstream_open(&config, bundle, arena, sizeof arena, &device)
                                  : secstream_switch(device, bundle),
                   "refused a bundle: ");
}

/* The library reads a bundle in place, so it gets the copy in flash. */
static void install(secstream_bytes bundle) {
  flush_until(SECSTREAM_FLUSH_ALL);
  secstream_bytes staged = stage_bundle(bundle);
  if (use_bundle(staged)) {
    commit_bundle(staged);
    say("switched to new keys", "");
  }
}

static void on_answer(uint8_t *answer, size_t length) {
  if (ask.length == 0) {
    return;
  }
  secstream_bytes bundle;
  secstream_bytes asked = {ask.bytes, ask.length};
  secstream_status status =
      secstream_open_answer(&crypto, provision, asked, answer, length, &bundle);
  if (status == SECSTREAM_REVOKED) {
    erase_bundles();
    require(status, "erased the keys: ");
  }
  if (succeeded(status, "refused an answer: ")) {
    if (bundle.length > 0) {
      install(bundle);
    }
    ask.length = 0;
    ask.millis = chip_millis();
    ask.pause = ASK_MILLIS;
  }
  memset(answer, 0, length);
}

/* ---- The loop ---- */

static void serve_network(void) {
  mqtt_news news = mqtt_poll();
  switch (news.event) {
  case MQTT_ACK:
    on_ack(news.payload, news.length);
    break;
  case MQTT_ANSWER:
    on_answer(news.payload, news.length);
    break;
  case MQTT_TOO_LARGE:
    say("dropped a message: ", "raise MQTT_PACKET_BYTES");
    break;
  case MQTT_REFUSED:
    say("the broker refuses the login: ", "check its password file");
    break;
  case MQTT_NOTHING:
    break;
  }
  if (mqtt_is_ready()) {
    ask_if_due();
    send_oldest();
  }
}

/* One short slice, so that the sensor and the network are not kept waiting. */
static bool precompute(void) {
  static bool was_busy;
  bool more = false;
  if (device != NULL) {
    require(secstream_precompute(device, &more), "cannot precompute: ");
  }
  if (was_busy && !more) {
    say("the pool is full", "");
  }
  was_busy = more;
  return more;
}

static void start_mqtt(void) {
  static const char DIGITS[] = "0123456789abcdef";
  static char user[2 * 16 + 1];
  static char password[64];
  secstream_bytes pseudonym = {NULL, 0};
  if (factory_provision(provision_bytes, sizeof provision_bytes)) {
    pseudonym = secstream_provision_pseudonym(provision);
  }
  if (pseudonym.length == 0 || !factory_mqtt_password(password, sizeof password)) {
    say("the factory left no provision or no password", "");
    board_exit(1);
  }
  for (size_t i = 0; i < pseudonym.length; i++) {
    user[2 * i] = DIGITS[pseudonym.data[i] >> 4];
    user[2 * i + 1] = DIGITS[pseudonym.data[i] & 0xF];
  }
  mqtt_start(user, password);
}

static void start_crypto(void) {
  static secstream_bearssl port;
  uint8_t seed[SECSTREAM_BEARSSL_SEED_BYTES];
  size_t seeded = generator_read(seed, sizeof seed) ? sizeof seed : 0;
  secstream_bearssl_crypto(&crypto, &port);
  require(secstream_bearssl_seed(&port, (secstream_bytes){seed, seeded}), "cannot start: ");
  /* It would give away the randomness of every reading so far. */
  for (volatile uint8_t *byte = seed; byte < seed + sizeof seed; byte++) {
    *byte = 0;
  }
}

int main(void) {
  chip_start();
  start_crypto();
  require(secstream_outbox_open(&outbox, &OUTBOX_STORAGE), "cannot open the outbox: ");
  if (stored_bundle().length > 0 && use_bundle(stored_bundle())) {
    say("started on stored keys", "");
  }
  start_mqtt();
  for (;;) {
    serve_network();
    flush_until(clock_unix_millis());
    if (!take_sample() && !precompute()) {
      chip_sleep();
    }
  }
}
