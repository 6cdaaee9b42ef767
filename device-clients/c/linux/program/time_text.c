#include "time_text.h"

#include <string.h>
#include <time.h>

static const char DIGITS[] = "0123456789";

static bool take_any(const char **text, const char *letters) {
  bool found = **text != 0 && strchr(letters, **text) != NULL;
  *text += found;
  return found;
}

static bool take_digits(const char **text, size_t count, int *number) {
  if (strspn(*text, DIGITS) < count) {
    return false;
  }
  *number = 0;
  for (size_t i = 0; i < count; i++) {
    *number = 10 * *number + (*(*text)++ - '0');
  }
  return true;
}

/* Takes any decimals, and gives the first three. */
static int take_thousandths(const char **text) {
  int thousandths = 0;
  if (**text == '.' && strspn(*text + 1, DIGITS) > 0) {
    ++*text;
    for (int weight = 100; **text >= '0' && **text <= '9'; weight /= 10) {
      thousandths += weight * (*(*text)++ - '0');
    }
  }
  return thousandths;
}

static bool parse_count(const char *text, int64_t *millis) {
  size_t digits = strspn(text, DIGITS);
  bool seconds = digits == 10;
  /* One of another length is more likely an uptime, or a date such as 20260301, than a time. */
  if (!seconds && digits != 13 && digits != 16 && digits != 19) {
    return false;
  }
  int64_t whole = 0;
  for (size_t i = 0; i < (seconds ? 10 : 13); i++) {
    whole = 10 * whole + (text[i] - '0');
  }
  text += digits;
  int thousandths = take_thousandths(&text);
  *millis = seconds ? 1000 * whole + thousandths : whole;
  return *text == 0;
}

static bool parse_offset(const char *text, int *minutes) {
  int sign = *text == '-' ? -1 : 1;
  int hour = 0;
  int minute = 0;
  if (!take_any(&text, "Zz")) {
    if (!take_any(&text, "+-") || !take_digits(&text, 2, &hour)) {
      return false;
    }
    if ((take_any(&text, ":") || *text != 0) && !take_digits(&text, 2, &minute)) {
      return false;
    }
  }
  *minutes = sign * (60 * hour + minute);
  return *text == 0 && hour <= 18 && minute < 60;
}

static bool parse_date(const char *text, int64_t *millis) {
  struct tm given = {0};
  if (!take_digits(&text, 4, &given.tm_year) || !take_any(&text, "-") ||
      !take_digits(&text, 2, &given.tm_mon) || !take_any(&text, "-") ||
      !take_digits(&text, 2, &given.tm_mday) || !take_any(&text, "Tt ") ||
      !take_digits(&text, 2, &given.tm_hour) || !take_any(&text, ":") ||
      !take_digits(&text, 2, &given.tm_min) || !take_any(&text, ":") ||
      !take_digits(&text, 2, &given.tm_sec)) {
    return false;
  }
  given.tm_year -= 1900;
  given.tm_mon -= 1;
  int thousandths = take_thousandths(&text);
  int offset_minutes = 0;
  bool zoned = parse_offset(text, &offset_minutes);
  struct tm carried = given;
  *millis = 1000 * ((int64_t)timegm(&carried) - 60LL * offset_minutes) + thousandths;
  /* timegm makes 2 March of 30 February. */
  return zoned && carried.tm_mon == given.tm_mon && carried.tm_mday == given.tm_mday &&
         given.tm_min < 60 && given.tm_sec < 60;
}

bool parse_time(const char *text, int64_t *millis) {
  return parse_count(text, millis) || parse_date(text, millis);
}
