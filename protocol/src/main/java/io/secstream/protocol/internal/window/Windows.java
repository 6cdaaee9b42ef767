package io.secstream.protocol.internal.window;

import io.secstream.protocol.internal.value.ValueType;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;

/**
 * Tumbling windows on the wall clock of a time zone, counted from its midnight of 1970-01-01.
 *
 * <p>In Berlin, one-day windows start at local midnight and last 23, 24 or 25 hours. When the clock
 * goes back, the repeated hour gets windows of its own if they are no longer than that hour, and
 * otherwise lengthens the window that it falls in.
 */
public record Windows(Duration size, ZoneId zone) implements Windowing {
  /** Older offsets, such as local mean time, would force needlessly fine panes on everyone. */
  private static final Instant MODERN_ERA = Instant.parse("2000-01-01T00:00:00Z");

  /** From here on every zone's transitions repeat by rule. */
  private static final Instant RULES_ONLY = Instant.parse("2100-01-01T00:00:00Z");

  public Windows {
    if (size.toMillis() < 1 || !size.equals(Duration.ofMillis(size.toMillis()))) {
      throw new IllegalArgumentException("a window lasts a positive whole number of milliseconds");
    }
  }

  public Window containing(long epochMillis) {
    long start = boundaryAtOrBefore(epochMillis);
    return new Window(start, boundaryAfter(start));
  }

  @Override
  public Window sliceOf(long epochMillis) {
    return containing(epochMillis);
  }

  @Override
  public Windows grid() {
    return this;
  }

  /** The coarsest UTC step that no window since the year 2000 cuts through. */
  public Duration coarsestPane() {
    ZoneRules rules = zone.getRules();
    long step = gcd(size.toMillis(), millis(rules.getOffset(MODERN_ERA)));
    for (ZoneOffsetTransition change = rules.nextTransition(MODERN_ERA);
        change != null && change.getInstant().isBefore(RULES_ONLY);
        change = rules.nextTransition(change.getInstant())) {
      step = gcd(step, misalignment(change));
    }
    return Duration.ofMillis(step);
  }

  /** The first instant from which no window cuts through a pane of this step. */
  public long earliestMillisFor(Duration pane) {
    ZoneRules rules = zone.getRules();
    for (ZoneOffsetTransition change = rules.previousTransition(MODERN_ERA.plusMillis(1));
        change != null;
        change = rules.previousTransition(change.getInstant())) {
      if (misalignment(change) % pane.toMillis() != 0) {
        return boundaryAfter(change.getInstant().toEpochMilli());
      }
    }
    return ValueType.Temporal.YEAR_1_MILLIS;
  }

  /** The coarsest step that divides both. */
  public static Duration commonStep(Duration first, Duration second) {
    return Duration.ofMillis(gcd(first.toMillis(), second.toMillis()));
  }

  /** What a pane's step must divide for the windows around this change to stay whole panes. */
  private long misalignment(ZoneOffsetTransition change) {
    long offsets = gcd(millis(change.getOffsetBefore()), millis(change.getOffsetAfter()));
    long at = change.getInstant().toEpochMilli();
    return isBoundary(at) ? gcd(offsets, at) : offsets;
  }

  private long boundaryAtOrBefore(long time) {
    while (true) {
      long onGrid = time - Math.floorMod(wallClock(time), size.toMillis());
      ZoneOffsetTransition change = zone.getRules().previousTransition(instant(time + 1));
      long candidate =
          change == null ? onGrid : Math.max(onGrid, change.getInstant().toEpochMilli());
      if (isBoundary(candidate)) {
        return candidate;
      }
      time = candidate - 1;
    }
  }

  private long boundaryAfter(long time) {
    while (true) {
      long onGrid = time + size.toMillis() - Math.floorMod(wallClock(time), size.toMillis());
      ZoneOffsetTransition change = zone.getRules().nextTransition(instant(time));
      time = change == null ? onGrid : Math.min(onGrid, change.getInstant().toEpochMilli());
      if (isBoundary(time)) {
        return time;
      }
    }
  }

  private boolean isBoundary(long time) {
    long step = size.toMillis();
    long now = wallClock(time);
    ZoneOffsetTransition change = zone.getRules().previousTransition(instant(time + 1));
    if (change != null && change.isOverlap()) {
      long repeated = -change.getDuration().toMillis();
      if (time < change.getInstant().toEpochMilli() + repeated) {
        return step <= repeated && Math.floorMod(now, step) == 0;
      }
    }
    // The clock may have jumped over a multiple of the size, which starts a window as well.
    return Math.floorDiv(now, step) > Math.floorDiv(wallClock(time - 1), step);
  }

  private long wallClock(long time) {
    return time + millis(zone.getRules().getOffset(instant(time)));
  }

  private static Instant instant(long epochMillis) {
    return Instant.ofEpochMilli(epochMillis);
  }

  private static long millis(ZoneOffset offset) {
    return offset.getTotalSeconds() * 1000L;
  }

  private static long gcd(long a, long b) {
    return BigInteger.valueOf(a).gcd(BigInteger.valueOf(b)).longValueExact();
  }
}
