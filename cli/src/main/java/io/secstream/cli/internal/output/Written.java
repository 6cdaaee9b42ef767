package io.secstream.cli.internal.output;

import io.secstream.protocol.internal.result.Result;
import java.nio.file.Path;
import java.util.List;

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
}
