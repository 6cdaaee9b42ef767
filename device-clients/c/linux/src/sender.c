#include "sender.h"

#include <stdlib.h>

enum {
  MOST_IN_FLIGHT = 4096,
  SHORTEST_BACK_OFF_MILLIS = 1000,
  LONGEST_BACK_OFF_MILLIS = 60000,
  /* For zero librdkafka would stamp the device's clock, which is close to the reading's secret time
   * and stays in the log even where the broker adds a stamp of its own. */
  BLANK_TIMESTAMP = 1
};

/* One that this version of librdkafka does not know is left out. */
static const secstream_linux_setting DEFAULTS[] = {
    {"message.timeout.ms", "0"},
    {"allow.auto.create.topics", "false"},
    /* The broker is not trusted, so it gets no figures from inside the device. */
    {"enable.metrics.push", "false"},
    /* Errors come through a callback as well, which tells of each outage once. */
    {"log_level", "2"},
    /* A broker hangs up on a quiet device, and that is no outage. */
    {"log.connection.close", "false"}};

static const secstream_linux_setting FIXED[] = {{"acks", "all"},
                                                {"enable.idempotence", "true"},
                                                {"enable.gapless.guarantee", "true"},
                                                {"delivery.report.only.error", "false"}};

static void warn_once(sl_sender *sender, const char *reason) {
  if (!sender->warned) {
    sl_warn(&sender->listener, "readings wait in the buffer until Kafka takes them: %s", reason);
  }
  sender->warned = true;
}

static void fail(sl_sender *sender, const char *reason) {
  if (!sender->failed) {
    /* Even after word of an outage, since this one may need a mend. */
    sender->warned = sender->back_off_millis > SHORTEST_BACK_OFF_MILLIS;
    warn_once(sender, reason);
  }
  sender->failed = true;
}

static void on_delivery(rd_kafka_t *producer, const rd_kafka_message_t *record, void *context) {
  (void)producer;
  sl_sender *sender = context;
  sl_parcel *parcel = record->_private;
  if (record->err == RD_KAFKA_RESP_ERR_NO_ERROR) {
    sl_spool_remove(sender->spool, parcel->id);
    sender->warned = false;
    sender->back_off_millis = SHORTEST_BACK_OFF_MILLIS;
  } else {
    secstream_linux_error reason;
    sl_describe(&reason, "topic %s: %s", rd_kafka_topic_name(record->rkt),
                rd_kafka_err2str(record->err));
    fail(sender, reason.text);
  }
  sender->in_flight--;
  free(parcel);
}

static void on_error(rd_kafka_t *producer, int code, const char *reason, void *context) {
  (void)producer;
  if (code == RD_KAFKA_RESP_ERR__FATAL) {
    fail(context, reason);
  } else if (code != RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN) {
    warn_once(context, reason);
  }
}

static void on_log(const rd_kafka_t *producer, int level, const char *facility, const char *text) {
  (void)level;
  const sl_sender *sender = rd_kafka_opaque(producer);
  sl_warn(&sender->listener, "librdkafka %s: %s", facility, text);
}

static secstream_status set(sl_sender *sender, secstream_linux_setting setting,
                            secstream_linux_error *error) {
  char reason[256] = "a device uses no transactions";
  if (strcmp(setting.name, "transactional.id") == 0 ||
      rd_kafka_conf_set(sender->settings, setting.name, setting.value, reason, sizeof reason) !=
          RD_KAFKA_CONF_OK) {
    return SL_FAIL(error, SECSTREAM_INVALID_ARGUMENT, "the Kafka setting %s is refused: %s",
                   setting.name, reason);
  }
  return SECSTREAM_OK;
}

static secstream_status configure(sl_sender *sender, const secstream_linux_config *config,
                                  secstream_linux_error *error) {
  secstream_status status = SECSTREAM_OK;
  for (size_t i = 0; i < sizeof DEFAULTS / sizeof *DEFAULTS; i++) {
    set(sender, DEFAULTS[i], NULL);
  }
  for (size_t i = 0; status == SECSTREAM_OK && i < config->kafka_count; i++) {
    status = set(sender, config->kafka[i], error);
  }
  for (size_t i = 0; status == SECSTREAM_OK && i < sizeof FIXED / sizeof *FIXED; i++) {
    status = set(sender, FIXED[i], error);
  }
  size_t length = 0;
  rd_kafka_conf_get(sender->settings, "metadata.broker.list", NULL, &length);
  if (status == SECSTREAM_OK && length <= 1) {
    return SL_FAIL(error, SECSTREAM_INVALID_ARGUMENT,
                   "the Kafka setting bootstrap.servers is missing");
  }
  rd_kafka_conf_set_opaque(sender->settings, sender);
  rd_kafka_conf_set_dr_msg_cb(sender->settings, on_delivery);
  rd_kafka_conf_set_error_cb(sender->settings, on_error);
  rd_kafka_conf_set_log_cb(sender->settings, on_log);
  return status;
}

