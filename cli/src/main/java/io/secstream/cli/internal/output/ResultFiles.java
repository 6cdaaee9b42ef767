package io.secstream.cli.internal.output;

import io.secstream.protocol.internal.result.Result;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Collects results in any order and from any thread, and writes the last revision of each. */
public final class ResultFiles implements AutoCloseable {

  private static final int ROWS_SHOWN = 10;
  private static final int FAILURES_SHOWN = 5;
  private static final Pattern PATH_CHARACTER = Pattern.compile("[/\\\\\\p{Cntrl}]");

  private final List<String> nodes;
  private final List<List<String>> columns;
  private final ZoneId zone;
  private final SortedResults sorted;

  /**
   * Nothing is written yet.
   *
   * @throws IllegalArgumentException if a node's name cannot be that of a file of its own
   */
  public ResultFiles(Map<String, List<String>> columnsByNode, ZoneId zone, Path scratchDirectory) {
    this(columnsByNode, zone, scratchDirectory, SortedResults.MEMORY_BYTES);
  }

  ResultFiles(
      Map<String, List<String>> columnsByNode,
      ZoneId zone,
      Path scratchDirectory,
      long memoryBytes) {
    this.nodes = List.copyOf(columnsByNode.keySet());
    this.columns = columnsByNode.values().stream().map(List::copyOf).toList();
    this.zone = zone;
    this.sorted = new SortedResults(nodes, scratchDirectory, memoryBytes);
    Set<String> taken = new TreeSet<>(Set.of("rejected"));
    for (String node : nodes) {
      if (PATH_CHARACTER.matcher(node).find() || !taken.add(node.toLowerCase(Locale.ROOT))) {
        throw new IllegalArgumentException(
            "the results of '%s' cannot have the file %s.csv to themselves; rename it"
                .formatted(node, node));
      }
    }
  }

  public synchronized void accept(Result result) {
    int node = nodes.indexOf(result.node());
    if (node < 0) {
      throw new IllegalArgumentException("a result is of the unknown node " + result.node());
    }

    if (!result.values().isEmpty() && result.values().size() != columns.get(node).size()) {
      throw new IllegalArgumentException(
          "a result of %s has %d values for the columns %s"
              .formatted(result.node(), result.values().size(), columns.get(node)));
    }
    sorted.add(result);
  }

  /** Writes {@code <node>.csv} for every node, ordered by window and then by key. */
  public Written writeTo(Path directory) {
    return writeTo(directory, row -> {});
  }

  /** The same, and shows {@code observer} each row as it is written. */
  public synchronized Written writeTo(Path directory, Consumer<Result> observer) {
    SortedResults.LastRevisions results = sorted.lastRevisions();
    List<Written.Table> tables = new ArrayList<>();
    List<Result> firstFailures = new ArrayList<>();
    long failures = 0;
    for (int node = 0; node < nodes.size(); node++) {
      Path path = directory.resolve(nodes.get(node) + ".csv");
      List<List<String>> firstRows = new ArrayList<>();
      long rows = 0;
      try (CsvFile file = new CsvFile(path, columns.get(node))) {
        while (results.hasNextOf(node)) {
          Result result = results.next();
          if (result.isWithdrawn()) {
            continue;
          }
          if (result.failure() == null) {
            file.write(result.values(), zone);
            observer.accept(result);
            if (rows++ < ROWS_SHOWN) {
              firstRows.add(result.values().stream().map(value -> value.toText(zone)).toList());
            }
          } else if (failures++ < FAILURES_SHOWN) {
            firstFailures.add(result);
          }
        }
        file.putInPlace();
      }
      tables.add(new Written.Table(nodes.get(node), path, columns.get(node), rows, firstRows));
    }
    return new Written(tables, failures, firstFailures);
  }

  @Override
  public synchronized void close() {
    sorted.close();
  }
}
