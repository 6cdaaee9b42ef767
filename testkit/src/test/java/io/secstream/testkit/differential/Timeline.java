package io.secstream.testkit.differential;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;

/**
 * When a case's readings happen, and the windows that suit them. They lie around a change of the
 * clocks, a New Year or a leap day.
 *
 * @param stepMinutes of which windows are small multiples, and the readings span about twelve
 */
record Timeline(Dice dice, ZoneId zone, long centreMillis, long stepMinutes) {
  private static final long MINUTE_MILLIS = 60_000;
  private static final long DAY_MINUTES = 24 * 60;

  /** Among them, changes at midnight and by half an hour, and offsets of odd minutes. */
  private static final List<String> ZONES =
      List.of(
          "UTC",
          "UTC",
          "Europe/Berlin",
          "America/New_York",
          "America/Havana",
          "America/Santiago",
          "Australia/Lord_Howe",
          "Asia/Kathmandu");

  static Timeline of(Dice dice) {
    ZoneId zone = ZoneId.of(dice.pick(ZONES));
    Instant day =
        LocalDate.parse(dice.oneOf("2024-01-01", "2024-03-01", "2024-07-01"))
            .atStartOfDay(zone)
            .toInstant();
    Instant centre =
        zone.getRules().nextTransition(day) != null && dice.percent(80)
            ? requireNonNull(zone.getRules().nextTransition(day)).getInstant()
            : day;
    long step = dice.oneOf(10L, 15L, 30L, 60L, 4 * 60L, DAY_MINUTES, 14 * DAY_MINUTES);
    return new Timeline(dice, zone, centre.toEpochMilli(), step);
  }

  long stepMillis() {
    return stepMinutes * MINUTE_MILLIS;
  }

  /** Often the first or the last millisecond of a window. */
  long moment() {
    long any = centreMillis - 6 * stepMillis() + dice.below(12 * stepMillis());
    return dice.percent(60)
        ? any
        : new Cut.Fixed(stepMinutes).holding(any, zone).startMillis() - dice.between(0, 1);
  }

  Cut cut() {
    if (dice.percent(stepMinutes >= DAY_MINUTES ? 35 : 8)) {
      return new Cut.Calendar(
          dice.oneOf(1, 1, 2), dice.oneOf("WEEK", "WEEK", "MONTH", "MONTH", "QUARTER", "YEAR"));
    }
    long size = stepMinutes * dice.oneOf(1, 2, 3, 4, 5, 6, 12);
    long slide = stepMinutes * dice.oneOf(1, 2, 2, 3, 4);
    return slide != size && dice.percent(35) ? new Cut.Hopping(slide, size) : new Cut.Fixed(size);
  }

  /** A unit for FLOOR. */
  String unit() {
    return stepMinutes < DAY_MINUTES
        ? dice.oneOf("MINUTE", "HOUR", "HOUR", "DAY", "DAY", "WEEK", "MONTH")
        : dice.oneOf("DAY", "WEEK", "WEEK", "MONTH", "QUARTER", "YEAR");
  }

  static String interval(long minutes) {
    return minutes % DAY_MINUTES == 0
        ? "INTERVAL '" + minutes / DAY_MINUTES + "' DAY(3)"
        : minutes % 60 == 0
            ? "INTERVAL '" + minutes / 60 + "' HOUR"
            : "INTERVAL '" + minutes + "' MINUTE(3)";
  }
}
