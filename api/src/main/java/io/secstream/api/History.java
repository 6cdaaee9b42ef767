package io.secstream.api;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a stream, or the results of a query or vertex, are kept in the history database. That holds
 * only what the devices or the trusted tier have encrypted. Settings are immutable.
 *
 * <pre>{@code
 * SecTopology.builder("heart")
 *     .stream(beats)
 *     .history("beats", History.keptFor(Duration.ofDays(400)).withStep(Duration.ofMinutes(15)))
 *     .build();
 * }</pre>
 */
public final class History {
  private static final Duration DEFAULT_STEP = Duration.ofHours(1);
  private static final Duration LONGEST = Duration.ofDays(36_500);

  private final @Nullable Duration retention;
  private final Duration step;

  private History(@Nullable Duration retention, Duration step) {
    this.retention = retention;
    this.step = step;
  }

  /** Keeps each entry without a limit. */
  public static History forever() {
    return new History(null, DEFAULT_STEP);
  }

  /**
   * Keeps each entry for this long after the database got it, whatever its own time.
   *
   * @throws IllegalArgumentException unless it is whole milliseconds, from 1 ms to 100 years
   */
  public static History keptFor(Duration retention) {
    if (!isUsable(retention)) {
      throw new IllegalArgumentException(
          "retention must be whole milliseconds, from 1ms to 100 years; leave it out for no limit");
    }
    return new History(retention, DEFAULT_STEP);
  }

  /**
   * The finest span of time that the database sums by itself; an hour by default. The cloud sees
   * each entry's time rounded down to it: with 15 minutes, 10:07 shows as 10:00. A stream's
   * windows, or the app's time zone, can make that finer.
   *
   * @throws IllegalArgumentException unless it is whole milliseconds, from 1 ms to 100 years
   */
  public History withStep(Duration step) {
    if (!isUsable(step)) {
      throw new IllegalArgumentException(
          "step must be whole milliseconds, from 1ms to 100 years; leave it out for 1h");
    }
    return new History(retention, step);
  }

  /** Empty if there is no limit. */
  public Optional<Duration> retention() {
    return Optional.ofNullable(retention);
  }

  public Duration step() {
    return step;
  }

  private static boolean isUsable(Duration span) {
    return span.compareTo(Duration.ofMillis(1)) >= 0
        && span.compareTo(LONGEST) <= 0
        && span.toNanosPart() % 1_000_000 == 0;
  }
}
