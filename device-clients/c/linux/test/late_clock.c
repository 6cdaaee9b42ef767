/*
 * Publishes 1 and 20 before its clock is set, and 300 after, as the field kw of the stream
 * readings. Arguments: the folder, Kafka's servers, and the milliseconds that the clock is then set
 * to.
 */
#include <stdatomic.h>

#include "../../test/outbox/require.h"
#include "secstream_linux.h"

static bool read_clock(void *context, int64_t *millis) {
  *millis = *(atomic_int_least64_t *)context;
  return true;
}

static secstream_status publish(secstream_linux *client, int64_t kw) {
  secstream_value value = secstream_integer("kw", kw);
  return secstream_linux_publish(client, "readings", &value, 1, NULL);
}

int main(int count, char **arguments) {
  REQUIRE(count == 4);
  atomic_int_least64_t now = 0;
  secstream_linux_setting kafka = {"bootstrap.servers", arguments[2]};
  secstream_linux_config config = {.folder = arguments[1],
                                   .kafka = &kafka,
                                   .kafka_count = 1,
                                   .context = &now,
                                   .clock = read_clock};
  secstream_linux *client = NULL;
  secstream_linux *second = NULL;
  REQUIRE(secstream_linux_open(&config, &client, NULL) == SECSTREAM_OK);
  REQUIRE(secstream_linux_open(&config, &second, NULL) == SECSTREAM_STORAGE_FAILED);

  secstream_value guess = secstream_integer("kw", 300);
  for (bool more = true; more;) {
    REQUIRE(secstream_linux_speculate(client, "readings", &guess, 1, &more, NULL) == SECSTREAM_OK);
  }
  REQUIRE(publish(client, 1) == SECSTREAM_OK && publish(client, 20) == SECSTREAM_OK);
  REQUIRE(publish(client, INT64_MAX) == SECSTREAM_OUT_OF_RANGE);
  REQUIRE(secstream_linux_flush(client, 0, NULL) == SECSTREAM_NO_CLOCK);

  now = strtoll(arguments[3], NULL, 10);
  REQUIRE(publish(client, 300) == SECSTREAM_OK);
  REQUIRE(secstream_linux_flush(client, 60000, NULL) == SECSTREAM_OK);
  REQUIRE(secstream_linux_close(client, NULL) == SECSTREAM_OK);
  return 0;
}
