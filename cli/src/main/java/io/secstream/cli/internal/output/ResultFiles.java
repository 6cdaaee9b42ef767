package io.secstream.cli.internal.output;

import io.secstream.cli.internal.spill.ExternalSorter;
import io.secstream.cli.internal.spill.RecordBuilder;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Collects results in any order and from any thread, and writes the last revision of each. */
public final class ResultFiles implements AutoCloseable {
  private static final long MEMORY_BYTES = 32 << 20;
  private static final int ROWS_SHOWN = 10;
  private static final int FAILURES_SHOWN = 5;
  private static final Pattern PATH_CHARACTER = Pattern.compile("[/\\\\\\p{Cntrl}]");

  private final List<String> nodes;
  private final List<List<String>> columns;
  private final ZoneId zone;
  private final ExternalSorter sorter;
  private final RecordBuilder records = new RecordBuilder();

  /**
   * Nothing is written yet.
   *
   * @throws IllegalArgumentException if a node's name cannot be that of a file of its own
   */
  public ResultFiles(Map<String, List<String>> columnsByNode, ZoneId zone, Path scratchDirectory) {
    this(columnsByNode, zone, scratchDirectory, MEMORY_BYTES);
  }

  ResultFiles(
      Map<String, List<String>> columnsByNode,
      ZoneId zone,
      Path scratchDirectory,
      long memoryBytes) {
    this.nodes = List.copyOf(columnsByNode.keySet());
    this.columns = columnsByNode.values().stream().map(List::copyOf).toList();
    this.zone = zone;
    this.sorter = new ExternalSorter(ResultFiles::compare, scratchDirectory, memoryBytes);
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
    String failure = result.failure();
    if (!result.values().isEmpty() && result.values().size() != columns.get(node).size()) {
      throw new IllegalArgumentException(
          "a result of %s has %d values for the columns %s"
              .formatted(result.node(), result.values().size(), columns.get(node)));
    }
    sorter.add(
        records
            .putInt(node)
            .putLong(result.windowStartMillis())
            .putValues(result.key())
            .putInt(result.revision())
            .putValues(result.values())
            .putValues(List.of(Value.from(failure)))
            .build());
  }

  /** Writes {@code <node>.csv} for every node, ordered by window and then by key. */
  public Written writeTo(Path directory) {
    return writeTo(directory, row -> {});
  }

  /** The same, and shows {@code observer} each row as it is written. */
  public synchronized Written writeTo(Path directory, Consumer<Result> observer) {
    LastRevisions results = new LastRevisions(sorter.iterator());
    List<Written.Table> tables = new ArrayList<>();
    List<Result> firstFailures = new ArrayList<>();
    long failures = 0;
    for (int node = 0; node < nodes.size(); node++) {
      Path path = directory.resolve(nodes.get(node) + ".csv");
      List<List<String>> firstRows = new ArrayList<>();
      long rows = 0;
      try (CsvFile file = new CsvFile(path, columns.get(node))) {
        while (results.hasNextOf(node)) {
          Result result = decode(results.next());
          if (result.isWithdrawn()) {
            continue;
          }
          if (result.failure() == null) {
            file.write(result.values().stream().map(this::cell).toList());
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
    sorter.close();
  }

  private String cell(Value value) {
    return value instanceof Value.Text text ? CsvFile.inert(text.value()) : value.toText(zone);
  }

  private Result decode(byte[] record) {
    ByteBuffer bytes = ByteBuffer.wrap(record);
    return new Result(
        nodes.get(bytes.getInt()),
        bytes.getLong(),
        RecordBuilder.getValues(bytes),
        bytes.getInt(),
        RecordBuilder.getValues(bytes),
        RecordBuilder.getValues(bytes).get(0) instanceof Value.Text why ? why.value() : null);
  }

  private static int compare(byte[] leftRecord, byte[] rightRecord) {
    ByteBuffer left = ByteBuffer.wrap(leftRecord);
    ByteBuffer right = ByteBuffer.wrap(rightRecord);
    int byIdentity = compareIdentities(left, right);
    return byIdentity != 0 ? byIdentity : Integer.compare(left.getInt(), right.getInt());
  }

  /** If the identities are equal, both buffers are left at their revisions. */
  private static int compareIdentities(ByteBuffer left, ByteBuffer right) {
    int order = Integer.compare(left.getInt(), right.getInt());
    if (order == 0) {
      order = Long.compare(left.getLong(), right.getLong());
    }
    return order != 0 ? order : Arrays.compare(key(left), key(right), Value.ORDER);
  }

  private static Value[] key(ByteBuffer record) {
    return RecordBuilder.getValues(record).toArray(new Value[0]);
  }

  /** Of sorted records, gives the last of each identity. */
  private static final class LastRevisions {
    private static final byte[] END = {};

    private final Iterator<byte[]> sorted;
    private byte[] ahead;

    LastRevisions(Iterator<byte[]> sorted) {
      this.sorted = sorted;
      ahead = sorted.hasNext() ? sorted.next() : END;
    }

    boolean hasNextOf(int node) {
      return ahead.length > 0 && ByteBuffer.wrap(ahead).getInt() == node;
    }

    byte[] next() {
      byte[] last;
      do {
        last = ahead;
        ahead = sorted.hasNext() ? sorted.next() : END;
      } while (ahead.length > 0
          && compareIdentities(ByteBuffer.wrap(last), ByteBuffer.wrap(ahead)) == 0);
      return last;
    }
  }
}
