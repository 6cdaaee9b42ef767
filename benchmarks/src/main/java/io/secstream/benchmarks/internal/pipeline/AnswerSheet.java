package io.secstream.benchmarks.internal.pipeline;

import io.secstream.cli.internal.console.RunFailedException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The results that are still due. Any other result, or one that comes twice, fails the trial. */
final class AnswerSheet {
  private static final Duration POLL = Duration.ofMillis(100);
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Set<HourlySum> due = new HashSet<>();

  void expect(List<HourlySum> answers) {
    due.addAll(answers);
  }

  void check(HourlySum result) {
    if (!due.remove(result)) {
      throw new RunFailedException("the benchmark got a wrong or repeated result: " + result);
    }
  }

  /** Returns as soon as the last result that is due has come. */
  void await(Pipeline pipeline) {
    long lastResultNanos = System.nanoTime();
    while (!due.isEmpty()) {
      int before = due.size();
      pipeline.poll(POLL, this::check);
      if (due.size() < before) {
        lastResultNanos = System.nanoTime();
      } else if (System.nanoTime() - lastResultNanos > PATIENCE.toNanos()) {
        throw new RunFailedException(due.size() + " of the benchmark's results never came");
      }
    }
  }
}
