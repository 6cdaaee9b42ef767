#include "options.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

#include "console.h"

enum { DEFAULT_WAIT_MILLIS = 30000 };
enum { KAFKA = 256, SETTINGS_FILE, STREAM, BUFFER, POOL, WAIT, SYNCHRONISED_CLOCK };

typedef struct {
  const char *suffix;
  int64_t factor;
} unit;

static const unit SIZES[] = {{"K", 1 << 10}, {"M", 1 << 20}, {"G", 1 << 30}, {NULL, 0}};
static const unit SPANS[] = {{"ms", 1}, {"s", 1000}, {"m", 60000}, {"h", 3600000}, {NULL, 0}};

static const struct option NAMES[] = {{"kafka", required_argument, NULL, KAFKA},
                                      {"kafka-settings", required_argument, NULL, SETTINGS_FILE},
                                      {"stream", required_argument, NULL, STREAM},
                                      {"buffer", required_argument, NULL, BUFFER},
                                      {"pool", required_argument, NULL, POOL},
                                      {"wait", required_argument, NULL, WAIT},
                                      {"synchronised-clock", no_argument, NULL, SYNCHRONISED_CLOCK},
                                      {NULL, 0, NULL, 0}};

/* Negative if it is no such amount. */
static int64_t amount_of(const char *text, const unit *units) {
  char *suffix = NULL;
  long long number = strtoll(text, &suffix, 10);
  for (; suffix != text && number >= 0 && number <= INT32_MAX && units->suffix != NULL; units++) {
    if (strcmp(suffix, units->suffix) == 0) {
      return number * units->factor;
    }
  }
  return -1;
}

static bool set_size(size_t *bytes, const char *option, const char *text) {
  int64_t amount = amount_of(text, SIZES);
  if (amount <= 0 || amount > 2LL << 30) {
    say("%s takes a size up to 2G, such as 256K or 16M", option);
    return false;
  }
  *bytes = (size_t)amount;
  return true;
}

static char *trimmed(char *text) {
  size_t length = strlen(text);
  while (length > 0 && isspace((unsigned char)text[length - 1])) {
    text[--length] = 0;
  }
  return text + strspn(text, " \t");
}

/* The prefix and the text together are NAME=VALUE. */
static bool add_setting(publish_options *options, const char *prefix, const char *text) {
  char *name = NULL;
  if (options->config.kafka_count == MOST_SETTINGS || asprintf(&name, "%s%s", prefix, text) < 0) {
    say("there are too many Kafka settings");
    return false;
  }
  char *equals = strchr(name, '=');
  if (equals == NULL) {
    say("write the Kafka setting '%.*s' as NAME=VALUE", (int)strcspn(name, " :"), name);
    free(name);
    return false;
  }
  *equals = 0;
  trimmed(name);
  options->kafka[options->config.kafka_count++] =
      (secstream_linux_setting){name, trimmed(equals + 1)};
  return true;
}

static bool add_settings_in(publish_options *options, const char *path) {
  FILE *file = fopen(path, "re");
  char *line = NULL;
  size_t capacity = 0;
  bool added = true;
  while (file != NULL && added && getline(&line, &capacity, file) >= 0) {
    const char *text = trimmed(line);
    added = *text == 0 || *text == '#' || add_setting(options, "", text);
  }
  if (file == NULL || ferror(file)) {
    say("cannot read %s: %s", path, strerror(errno));
    added = false;
  }
  free(line);
  if (file != NULL) {
    (void)fclose(file);
  }
  return added;
}

static bool apply(publish_options *options, int option, const char *value) {
  switch (option) {
    case KAFKA:
      return add_setting(options, "bootstrap.servers=", value);
    case 'X':
      return add_setting(options, "", value);
    case SETTINGS_FILE:
      return add_settings_in(options, value);
    case STREAM:
      options->stream = value;
      return true;
    case BUFFER:
      return set_size(&options->config.outbox_bytes, "--buffer", value);
    case POOL:
      return set_size(&options->config.pool_bytes, "--pool", value);
    case WAIT:
      options->wait_millis = amount_of(value, SPANS);
      if (options->wait_millis < 0) {
        say("--wait takes a span such as 30s or 5m");
      }
      return options->wait_millis >= 0;
    default:
      options->config.clock = secstream_linux_synchronised_clock;
      return true;
  }
}

bool parse_options(int count, char **arguments, publish_options *options) {
  *options = (publish_options){.config.kafka = options->kafka, .wait_millis = DEFAULT_WAIT_MILLIS};
  for (int option = 0; (option = getopt_long(count, arguments, ":X:", NAMES, NULL)) != -1;) {
    if (option == '?' || option == ':') {
      say("%s %s; see --help", arguments[optind - 1],
          option == ':' ? "needs a value" : "is no option of publish");
      return false;
    }
    if (!apply(options, option, optarg)) {
      return false;
    }
  }
  if (optind != count - 1 || options->config.kafka_count == 0) {
    say("write 'secstream-device publish FOLDER --kafka HOST:PORT'; see --help");
    return false;
  }
  options->config.folder = arguments[optind];
  return true;
}

void free_options(publish_options *options) {
  for (size_t i = 0; i < options->config.kafka_count; i++) {
    free((char *)options->kafka[i].name);
  }
}
