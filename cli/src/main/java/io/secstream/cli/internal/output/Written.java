package io.secstream.cli.internal.output;

import io.secstream.cli.internal.terminal.Counted;
import io.secstream.compiler.internal.text.TerminalText;
import io.secstream.compiler.internal.text.TextTable;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;

/**
 * What {@link ResultFiles} wrote.
 *
 * @param tables one for each node, in the order in which the nodes were given
 * @param failedResults how many results were left out because their last revision failed
 * @param firstFailures up to five of those
 */
public record Written(List<Table> tables, long failedResults, List<Result> firstFailures) {
  public Written {
    tables = List.copyOf(tables);
    firstFailures = List.copyOf(firstFailures);
  }

  /**
   * One node's file.
   *
   * @param firstRows up to ten rows as text, without the marks that are meant for spreadsheets
   */
  public record Table(
      String node, Path file, List<String> columns, long rows, List<List<String>> firstRows) {
    public Table {
      columns = List.copyOf(columns);
      firstRows = List.copyOf(firstRows);
    }
  }

  /** Shows the first rows of each result. */
  public void printFirstRows(PrintWriter out, int rowsEach) {
    for (Table table : tables) {
      List<List<String>> rows = table.firstRows().stream().limit(rowsEach).toList();
      String part = rows.size() < table.rows() ? "the first " + rows.size() + " of " : "";
      out.printf(Locale.ROOT, "%s: %s%s%n", table.node(), part, Counted.of(table.rows(), "row"));
      out.println(TextTable.render(table.columns(), rows));
    }
    out.flush();
  }

  public void printFailures(PrintWriter err, ZoneId zone) {
    for (Result failed : firstFailures) {
      String time = new Value.Time(failed.windowStartMillis()).toText(zone);
      err.println(
          TerminalText.printable(
              "error: " + failed.node() + " has no result at " + time + ": " + failed.failure()));
    }
    if (failedResults > 0) {
      err.println(
          "error: " + Counted.of(failedResults, "result") + " failed, and cannot be in the files");
    }
  }
}
