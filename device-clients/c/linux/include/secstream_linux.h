/*
 * SecStream's client for Linux: enrolment, key updates, a buffer on disk, and Kafka.
 *
 *   secstream_linux_enrol(token, "/var/lib/meter", &error);
 *   secstream_linux_setting kafka[] = {{"bootstrap.servers", "kafka.example:9092"}};
 *   secstream_linux_config config = {.folder = "/var/lib/meter", .kafka = kafka, .kafka_count = 1};
 *   secstream_linux_open(&config, &client, &error);
 *   secstream_value reading[] = {secstream_decimal("kw", 1250, 3)};
 *   secstream_linux_publish(client, "readings", reading, 1, &error);
 *
 * A client has one thread for Kafka and one for keys. All calls but secstream_linux_close are
 * thread-safe. A client must not be used in the child of a fork.
 */
#ifndef SECSTREAM_LINUX_H
#define SECSTREAM_LINUX_H

#include "secstream.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A call that fails puts the cause and the mend here, unless the pointer is NULL. */
typedef struct {
  char text[512];
} secstream_linux_error;

/*
 * Spends a token from `secstream keys enrol` on a certificate, and keeps that and the device's keys
 * in a folder. If the folder has both already, nothing happens.
 *
 * SECSTREAM_INVALID_ARGUMENT, _REFUSED, _REVOKED: the token is damaged, spent, expired or revoked.
 * SECSTREAM_UNREACHABLE, _STORAGE_FAILED: the same call may succeed later.
 */
secstream_status secstream_linux_enrol(const char *token, const char *folder,
                                       secstream_linux_error *error);

typedef struct {
  const char *name;
  const char *value;
} secstream_linux_setting;

/* Zero or NULL gives each its default. Nothing here but `context` need outlast the opening. */
typedef struct {
  const char *folder;
  /* Settings of librdkafka, at least bootstrap.servers. */
  const secstream_linux_setting *kafka;
  size_t kafka_count;
  /* The size of the buffer on disk, from 32 KiB to 2 GiB. It changes only while the buffer is
   * empty. The default is the size that it has, or else 16 MiB. */
  size_t outbox_bytes;
  /* As in secstream_config. The defaults are 256 KiB, 16 KiB, 16 KiB and 1 MiB. */
  size_t pool_bytes;
  size_t cache_bytes;
  size_t speculation_bytes;
  size_t hold_bytes;
  /* Publishing then does not wait for the disk, and only secstream_linux_sync or _flush does. */
  bool defer_sync;
  /* These two get `context`, are called on any thread, and must not call the client. */
  void *context;
  /* Gives milliseconds since 1970, or false while they are not known. The default is the system's
   * clock. No time counts that lies before the device's certificate was issued. */
  bool (*clock)(void *context, int64_t *millis);
  /* Hears of outages and other trouble in the background. */
  void (*warn)(void *context, const char *text);
} secstream_linux_config;

/* A `clock` that is known once the kernel has said that NTP or the like has set it. */
bool secstream_linux_synchronised_clock(void *context, int64_t *millis);

typedef struct secstream_linux secstream_linux;

/*
 * Starts a boot of an enrolled device, and sends what earlier boots left in the buffer. It waits up
 * to 3 seconds for new keys, and works on from the stored ones while the key manager is away.
 *
 * SECSTREAM_INVALID_ARGUMENT: the folder is not a device's, or the settings are wrong.
 * SECSTREAM_STORAGE_FAILED: the folder cannot be used, or is open in another client.
 * SECSTREAM_UNREACHABLE: there are no stored keys either. SECSTREAM_REVOKED.
 */
secstream_status secstream_linux_open(const secstream_linux_config *config,
                                      secstream_linux **client, secstream_linux_error *error);

/*
 * Encrypts a reading into the buffer, as secstream_encrypt does and with its refusals. The device
 * field defaults to the device's name, and the time to now. If the time is not known, the reading
 * is held in memory until it is. So is one in an open envelope, under `aggregate` or `pack`.
 *
 * SECSTREAM_FULL, _REVOKED: the reading was not taken.
 * SECSTREAM_STORAGE_FAILED: it may have been. Close the client, and open it again.
 */
secstream_status secstream_linux_publish(secstream_linux *client, const char *stream,
                                         const secstream_value *values, size_t count,
                                         secstream_linux_error *error);

/* The kind of a stream's field, for programs that parse text. With no field, checks the stream. */
secstream_status secstream_linux_kind_of(secstream_linux *client, const char *stream,
                                         const char *field, secstream_kind *kind,
                                         secstream_linux_error *error);

/* One short slice of idle work each; see secstream_precompute and secstream_speculate. */
secstream_status secstream_linux_precompute(secstream_linux *client, bool *more,
                                            secstream_linux_error *error);
secstream_status secstream_linux_speculate(secstream_linux *client, const char *stream,
                                           const secstream_value *values, size_t count, bool *more,
                                           secstream_linux_error *error);

/* Makes what is in the buffer safe from a power cut. Also tells of SECSTREAM_REVOKED. */
secstream_status secstream_linux_sync(secstream_linux *client, secstream_linux_error *error);

/*
 * Closes open envelopes, and waits until Kafka has every reading. When the time is up, the status
 * is SECSTREAM_NO_CLOCK if readings are held, and else SECSTREAM_UNREACHABLE. All are kept.
 */
secstream_status secstream_linux_flush(secstream_linux *client, int64_t timeout_millis,
                                       secstream_linux_error *error);

/*
 * Stops, without waiting for Kafka; the next client sends what is in the buffer. A status other
 * than SECSTREAM_OK tells of readings that did not get into the buffer, and are lost.
 */
secstream_status secstream_linux_close(secstream_linux *client, secstream_linux_error *error);

#ifdef __cplusplus
}
#endif

#endif
