#include "mqtt.h"

#include <string.h>

#include "hardware.h"

enum { CONNECT = 0x10, CONNACK = 0x20, PUBLISH = 0x30 };
enum { SUBSCRIBE = 0x82, SUBACK = 0x90, PING = 0xC0 };
enum { KEEP_ALIVE_SECONDS = 60, PING_MILLIS = 15000, PATIENCE_MILLIS = 4000 };

static const char ROOT[] = "secstream/";
static const char ACK[] = "/ack";
static const char ANSWER[] = "/keys/answer";

static struct {
  const char *user;
  const char *password;
  bool ready;
  /* Whether the broker owes a packet, and since when it has owed one or has owed none. */
  bool awaiting;
  uint64_t since;
} session;

/* The packet that is coming in. Its type is zero before its first byte. */
static struct {
  uint8_t type;
  bool has_length;
  unsigned length_bits;
  size_t length;
  size_t filled;
} incoming;

static uint8_t body[MQTT_PACKET_BYTES];

static void put_byte(size_t value) { uart_write(&(uint8_t){(uint8_t)value}, 1); }

static void put_text(const char *text) { uart_write((const uint8_t *)text, strlen(text)); }

static void put_short(size_t value) {
  put_byte(value >> 8);
  put_byte(value);
}

static void put_string(const char *text) {
  put_short(strlen(text));
  put_text(text);
}

static void put_header(uint8_t type, size_t length) {
  put_byte(type);
  for (; length > 0x7F; length >>= 7) {
    put_byte(length | 0x80);
  }
  put_byte(length);
}

static size_t topic_length(const char *subject, const char *suffix) {
  return strlen(ROOT) + strlen(session.user) + strlen(subject) + strlen(suffix);
}

static void put_topic(const char *subject, const char *suffix) {
  put_short(topic_length(subject, suffix));
  put_text(ROOT);
  put_text(session.user);
  put_text(subject);
  put_text(suffix);
}

static void set_awaiting(bool awaiting) {
  session.awaiting = awaiting;
  session.since = chip_millis();
}

static void log_in(void) {
  enum { LEVEL = 4, USER_PASSWORD_AND_CLEAN_SESSION = 0xC2, FIXED_BYTES = 16 };
  memset(&incoming, 0, sizeof incoming);
  put_header(CONNECT, FIXED_BYTES + 2 * strlen(session.user) + strlen(session.password));
  put_string("MQTT");
  put_byte(LEVEL);
  put_byte(USER_PASSWORD_AND_CLEAN_SESSION);
  put_short(KEEP_ALIVE_SECONDS);
  put_string(session.user); /* as the client's id */
  put_string(session.user);
  put_string(session.password);
  session.ready = false;
  set_awaiting(true);
}

static void subscribe(void) {
  enum { PACKET_ID = 1, QOS = 0, FIXED_BYTES = 8 };
  put_header(SUBSCRIBE, FIXED_BYTES + topic_length(ACK, "") + topic_length(ANSWER, ""));
  put_short(PACKET_ID);
  put_topic(ACK, "");
  put_byte(QOS);
  put_topic(ANSWER, "");
  put_byte(QOS);
  set_awaiting(true);
}

/* True once the packet is whole. What does not fit is read and dropped. */
static bool take(uint8_t byte) {
  enum { MOST_LENGTH_BITS = 28 };
  if (incoming.type == 0) {
    incoming.type = byte;
  } else if (!incoming.has_length) {
    incoming.length |= (size_t)(byte & 0x7F) << incoming.length_bits;
    incoming.length_bits += 7;
    incoming.has_length = byte < 0x80 || incoming.length_bits == MOST_LENGTH_BITS;
  } else {
    if (incoming.filled < sizeof body) {
      body[incoming.filled] = byte;
    }
    incoming.filled++;
  }
  return incoming.has_length && incoming.filled == incoming.length;
}

static bool came_on(const char *subject, size_t length) {
  size_t topic = topic_length(subject, "");
  return length >= 2 + topic && ((size_t)body[0] << 8 | body[1]) == topic &&
         memcmp(body + 2 + topic - strlen(subject), subject, strlen(subject)) == 0;
}

static mqtt_news message(mqtt_event event, const char *subject, size_t length) {
  size_t start = 2 + topic_length(subject, "");
  return (mqtt_news){event, body + start, length - start};
}

static mqtt_news handle(uint8_t type, size_t length) {
  if (length > sizeof body) {
    return (mqtt_news){.event = MQTT_TOO_LARGE};
  }
  if (type == CONNACK && length == 2) {
    if (body[1] != 0) {
      return (mqtt_news){.event = MQTT_REFUSED};
    }
    subscribe();
  } else if (type == SUBACK || (session.ready && session.awaiting)) {
    session.ready = true;
    set_awaiting(false);
  }
  if (type == PUBLISH && came_on(ACK, length)) {
    return message(MQTT_ACK, ACK, length);
  }
  if (type == PUBLISH && came_on(ANSWER, length)) {
    return message(MQTT_ANSWER, ANSWER, length);
  }
  return (mqtt_news){.event = MQTT_NOTHING};
}

void mqtt_start(const char *user, const char *password) {
  session.user = user;
  session.password = password;
  log_in();
}

mqtt_news mqtt_poll(void) {
  uint8_t byte = 0;
  while (uart_read(&byte)) {
    /* A long packet on a slow link is no silence. */
    if (session.awaiting) {
      session.since = chip_millis();
    }
    if (take(byte)) {
      uint8_t type = incoming.type;
      size_t length = incoming.length;
      memset(&incoming, 0, sizeof incoming);
      return handle(type, length);
    }
  }
  /* A UART does not say that the connection has gone, so only silence does. */
  uint64_t waited = chip_millis() - session.since;
  if (session.awaiting && waited > PATIENCE_MILLIS) {
    log_in();
  } else if (!session.awaiting && waited > PING_MILLIS) {
    put_header(PING, 0);
    set_awaiting(true);
  }
  return (mqtt_news){.event = MQTT_NOTHING};
}

bool mqtt_is_ready(void) { return session.ready && incoming.type == 0; }

void mqtt_publish(const char *subject, const char *suffix, const uint8_t *payload, size_t length) {
  put_header(PUBLISH, 2 + topic_length(subject, suffix) + length);
  put_topic(subject, suffix);
  uart_write(payload, length);
}
