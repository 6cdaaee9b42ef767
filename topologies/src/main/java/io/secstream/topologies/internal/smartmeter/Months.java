package io.secstream.topologies.internal.smartmeter;

import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneOffset;

/** Billing periods: calendar months in UTC. */
final class Months {
  private Months() {}

  /** The start of the month that lies so many months after that of this time. */
  static Instant start(Instant time, int monthsLater) {
    return YearMonth.from(time.atOffset(ZoneOffset.UTC))
        .plusMonths(monthsLater)
        .atDay(1)
        .atStartOfDay()
        .toInstant(ZoneOffset.UTC);
  }
}
