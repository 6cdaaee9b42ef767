package io.secstream.topologies.internal.heartbeat;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;

/** The calendar periods that have a mean. */
enum Period {
  DAY(ChronoUnit.DAYS),
  WEEK(ChronoUnit.WEEKS),
  MONTH(ChronoUnit.MONTHS),
  YEAR(ChronoUnit.YEARS);

  private final ChronoUnit length;

  Period(ChronoUnit length) {
    this.length = length;
  }

  /** The first day of the period that holds this day. */
  LocalDate start(LocalDate day) {
    return switch (this) {
      case DAY -> day;
      case WEEK -> day.with(DayOfWeek.MONDAY);
      case MONTH -> day.withDayOfMonth(1);
      case YEAR -> day.withDayOfYear(1);
    };
  }

  /** The first day of the next period. */
  LocalDate end(LocalDate day) {
    return start(day).plus(1, length);
  }
}
