package io.secstream.compiler.internal.logical;

import java.time.Duration;
import java.time.temporal.ChronoUnit;

/** The lengths that a query's window or a vertex's time step may have. */
public final class WindowSizes {
  public static final String RULE = "a whole number of milliseconds, from 1 ms to 100 years";

  private static final Duration LONGEST = Duration.ofDays(36_500);

  private WindowSizes() {}

  public static boolean allows(Duration size) {
    return size.compareTo(Duration.ZERO) > 0
        && size.compareTo(LONGEST) <= 0
        && size.equals(size.truncatedTo(ChronoUnit.MILLIS));
  }
}
