/*
 * The host's files stand in for a factory, a random generator and a sensor, by semihosting. These
 * are in QEMU's working folder:
 *
 *   provision   what `secstream keys enrol NAME --sealed` printed
 *   password    the device's MQTT password, on one line
 *   sensor      lines such as "1772431200000 1.25", which may be appended at any time
 */
#include <stdlib.h>
#include <string.h>

#include "board.h"
#include "hardware.h"

/* The time at power-up, as the last sample told it. */
static int64_t start_unix_millis;

static size_t read_file(const char *path, void *out, size_t capacity) {
  int file = board_open(path);
  return file < 0 ? 0 : board_read(file, out, capacity);
}

bool factory_provision(uint8_t *provision, size_t length) {
  int file = board_open("provision");
  for (size_t i = 0; i < length; i++) {
    char digits[3] = {0};
    char *end = NULL;
    if (file < 0 || board_read(file, digits, 2) != 2) {
      return false;
    }
    provision[i] = (uint8_t)strtoul(digits, &end, 16);
    if (*end != '\0') {
      return false;
    }
  }
  return true;
}

bool factory_mqtt_password(char *password, size_t capacity) {
  char *end = memchr(password, '\n', read_file("password", password, capacity));
  if (end != NULL) {
    *end = '\0';
  }
  return end != NULL;
}

bool generator_read(uint8_t *out, size_t length) {
  return read_file("/dev/urandom", out, length) == length;
}

/* The next whole line, or NULL. One that is too long comes empty, rather than as another number. */
static const char *next_line(void) {
  static int file = -1;
  static char line[64];
  static size_t length;
  if (file < 0) {
    file = board_open("sensor");
  }
  char next = 0;
  while (file >= 0 && board_read(file, &next, 1) == 1) {
    if (next == '\n') {
      line[length < sizeof line ? length : 0] = '\0';
      length = 0;
      return line;
    }
    if (length < sizeof line) {
      line[length++] = next;
    }
  }
  return NULL;
}

bool sensor_read(sample *out) {
  const char *line = next_line();
  if (line == NULL) {
    return false;
  }
  char *rest = NULL;
  out->unix_millis = strtoll(line, &rest, 10);
  /* Or a line of just "1.25" would be 0.25 kW in 1970. */
  bool timed = rest != line && *rest == ' ';
  out->kilowatts = timed ? rest + strspn(rest, " ") : "";
  if (timed) {
    start_unix_millis = out->unix_millis - (int64_t)chip_millis();
  }
  return true;
}

int64_t clock_unix_millis(void) { return start_unix_millis + (int64_t)chip_millis(); }
