package io.secstream.api;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * When a query gives a window's rows. It always does when the window closes, and again after each
 * correction. A row that changes is given with a higher revision.
 */
public final class Emit {
  private static final Duration LONGEST_PERIOD = Duration.ofDays(36_500);

  private final @Nullable Duration period;

  private Emit(@Nullable Duration period) {
    this.period = period;
  }

  /** Not before the window closes. This is the default, and costs the least. */
  public static Emit onClose() {
    return new Emit(null);
  }

  /** Also after each batch of readings that changes an open window. */
  public static Emit onChange() {
    return new Emit(Duration.ZERO);
  }

  /**
   * Also whenever the watermark passes a multiple of the period.
   *
   * @throws IllegalArgumentException unless it is from 1 ms to 100 years
   */
  public static Emit every(Duration period) {
    if (period.compareTo(Duration.ofMillis(1)) < 0 || period.compareTo(LONGEST_PERIOD) > 0) {
      throw new IllegalArgumentException("the period of 'emit' must be from 1 ms to 100 years");
    }
    return new Emit(period);
  }

  /** How often open windows are given: zero for each change, and empty for never. */
  public Optional<Duration> period() {
    return Optional.ofNullable(period);
  }
}
