/* Carries the spool's envelopes to Kafka, in order. One thread drives it. */
#ifndef SECSTREAM_LINUX_SENDER_H
#define SECSTREAM_LINUX_SENDER_H

#include <librdkafka/rdkafka.h>

#include "spool.h"

typedef struct {
  sl_spool *spool;
  sl_listener listener;
  rd_kafka_conf_t *settings;
  rd_kafka_t *producer;
  /* The id of the last envelope that the producer has been given. */
  uint64_t given;
  size_t in_flight;
  bool failed;
  bool warned;
  int64_t restart_millis;
  int64_t back_off_millis;
} sl_sender;

/* Close it even if this fails. */
secstream_status sl_sender_open(sl_sender *sender, sl_spool *spool,
                                const secstream_linux_config *config, secstream_linux_error *error);

/* Waits up to so long for work, drops what Kafka has confirmed, and hands over what is new. */
void sl_sender_step(sl_sender *sender, int64_t wait_millis);

void sl_sender_close(sl_sender *sender);

#endif
