package io.secstream.protocol.internal.expr;

import io.secstream.protocol.internal.window.CalendarWindows;
import io.secstream.protocol.internal.window.Windowing;
import io.secstream.protocol.internal.window.Windows;
import java.time.Duration;
import java.time.ZoneId;

/** What a time can be rounded down to. Weeks start on Monday. */
public enum CalendarUnit {
  SECOND,
  MINUTE,
  HOUR,
  DAY,
  WEEK,
  MONTH,
  QUARTER,
  YEAR;

  private static final int DAYS_IN_WEEK = 7;

  public Windowing windows(ZoneId zone) {
    return switch (this) {
      case SECOND -> new Windows(Duration.ofSeconds(1), zone);
      case MINUTE -> new Windows(Duration.ofMinutes(1), zone);
      case HOUR -> new Windows(Duration.ofHours(1), zone);
      case DAY -> new Windows(Duration.ofDays(1), zone);
      case WEEK -> new CalendarWindows(0, DAYS_IN_WEEK, zone);
      case MONTH -> new CalendarWindows(1, 0, zone);
      case QUARTER -> new CalendarWindows(3, 0, zone);
      case YEAR -> new CalendarWindows(12, 0, zone);
    };
  }
}
