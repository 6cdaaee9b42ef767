package io.secstream.benchmarks.internal.crypto;

import io.secstream.cli.internal.bench.BenchmarkReport.Figure;
import java.time.Duration;
import java.util.regex.Pattern;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.Statistics;

/**
 * Times operations with JMH, in microseconds for each value.
 *
 * @param iteration how long an iteration lasts at least; it always finishes its batch
 * @param forks whether the figures behind ratios each get a new JVM
 */
record Stopwatch(Duration iteration, boolean forks) {
  static final int ITERATIONS = 3;
  static final int RATIO_ITERATIONS = 5;
  static final String UNIT = "µs";

  /** A batch this long is its own warm-up, and repeating them all would take many minutes. */
  private static final double LONG_BATCH_MICROS = 1e6;

  /** For a ratio: nothing else has shaped what the JIT compiler makes of the code. */
  Figure carefully(TimedBatch.Entry entry, Contest.Operation operation) {
    return figure(entry, operation, run(entry, operation, forks ? 1 : 0, 5, RATIO_ITERATIONS));
  }

  /** In this JVM, which spares starting one and preparing the keys again. */
  Figure quickly(TimedBatch.Entry entry, Contest.Operation operation) {
    Statistics first = run(entry, operation, 0, 0, 1);
    return figure(
        entry,
        operation,
        first.getMin() >= LONG_BATCH_MICROS ? first : run(entry, operation, 0, 1, ITERATIONS));
  }

  private Statistics run(
      TimedBatch.Entry entry,
      Contest.Operation operation,
      int forkCount,
      int warmUpLength,
      int iterations) {
    Options options =
        new OptionsBuilder()
            .include(Pattern.quote(TimedBatch.class.getName()))
            .param("scheme", entry.scheme().name())
            .param("backend", entry.backend().name())
            .param("batch", Integer.toString(entry.batch()))
            .param("operation", operation.name())
            .forks(forkCount)
            .warmupIterations(warmUpLength == 0 ? 0 : 1)
            .warmupTime(TimeValue.milliseconds(iteration.toMillis() * warmUpLength))
            .measurementIterations(iterations)
            .measurementTime(TimeValue.milliseconds(iteration.toMillis()))
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT)
            .build();
    try {
      return new Runner(options).runSingle().getPrimaryResult().getStatistics();
    } catch (RunnerException e) {
      throw new IllegalStateException(
          "Cannot measure %s: %s".formatted(nameOf(entry, operation), e.getMessage()), e);
    }
  }

  private static Figure figure(
      TimedBatch.Entry entry, Contest.Operation operation, Statistics batches) {
    int values = operation.values();
    return new Figure(
        nameOf(entry, operation),
        UNIT,
        batches.getPercentile(50) / values,
        batches.getMin() / values,
        batches.getMax() / values);
  }

  private static String nameOf(TimedBatch.Entry entry, Contest.Operation operation) {
    return entry.scheme().figureName(operation.name(), entry.backend());
  }
}
