#include "calendar.h"

#include "bytes.h"

/* All here counts seconds, since every unit and offset is a whole number of them. */
enum { MINUTE = 60, HOUR = 3600, DAY = 86400, MAX_OFFSET = 18 * HOUR };
enum { DAYS_IN_400_YEARS = 146097, DAYS_BEFORE_1970 = 719468 };

static bool two_digits(const uint8_t *text, int32_t *value) {
  *value = 10 * (text[0] - '0') + (text[1] - '0');
  return text[0] >= '0' && text[0] <= '9' && text[1] >= '0' && text[1] <= '9';
}

/* Reads "UTC", "Z", "+05:30" or "GMT-03:00", which need no table. */
static bool fixed_offset(secstream_bytes name, int32_t *seconds) {
  static const char *const utc[] = {"Etc/UTC", "Etc/GMT", "UTC", "GMT", "UT", "Z", ""};
  size_t i = 0;
  while (name.length < strlen(utc[i]) || memcmp(name.data, utc[i], strlen(utc[i])) != 0) {
    i++;
  }
  secstream_bytes rest = ss_slice(name, strlen(utc[i]), name.length);
  int32_t hours = 0;
  int32_t minutes = 0;
  if (rest.length == 0) {
    *seconds = 0;
    return name.length > 0;
  }
  if (rest.length != 6 || (rest.data[0] != '+' && rest.data[0] != '-') || rest.data[3] != ':' ||
      !two_digits(rest.data + 1, &hours) || !two_digits(rest.data + 4, &minutes)) {
    return false;
  }
  *seconds = (rest.data[0] == '-' ? -1 : 1) * (hours * HOUR + minutes * MINUTE);
  return true;
}

static int32_t offset_at(const ss_zone *zone, int64_t time) {
  const secstream_locale *locale = zone->locale;
  int32_t seconds = 0;
  bool known = fixed_offset(zone->name, &seconds) ||
               (locale != NULL && locale->zone_offset != NULL &&
                locale->zone_offset(locale->context, zone->name, 1000 * time, &seconds));
  if (!known || seconds < -MAX_OFFSET || seconds > MAX_OFFSET) {
    ss_fail(zone->work, SECSTREAM_LEFT_OUT);
    return 0;
  }
  return seconds;
}

static int64_t wall_clock(const ss_zone *zone, int64_t time) {
  return time + offset_at(zone, time);
}

/* When the offset at `end` began, or `start` if it held then. No zone changes twice in a day. */
static int64_t last_change(const ss_zone *zone, int64_t start, int64_t end) {
  int32_t offset = offset_at(zone, end);
  if (offset_at(zone, start) == offset) {
    return start;
  }
  while (end - start > 1) {
    int64_t middle = start + (end - start) / 2;
    *(offset_at(zone, middle) == offset ? &end : &start) = middle;
  }
  return end;
}

/* As in Windows.java: a repeated hour has windows of its own only if they fit in it. */
static bool is_boundary(const ss_zone *zone, int64_t time, int64_t step) {
  int64_t now = wall_clock(zone, time);
  int64_t repeated = offset_at(zone, time - DAY) - offset_at(zone, time);
  if (repeated > 0 && time < last_change(zone, time - DAY, time) + repeated) {
    return step <= repeated && ss_floor_mod(now, step) == 0;
  }
  return ss_floor_div(now, step) > ss_floor_div(wall_clock(zone, time - 1), step);
}

static int64_t boundary_before(const ss_zone *zone, int64_t time, int64_t step) {
  /* A real zone needs a few tries. A platform that gives nonsense must not hang the device. */
  for (int tries = 0; tries < 16; tries++) {
    int64_t candidate = last_change(zone, time - ss_floor_mod(wall_clock(zone, time), step), time);
    if (is_boundary(zone, candidate, step)) {
      return candidate;
    }
    time = candidate - 1;
  }
  ss_fail(zone->work, SECSTREAM_PLATFORM_FAILED);
  return 0;
}

