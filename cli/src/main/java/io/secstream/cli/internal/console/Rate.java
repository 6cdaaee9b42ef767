package io.secstream.cli.internal.console;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.OptionalDouble;

/**
 * How fast a count grows. Counts come with commits, seconds apart, so it looks back over several.
 */
final class Rate {
  private static final Duration SHORTEST = Duration.ofSeconds(3);
  private static final Duration LONGEST = Duration.ofSeconds(20);

  private record Count(long nanos, long total) {}

  private final Deque<Count> counts = new ArrayDeque<>();

  /** For each second; empty until there has been time to tell. */
  OptionalDouble after(long nanos, long total) {
    counts.addLast(new Count(nanos, total));
    while (nanos - counts.getFirst().nanos() > LONGEST.toNanos()) {
      counts.removeFirst();
    }
    Count first = counts.getFirst();
    return nanos - first.nanos() < SHORTEST.toNanos()
        ? OptionalDouble.empty()
        : OptionalDouble.of(Math.max(0, total - first.total()) * 1e9 / (nanos - first.nanos()));
  }
}
