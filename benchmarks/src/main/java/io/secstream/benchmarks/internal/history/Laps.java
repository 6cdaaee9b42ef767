package io.secstream.benchmarks.internal.history;

/** Times the steps of a piece of work, each from the end of the one before. */
final class Laps {
  private long lastNanos = System.nanoTime();

  double millis() {
    long start = lastNanos;
    lastNanos = System.nanoTime();
    return (lastNanos - start) / 1e6;
  }

  /** How many a second, if the step was so many. */
  double rateOf(long count) {
    return count * 1e3 / millis();
  }
}