static secstream_status start(sl_sender *sender, secstream_linux_error *error) {
  char reason[256];
  rd_kafka_conf_t *settings = rd_kafka_conf_dup(sender->settings);
  sender->producer = rd_kafka_new(RD_KAFKA_PRODUCER, settings, reason, sizeof reason);
  if (sender->producer == NULL) {
    rd_kafka_conf_destroy(settings);
    return SL_FAIL(error, SECSTREAM_INVALID_ARGUMENT, "the Kafka settings are refused: %s", reason);
  }
  const uint64_t once = 1;
  rd_kafka_queue_t *news = rd_kafka_queue_get_main(sender->producer);
  rd_kafka_queue_io_event_enable(news, sender->spool->added, &once, sizeof once);
  rd_kafka_queue_destroy(news);
  return SECSTREAM_OK;
}

/* What it still holds stays in the spool. */
static void stop(sl_sender *sender) {
  if (sender->producer != NULL) {
    sender->failed = true;
    sender->warned = true;
    while (sender->in_flight > 0) {
      rd_kafka_purge(sender->producer, RD_KAFKA_PURGE_F_QUEUE | RD_KAFKA_PURGE_F_INFLIGHT);
      rd_kafka_poll(sender->producer, 10);
    }
    rd_kafka_destroy(sender->producer);
    sender->producer = NULL;
  }
  sender->given = 0;
  sender->failed = false;
}

static void hand_over(sl_sender *sender) {
  secstream_outbox_entry entry;
  while (!sender->failed && sender->in_flight < MOST_IN_FLIGHT) {
    sl_parcel *parcel = sl_spool_next(sender->spool, sender->given, &entry);
    if (parcel == NULL) {
      return;
    }
    rd_kafka_resp_err_t refusal = rd_kafka_producev(
        sender->producer, RD_KAFKA_V_TOPIC(entry.topic),
        RD_KAFKA_V_PARTITION((int32_t)entry.partition), RD_KAFKA_V_TIMESTAMP(BLANK_TIMESTAMP),
        RD_KAFKA_V_VALUE(parcel->bytes, parcel->length), RD_KAFKA_V_OPAQUE(parcel), RD_KAFKA_V_END);
    if (refusal != RD_KAFKA_RESP_ERR_NO_ERROR) {
      free(parcel);
      if (refusal != RD_KAFKA_RESP_ERR__QUEUE_FULL || sender->in_flight == 0) {
        fail(sender, rd_kafka_err2str(refusal));
      }
      return;
    }
    sender->given = entry.id;
    sender->in_flight++;
  }
}

secstream_status sl_sender_open(sl_sender *sender, sl_spool *spool,
                                const secstream_linux_config *config,
                                secstream_linux_error *error) {
  *sender = (sl_sender){.spool = spool,
                        .listener = spool->listener,
                        .settings = rd_kafka_conf_new(),
                        .back_off_millis = SHORTEST_BACK_OFF_MILLIS};
  secstream_status status = configure(sender, config, error);
  return status != SECSTREAM_OK ? status : start(sender, error);
}

void sl_sender_step(sl_sender *sender, int64_t wait_millis) {
  sl_await(sender->spool->added, wait_millis);
  sl_lower(sender->spool->added);
  secstream_linux_error problem;
  if (sender->producer == NULL && sl_steady_millis() >= sender->restart_millis &&
      start(sender, &problem) != SECSTREAM_OK) {
    fail(sender, problem.text);
  }
  if (sender->producer != NULL) {
    while (rd_kafka_poll(sender->producer, 0) > 0) {
    }
    hand_over(sender);
  }
  /* A new producer starts from the oldest envelope, so that none overtakes one that failed. */
  if (sender->failed) {
    stop(sender);
    sender->restart_millis = sl_steady_millis() + sender->back_off_millis;
    sender->back_off_millis = 2 * sender->back_off_millis < LONGEST_BACK_OFF_MILLIS
                                  ? 2 * sender->back_off_millis
                                  : LONGEST_BACK_OFF_MILLIS;
  }
}

void sl_sender_close(sl_sender *sender) {
  stop(sender);
  if (sender->settings != NULL) {
    rd_kafka_conf_destroy(sender->settings);
    sender->settings = NULL;
  }
}
