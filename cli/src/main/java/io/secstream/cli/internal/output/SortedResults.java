package io.secstream.cli.internal.output;

import io.secstream.cli.internal.spill.ExternalSorter;
import io.secstream.cli.internal.spill.RecordBuilder;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;

/** Sorts results outside memory: by node, window, key and revision. Not thread-safe. */
final class SortedResults implements AutoCloseable {
  static final long MEMORY_BYTES = 32 << 20;

  private final List<String> nodes;
  private final ExternalSorter sorter;
  private final RecordBuilder records = new RecordBuilder();

  SortedResults(List<String> nodes, Path scratchDirectory, long memoryBytes) {
    this.nodes = nodes;
    this.sorter = new ExternalSorter(SortedResults::compare, scratchDirectory, memoryBytes);
  }

  /** It must be of one of the nodes. */
  void add(Result result) {
    sorter.add(
        records
            .putInt(nodes.indexOf(result.node()))
            .putLong(result.windowStartMillis())
            .putValues(result.key())
            .putInt(result.revision())
            .putValues(result.values())
            .putValues(List.of(Value.from(result.failure())))
            .build());
  }

  void forEach(Consumer<Result> results) {
    sorter.forEach(record -> results.accept(decode(record)));
  }

  LastRevisions lastRevisions() {
    return new LastRevisions(sorter.iterator());
  }

  @Override
  public void close() {
    sorter.close();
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

  /** Gives the last result of each identity. */
  final class LastRevisions {
    private static final byte[] END = {};

    private final Iterator<byte[]> sorted;
    private byte[] ahead;

    private LastRevisions(Iterator<byte[]> sorted) {
      this.sorted = sorted;
      ahead = sorted.hasNext() ? sorted.next() : END;
    }

    boolean hasNextOf(int node) {
      return ahead.length > 0 && ByteBuffer.wrap(ahead).getInt() == node;
    }

    Result next() {
      byte[] last;
      do {
        last = ahead;
        ahead = sorted.hasNext() ? sorted.next() : END;
      } while (ahead.length > 0
          && compareIdentities(ByteBuffer.wrap(last), ByteBuffer.wrap(ahead)) == 0);
      return decode(last);
    }
  }
}
