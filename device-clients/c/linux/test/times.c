/* Time zones against the C library's, case mapping, the spellings of a time, and the clock. */
#include <sys/timex.h>
#include <time.h>

#include "../../test/outbox/require.h"
#include "letter_case.h"
#include "secstream_linux.h"
#include "time_text.h"
#include "zones.h"

enum { HOUR = 3600, YEAR = 8766 * HOUR };

static secstream_bytes bytes_of(const char *text) {
  return (secstream_bytes){(const uint8_t *)text, strlen(text)};
}

static void require_offset(sl_zones *zones, const char *zone, time_t second) {
  struct tm local;
  int32_t offset = 0;
  REQUIRE(localtime_r(&second, &local) != NULL);
  REQUIRE(sl_zone_offset(zones, bytes_of(zone), (int64_t)second * 1000 + 999, &offset));
  REQUIRE(offset == local.tm_gmtoff);
}

static void offsets_are_those_of_the_c_library(void) {
  const char *names[] = {"Europe/Zurich", "America/New_York",    "Europe/Dublin",
                         "America/Nuuk",  "Australia/Lord_Howe", "Asia/Kathmandu",
                         "UTC",           "America/Santiago",    "Africa/Casablanca"};
  /* From the table, and from the rule that follows it. */
  const int years[] = {1880, 1969, 2026, 2100};
  sl_zones zones = {0};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    setenv("TZ", names[i], 1);
    tzset();
    for (size_t j = 0; j < sizeof years / sizeof *years; j++) {
      time_t start = (time_t)(years[j] - 1970) * YEAR;
      for (time_t second = start; second < start + YEAR; second += HOUR) {
        require_offset(&zones, names[i], second - 1);
        require_offset(&zones, names[i], second);
      }
    }
  }
  int32_t offset = 0;
  REQUIRE(!sl_zone_offset(&zones, bytes_of("Europe/Atlantis"), 0, &offset));
  REQUIRE(!sl_zone_offset(&zones, bytes_of("Europe"), 0, &offset));
  sl_zones_free(&zones);
}

static bool maps(bool upper, const char *text, const char *expected) {
  uint8_t out[64];
  size_t length = 0;
  return sl_map_case(NULL, upper, bytes_of(text), out, &length) &&
         sl_spells((secstream_bytes){out, length}, expected);
}

static void case_mapping_is_the_full_one(void) {
  REQUIRE(maps(true, "straße", "STRASSE"));
  REQUIRE(maps(true, "\u0390", "\u0399\u0308\u0301"));
  REQUIRE(maps(false, "ΟΔΟΣ", "οδος"));
  REQUIRE(maps(false, "", ""));
}

static void times_are_read_exactly_or_not_at_all(void) {
  const char *same[] = {"2025-01-06T00:00:00.25Z",
                        "2025-01-05 19:00:00.2509-05:00",
                        "2025-01-06T05:45:00.250+0545",
                        "2025-01-06 01:00:00.25+01",
                        "1736121600.25",
                        "1736121600250",
                        "1736121600250999",
                        "1736121600250999999"};
  const char *wrong[] = {"",
                         "2025-01-06T00:00:00",
                         "2025-02-30T00:00:00Z",
                         "2025-01-06T24:00:00Z",
                         "2025-01-06T00:60:00Z",
                         "2025-01-06T00:00:00Z ",
                         "1.7e9",
                         "173612160025099",
                         "86400",
                         "20250106",
                         "202501060000",
                         "20250106000000"};
  int64_t millis = 0;
  for (size_t i = 0; i < sizeof same / sizeof *same; i++) {
    REQUIRE(parse_time(same[i], &millis) && millis == 1736121600250);
  }
  for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
    REQUIRE(!parse_time(wrong[i], &millis));
  }
}

static int kernel_status;

/* Stands in for the C library's. */
int adjtimex(struct timex *state) {
  state->status = kernel_status;
  return 0;
}

static void a_clock_that_ntp_has_set_stays_valid_offline(void) {
  int64_t millis = 0;
  kernel_status = STA_UNSYNC;
  REQUIRE(!secstream_linux_synchronised_clock(NULL, &millis));
  kernel_status = 0;
  REQUIRE(secstream_linux_synchronised_clock(NULL, &millis));
  kernel_status = STA_UNSYNC;
  REQUIRE(secstream_linux_synchronised_clock(NULL, &millis));
}

int main(void) {
  a_clock_that_ntp_has_set_stays_valid_offline();
  offsets_are_those_of_the_c_library();
  case_mapping_is_the_full_one();
  times_are_read_exactly_or_not_at_all();
  return 0;
}