/* The first midnight if there are two, and the end of the gap if there is none. */
static int64_t start_of_day(const ss_zone *zone, int64_t day) {
  int64_t midnight = day * DAY;
  int64_t by_old_offset = midnight - offset_at(zone, midnight - DAY);
  int64_t by_new_offset = midnight - offset_at(zone, midnight + DAY);
  if (wall_clock(zone, by_old_offset) == midnight) {
    return by_old_offset;
  }
  return last_change(zone, by_new_offset, by_old_offset);
}

/* Years start in March here, which puts the leap day last. Months have 153 days in every five. */
static int64_t first_day_of(int64_t year, int64_t month) {
  year -= month <= 2;
  int64_t leap_days = ss_floor_div(year, 4) - ss_floor_div(year, 100) + ss_floor_div(year, 400);
  return 365 * year + leap_days + (153 * ((month + 9) % 12) + 2) / 5 - DAYS_BEFORE_1970;
}

typedef struct {
  int64_t year;
  int64_t month;
} year_month;

static year_month month_of(int64_t day) {
  year_month found = {.year = 1971 + ss_floor_div(400 * day, DAYS_IN_400_YEARS), .month = 12};
  while (first_day_of(found.year, 1) > day) {
    found.year--;
  }
  while (first_day_of(found.year, found.month) > day) {
    found.month--;
  }
  return found;
}

static int64_t days_since_monday(int64_t day) { return ss_floor_mod(day + 3, 7); }

static int64_t day_of_year(int64_t day) { return day - first_day_of(month_of(day).year, 1) + 1; }

static bool is(secstream_bytes name, const char *word) { return ss_equal(name, ss_string(word)); }

int64_t ss_calendar_floor(const ss_zone *zone, int64_t millis, secstream_bytes unit) {
  static const struct {
    const char *name;
    int32_t seconds;
    int32_t months;
  } units[] = {{"SECOND", 1, 0}, {"MINUTE", MINUTE, 0}, {"HOUR", HOUR, 0},   {"DAY", DAY, 0},
               {"WEEK", DAY, 0}, {"MONTH", DAY, 1},     {"QUARTER", DAY, 3}, {"YEAR", DAY, 12}};
  for (size_t i = 0; i < sizeof units / sizeof *units; i++) {
    if (!is(unit, units[i].name)) {
      continue;
    }
    int64_t start = boundary_before(zone, ss_floor_div(millis, 1000), units[i].seconds);
    int64_t day = ss_floor_div(wall_clock(zone, start), DAY);
    if (units[i].months > 0) {
      year_month now = month_of(day);
      day = first_day_of(now.year, now.month - (now.month - 1) % units[i].months);
      start = start_of_day(zone, day);
    } else if (is(unit, "WEEK")) {
      start = start_of_day(zone, day - days_since_monday(day));
    }
    return 1000 * start;
  }
  ss_fail(zone->work, SECSTREAM_BUNDLE_TOO_NEW);
  return 0;
}

int64_t ss_calendar_extract(const ss_zone *zone, int64_t millis, secstream_bytes field) {
  int64_t time = wall_clock(zone, ss_floor_div(millis, 1000));
  int64_t day = ss_floor_div(time, DAY);
  int64_t second = time - day * DAY;
  year_month now = month_of(day);
  /* A week belongs to the year of its Thursday. */
  int64_t thursday = day - days_since_monday(day) + 3;
  const struct {
    const char *name;
    int64_t value;
  } fields[] = {{"SECOND", second % MINUTE},
                {"MINUTE", second % HOUR / MINUTE},
                {"HOUR", second / HOUR},
                {"DAY", day - first_day_of(now.year, now.month) + 1},
                {"ISODOW", days_since_monday(day) + 1},
                {"DOY", day_of_year(day)},
                {"WEEK", (day_of_year(thursday) + 6) / 7},
                {"MONTH", now.month},
                {"QUARTER", (now.month + 2) / 3},
                {"YEAR", now.year}};
  for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
    if (is(field, fields[i].name)) {
      return fields[i].value;
    }
  }
  ss_fail(zone->work, SECSTREAM_BUNDLE_TOO_NEW);
  return 0;
}
