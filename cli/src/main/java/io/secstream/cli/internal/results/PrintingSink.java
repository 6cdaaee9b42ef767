package io.secstream.cli.internal.results;

import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.result.Result;
import java.io.PrintWriter;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Prints the results that pass a filter. It remembers nothing. */
public final class PrintingSink implements ResultSink {
  private final PrintWriter out;
  private final ResultLines lines;
  private final @Nullable String query;
  private final @Nullable String key;

  /** Without a query it prints those of all, and without a key those of every key. */
  public PrintingSink(PrintWriter out, Plan plan, @Nullable String query, List<String> key) {
    this.out = out;
    this.lines = new ResultLines(plan);
    this.query = query;
    this.key = key.isEmpty() ? null : ResultLines.keyOf(key);
  }

  @Override
  public String place() {
    return "standard output";
  }

  @Override
  public Optional<String> bookmark() {
    return Optional.empty();
  }

  @Override
  public void deliver(List<Result> results, String bookmark) {
    results.stream()
        .filter(result -> query == null || query.equals(result.node()))
        .filter(result -> key == null || key.equals(lines.keyOf(result)))
        .forEach(result -> out.println(lines.lineOf(result)));
    if (out.checkError()) {
      throw new RunFailedException("cannot write to standard output; check where it leads");
    }
  }

  @Override
  public void close() {}
}
