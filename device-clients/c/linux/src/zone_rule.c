#include "zone_rule.h"

#include <string.h>
#include <time.h>

enum { HOUR = 3600, DAY = 24 * HOUR };

static bool take(const char **text, char wanted) {
  bool found = **text == wanted;
  *text += found;
  return found;
}

static int take_number(const char **text) {
  int number = 0;
  for (; **text >= '0' && **text <= '9' && number < 1000; ++*text) {
    number = 10 * number + (**text - '0');
  }
  return number;
}

static void skip_name(const char **text) {
  bool quoted = take(text, '<');
  *text += strcspn(*text, quoted ? ">" : "+-,0123456789\n");
  take(text, '>');
}

static int32_t take_seconds(const char **text) {
  int sign = !take(text, '+') && take(text, '-') ? -1 : 1;
  int32_t seconds = HOUR * take_number(text);
  seconds += take(text, ':') ? 60 * take_number(text) : 0;
  seconds += take(text, ':') ? take_number(text) : 0;
  return sign * seconds;
}

/* Reads ",Mmonth.week.weekday[/time]", and gives that moment of the year by the local clock. */
static bool take_change(const char **text, int year, int64_t *local_second) {
  if (!take(text, ',') || !take(text, 'M')) {
    return false;
  }
  int month = take_number(text) - 1;
  int week = take(text, '.') ? take_number(text) : 0;
  int weekday = take(text, '.') ? take_number(text) : 0;
  /* The fifth week is the last seven days. */
  struct tm first = {.tm_year = year,
                     .tm_mon = week == 5 ? month + 1 : month,
                     .tm_mday = week == 5 ? -6 : 7 * week - 6};
  *local_second = timegm(&first);
  *local_second += (int64_t)DAY * ((weekday - first.tm_wday + 7) % 7);
  *local_second += take(text, '/') ? take_seconds(text) : 2 * HOUR;
  return week >= 1 && week <= 5;
}

bool sl_offset_by_rule(const char *rule, int64_t second, int32_t *offset) {
  skip_name(&rule);
  int32_t standard = -take_seconds(&rule);
  if (*rule == '\n') {
    *offset = standard;
    return true;
  }
  skip_name(&rule);
  int32_t summer = *rule == ',' ? standard + HOUR : -take_seconds(&rule);
  time_t local = (time_t)(second + standard);
  struct tm date;
  int64_t start = 0;
  int64_t end = 0;
  if (local != second + standard || gmtime_r(&local, &date) == NULL ||
      !take_change(&rule, date.tm_year, &start) || !take_change(&rule, date.tm_year, &end)) {
    return false;
  }
  bool started = second >= start - standard;
  bool ended = second >= end - summer;
  *offset = (start < end ? started && !ended : started || !ended) ? summer : standard;
  return true;
}
