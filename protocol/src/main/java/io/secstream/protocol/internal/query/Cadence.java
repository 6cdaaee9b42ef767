package io.secstream.protocol.internal.query;

import java.time.Duration;
import java.util.OptionalLong;

/**
 * When a window's rows are given. They always are when it closes, and after each correction.
 *
 * @param early whether open windows are given too
 * @param period the step of event time at which they are; zero for each change
 */
public record Cadence(boolean early, Duration period) {
  public static final Cadence ON_CLOSE = new Cadence(false, Duration.ZERO);

  public boolean followsEachChange() {
    return early && period.isZero();
  }

  /** Whether a watermark that moves so has passed a step. */
  public boolean ticksBetween(long fromMillis, long toMillis) {
    long step = period.toMillis();
    return step > 0 && Math.floorDiv(toMillis, step) > Math.floorDiv(fromMillis, step);
  }

  /** The first step after a watermark, if there are steps. */
  public OptionalLong nextTickMillis(long watermark) {
    long step = period.toMillis();
    return step > 0
        ? OptionalLong.of((Math.floorDiv(watermark, step) + 1) * step)
        : OptionalLong.empty();
  }
}
