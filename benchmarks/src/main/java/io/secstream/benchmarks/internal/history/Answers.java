package io.secstream.benchmarks.internal.history;

import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.history.internal.query.HistoryQuery;
import io.secstream.protocol.internal.result.Result;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Compares history's rows with the plain database's. */
final class Answers {
  private Answers() {}

  static List<Result> of(HistoryQuery query) {
    List<Result> rows = new ArrayList<>();
    List<String> warnings = query.run(rows::add).warnings();
    if (!warnings.isEmpty()) {
      throw new RunFailedException("a query warned: " + warnings.get(0));
    }
    return rows;
  }

  static void require(String what, List<Result> rows, List<List<String>> expected) {
    List<List<String>> given =
        rows.stream()
            .map(row -> row.values().stream().map(value -> value.toText(ZoneOffset.UTC)).toList())
            .toList();
    if (!counted(given).equals(counted(expected))) {
      throw new RunFailedException("history's answer to " + what + " is not the plain one");
    }
  }

  private static Map<List<String>, Long> counted(List<List<String>> rows) {
    return rows.stream().collect(Collectors.groupingBy(row -> row, Collectors.counting()));
  }
}
