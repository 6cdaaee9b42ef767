/*
 * As much of MQTT 3.1.1 as a device needs, over the UART. All is at QoS 0, since only the gateway's
 * replies count. Every subject lies under "secstream/USER/".
 */
#ifndef EXAMPLE_MQTT_H
#define EXAMPLE_MQTT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The largest packet that it takes, which must hold a bundle. */
enum { MQTT_PACKET_BYTES = 6144 };

typedef enum { MQTT_NOTHING, MQTT_ACK, MQTT_ANSWER, MQTT_TOO_LARGE, MQTT_REFUSED } mqtt_event;

/* The payload is the caller's to change, until the next poll. */
typedef struct {
  mqtt_event event;
  uint8_t *payload;
  size_t length;
} mqtt_news;

/* Both texts must last. */
void mqtt_start(const char *user, const char *password);

/* Logs in, and again whenever the broker has fallen silent. It never waits for the broker. */
mqtt_news mqtt_poll(void);

/* Logged in, with no packet half received: that may be the reply for which the caller waits. */
bool mqtt_is_ready(void);

/* To the subject followed by `suffix`. */
void mqtt_publish(const char *subject, const char *suffix, const uint8_t *payload, size_t length);

#endif
