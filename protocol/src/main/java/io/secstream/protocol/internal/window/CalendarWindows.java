package io.secstream.protocol.internal.window;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;

/**
 * Windows of so many months, counted from January 1970, or of so many days, counted from a Monday.
 * They start at the zone's midnight. One of the two counts is zero.
 */
public record CalendarWindows(int months, int days, ZoneId zone) implements Windowing {
  private static final LocalDate A_MONDAY = LocalDate.of(1970, 1, 5);

  public CalendarWindows {
    if (Math.min(months, days) != 0 || Math.max(months, days) < 1) {
      throw new IllegalArgumentException("a calendar window is some months, or some days");
    }
  }

  @Override
  public Window sliceOf(long epochMillis) {
    long midnight = grid().containing(epochMillis).startMillis();
    LocalDate date = LocalDate.ofInstant(Instant.ofEpochMilli(midnight), zone);
    LocalDate first;
    if (months > 0) {
      LocalDate month = date.withDayOfMonth(1);
      long past = Math.floorMod(ChronoUnit.MONTHS.between(LocalDate.EPOCH, month), months);
      first = month.minusMonths(past);
    } else {
      first = date.minusDays(Math.floorMod(ChronoUnit.DAYS.between(A_MONDAY, date), days));
    }
    return new Window(startOf(first), startOf(first.plusMonths(months).plusDays(days)));
  }

  @Override
  public Windows grid() {
    return new Windows(Duration.ofDays(1), zone);
  }

  private long startOf(LocalDate date) {
    return date.atStartOfDay(zone).toInstant().toEpochMilli();
  }
}
