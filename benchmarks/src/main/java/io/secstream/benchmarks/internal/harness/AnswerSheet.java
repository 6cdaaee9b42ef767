package io.secstream.benchmarks.internal.harness;

import io.secstream.cli.internal.terminal.RunFailedException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** The results that are still due. Any other result, or one that comes twice, fails the trial. */
public final class AnswerSheet<R> {
  private static final Duration POLL = Duration.ofMillis(100);
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  /** Hands on the results that come within the wait. */
  public interface Source<R> {
    void poll(Duration wait, Consumer<R> results);
  }

  private final Set<R> due = new HashSet<>();

  public void expect(List<R> answers) {
    due.addAll(answers);
  }

  public void check(R result) {
    if (!due.remove(result)) {
      throw new RunFailedException("the benchmark got a wrong or repeated result: " + result);
    }
  }

  /** Returns as soon as the last result that is due has come. */
  public void await(Source<R> source) {
    long lastResultNanos = System.nanoTime();
    while (!due.isEmpty()) {
      int before = due.size();
      source.poll(POLL, this::check);
      if (due.size() < before) {
        lastResultNanos = System.nanoTime();
      } else if (System.nanoTime() - lastResultNanos > PATIENCE.toNanos()) {
        throw new RunFailedException(due.size() + " of the benchmark's results never came");
      }
    }
  }
}
