package io.secstream.cli.internal.output;

import io.secstream.cli.internal.folder.ScratchFolder;
import io.secstream.cli.internal.terminal.Counted;
import io.secstream.compiler.internal.text.TextTable;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueType;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * The rows of one query that was asked once. It takes them in any order and from any thread, and
 * gives them by time and then by key. A row that has failed is left out of each form.
 */
public final class Answer implements AutoCloseable, Consumer<Result> {
  private static final int ROWS_SHOWN = 40;
  private static final int FAILURES_SHOWN = 5;

  private final List<String> columns;
  private final ZoneId zone;
  private final ScratchFolder scratch = new ScratchFolder();
  private final SortedResults sorted;
  private final List<Result> firstFailures = new ArrayList<>();
  private long rows;
  private long failures;

  public Answer(String query, List<String> columns, ZoneId zone) {
    this.columns = List.copyOf(columns);
    this.zone = zone;
    this.sorted = new SortedResults(List.of(query), scratch.path(), SortedResults.MEMORY_BYTES);
  }

  @Override
  public synchronized void accept(Result row) {
    if (row.failure() != null) {
      if (failures++ < FAILURES_SHOWN) {
        firstFailures.add(row);
      }
    } else if (!row.isWithdrawn()) {
      sorted.add(row);
      rows++;
    }
  }

  public synchronized long rows() {
    return rows;
  }

  /** The first rows for a terminal, and how to get the others. */
  public synchronized String toTable() {
    if (rows == 0) {
      return "no rows";
    }
    List<List<String>> first = new ArrayList<>();
    sorted.forEach(
        row -> {
          if (first.size() < ROWS_SHOWN) {
            first.add(row.values().stream().map(value -> value.toText(zone)).toList());
          }
        });
    String table = TextTable.render(columns, first);
    return rows == first.size()
        ? table
        : table
            + "These are the first %d of %s; --out FILE or --json gives all."
                .formatted(first.size(), Counted.of(rows, "row"));
  }

  public synchronized void writeCsv(Path path) {
    try (CsvFile file = new CsvFile(path, columns)) {
      sorted.forEach(row -> file.write(row.values(), zone));
      file.putInPlace();
    }
  }

  /** Gives each row as an object in one line of JSON. */
  public synchronized void toJsonLines(Consumer<String> lines) {
    sorted.forEach(
        row -> lines.accept(JsonRows.toLine(JsonRows.objectOf(columns, row.values(), zone))));
  }

  /** What to tell of the rows that have failed; empty if none has. */
  public synchronized List<String> failures() {
    List<String> lines = new ArrayList<>();
    for (Result row : firstFailures) {
      // A total over all time has no start to name.
      String when =
          row.windowStartMillis() < ValueType.Temporal.YEAR_1_MILLIS
              ? ""
              : " at " + new Value.Time(row.windowStartMillis()).toText(zone);
      lines.add("a row" + when + " has failed: " + row.failure());
    }
    if (failures > 0) {
      lines.add("the answer lacks " + Counted.of(failures, "failed row"));
    }
    return lines;
  }

  @Override
  public synchronized void close() {
    try (scratch) {
      sorted.close();
    }
  }
}
