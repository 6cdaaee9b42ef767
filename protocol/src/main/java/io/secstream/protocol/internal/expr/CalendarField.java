package io.secstream.protocol.internal.expr;

import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalField;

/** The numbers that can be read off a time, with their ranges. */
public enum CalendarField {
  SECOND(ChronoField.SECOND_OF_MINUTE, 0, 59),
  MINUTE(ChronoField.MINUTE_OF_HOUR, 0, 59),
  HOUR(ChronoField.HOUR_OF_DAY, 0, 23),
  DAY(ChronoField.DAY_OF_MONTH, 1, 31),
  /** Monday is 1. */
  ISODOW(ChronoField.DAY_OF_WEEK, 1, 7),
  DOY(ChronoField.DAY_OF_YEAR, 1, 366),
  WEEK(IsoFields.WEEK_OF_WEEK_BASED_YEAR, 1, 53),
  MONTH(ChronoField.MONTH_OF_YEAR, 1, 12),
  QUARTER(IsoFields.QUARTER_OF_YEAR, 1, 4),
  YEAR(ChronoField.YEAR, -1_000_000, 1_000_000);

  @SuppressWarnings("ImmutableEnumChecker") // The JDK's fields are enums.
  private final TemporalField field;

  private final int min;
  private final int max;

  CalendarField(TemporalField field, int min, int max) {
    this.field = field;
    this.min = min;
    this.max = max;
  }

  public int min() {
    return min;
  }

  public int max() {
    return max;
  }

  long of(long epochMillis, ZoneId zone) {
    return Instant.ofEpochMilli(epochMillis).atZone(zone).getLong(field);
  }
}
