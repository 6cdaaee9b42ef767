package io.secstream.cli.internal.terminal;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.OptionalLong;

/** Estimates from the recent pace, since a step is slow while the JVM and the workers warm up. */
final class TimeLeft {
  private static final Duration LEAST_EVIDENCE = Duration.ofSeconds(4);
  private static final Duration LONGEST_MEMORY = Duration.ofSeconds(30);

  private record Sample(long nanos, long done) {}

  private final Deque<Sample> samples = new ArrayDeque<>();
  private long firstNanos;

  /**
   * Takes a sample. Empty until the pace can be told. It goes by the later half of the time so far.
   */
  OptionalLong secondsAfter(long nanos, long done, long total) {
    if (samples.isEmpty()) {
      firstNanos = nanos;
    }
    long elapsedNanos = nanos - firstNanos;
    long memoryNanos = Math.min(elapsedNanos / 2, LONGEST_MEMORY.toNanos());
    while (samples.size() > 1 && nanos - samples.getFirst().nanos() > memoryNanos) {
      samples.removeFirst();
    }
    samples.addLast(new Sample(nanos, done));
    Sample oldest = samples.getFirst();
    if (elapsedNanos < LEAST_EVIDENCE.toNanos() || done == oldest.done() || done == total) {
      return OptionalLong.empty();
    }
    double seconds = (nanos - oldest.nanos()) / 1e9;
    return OptionalLong.of((long) Math.ceil(seconds * (total - done) / (done - oldest.done())));
  }
}
