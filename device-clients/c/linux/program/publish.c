#include "publish.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "background.h"
#include "json_line.h"
#include "lines.h"
#include "report.h"

enum { IDLE_MILLIS = 250, RETRY_MILLIS = 20, PARTING_MILLIS = 2000 };

typedef struct {
  const publish_options *options;
  secstream_linux *client;
  uint64_t taken;
  uint64_t rejected;
  lines input;
} session;

static volatile sig_atomic_t interrupted;

static void on_signal(int number) {
  (void)number;
  interrupted = 1;
}

static void on_warning(void *context, const char *text) {
  (void)context;
  say("%s", text);
}

static bool is_fault_of_line(secstream_status status) {
  return status == SECSTREAM_UNKNOWN_FIELD || status == SECSTREAM_WRONG_TYPE ||
         status == SECSTREAM_OUT_OF_RANGE || status == SECSTREAM_MISSING_VALUE ||
         status == SECSTREAM_WRONG_DEVICE || status == SECSTREAM_INVALID_ARGUMENT ||
         status == SECSTREAM_OVERFLOW;
}

/* A file is read faster than Kafka confirms, so a full buffer gets some time. */
static secstream_status offer(const session *run, const json_reading *reading,
                              secstream_linux_error *error) {
  int64_t deadline = sl_steady_millis() + run->options->wait_millis;
  for (;;) {
    secstream_status status = secstream_linux_publish(run->client, run->options->stream,
                                                      reading->values, reading->count, error);
    if (status != SECSTREAM_FULL || interrupted || sl_steady_millis() >= deadline) {
      return status;
    }
    status = secstream_linux_sync(run->client, error);
    if (status != SECSTREAM_OK) {
      return status;
    }
    poll(NULL, 0, RETRY_MILLIS);
  }
}

static secstream_status take_line(session *run, secstream_bytes line,
                                  secstream_linux_error *error) {
  json_reading reading;
  secstream_status status =
      read_json_line(run->client, run->options->stream, line, &reading, error);
  if (status == SECSTREAM_OK && reading.count > 0) {
    status = offer(run, &reading, error);
    run->taken += status == SECSTREAM_OK;
  }
  free_json_reading(&reading);
  return status;
}

static bool take_lines(session *run) {
  secstream_bytes line;
  for (line_kind kind = NO_LINE; (kind = next_line(&run->input, &line)) != NO_LINE;) {
    secstream_linux_error error;
    secstream_status status =
        kind == LINE ? take_line(run, line, &error)
                     : SL_FAIL(&error, SECSTREAM_OUT_OF_RANGE, "it is longer than 1 MiB");
    if (is_fault_of_line(status)) {
      say("line %" PRIu64 " is rejected: %s", run->input.number, error.text);
      run->rejected++;
    } else if (status != SECSTREAM_OK) {
      say("stopped at line %" PRIu64 ": %s", run->input.number, error.text);
      return false;
    }
  }
  return true;
}

static bool take_input(session *run) {
  bool more = true;
  while (!run->input.ended && !interrupted) {
    secstream_linux_error error;
    secstream_status status = secstream_linux_sync(run->client, &error);
    struct pollfd input = {.fd = run->input.descriptor, .events = POLLIN};
    if (status == SECSTREAM_OK && poll(&input, 1, more ? 0 : IDLE_MILLIS) <= 0) {
      status = secstream_linux_precompute(run->client, &more, &error);
    } else if (status == SECSTREAM_OK) {
      more = true;
      if (!read_more(&run->input)) {
        status = SL_FAIL(&error, SECSTREAM_PLATFORM_FAILED, "cannot read the input: %s",
                         strerror(errno));
      } else if (!take_lines(run)) {
        return false;
      }
    }
    if (status != SECSTREAM_OK) {
      say("%s", error.text);
      return false;
    }
  }
  if (!run->input.ended) {
    say("a signal ends the input after line %" PRIu64, run->input.number);
  }
  return true;
}

static bool deliver(const session *run) {
  int64_t began = sl_steady_millis();
  for (;;) {
    int64_t waited = sl_steady_millis() - began;
    int64_t left = run->options->wait_millis - waited;
    secstream_linux_error error;
    secstream_status status =
        secstream_linux_flush(run->client, left < IDLE_MILLIS ? left : IDLE_MILLIS, &error);
    if (status == SECSTREAM_OK) {
      return true;
    }
    if ((status != SECSTREAM_UNREACHABLE && status != SECSTREAM_NO_CLOCK) || left <= IDLE_MILLIS ||
        (interrupted && waited >= PARTING_MILLIS)) {
      say("%s%s", error.text,
          status == SECSTREAM_UNREACHABLE ? ", and the next run sends them" : "");
      return false;
    }
  }
}

static exit_status finish(session *run, bool done) {
  secstream_linux_error error;
  if (secstream_linux_close(run->client, &error) != SECSTREAM_OK) {
    say("%s", error.text);
    done = false;
  }
  say("readings taken: %" PRIu64 "; lines rejected: %" PRIu64, run->taken, run->rejected);
  if (!done) {
    return FAILED;
  }
  return run->rejected > 0 ? LINES_REJECTED : DONE;
}

exit_status publish(const publish_options *options) {
  session *run = calloc(1, sizeof *run);
  if (run == NULL) {
    say("out of memory");
    return FAILED;
  }
  run->options = options;
  run->input.descriptor = STDIN_FILENO;
  secstream_linux_config config = options->config;
  config.defer_sync = true;
  config.warn = on_warning;
  secstream_linux_error error;
  secstream_status status = secstream_linux_open(&config, &run->client, &error);
  if (status == SECSTREAM_OK) {
    status = secstream_linux_kind_of(run->client, options->stream, NULL, NULL, &error);
    if (status != SECSTREAM_OK) {
      secstream_linux_close(run->client, NULL);
    }
  }
  struct sigaction action = {.sa_handler = on_signal};
  sigaction(SIGINT, &action, NULL);
  sigaction(SIGTERM, &action, NULL);
  exit_status outcome = status == SECSTREAM_OK ? finish(run, take_input(run) && deliver(run))
                                               : refuse(status, &error);
  free(run);
  return outcome;
}
