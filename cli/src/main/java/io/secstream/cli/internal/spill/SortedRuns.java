package io.secstream.cli.internal.spill;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;

/** Sorted sequences of records, one after another in a single scratch file. */
final class SortedRuns implements AutoCloseable {
  static final int BUFFER_BYTES = 1 << 16;

  private record Run(long fromByte, long toByte, long records) {}

  private final ScratchFile file;
  private final List<Run> runs = new ArrayList<>();

  SortedRuns(Path scratchDirectory) {
    file = new ScratchFile(scratchDirectory);
  }

  int count() {
    return runs.size();
  }

  void append(Iterator<byte[]> sorted) {
    long fromByte = file.sizeBytes();
    long records = 0;
    ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);
    for (; sorted.hasNext(); records++) {
      byte[] record = sorted.next();
      int neededBytes = Integer.BYTES + record.length;
      if (neededBytes > buffer.remaining()) {
        file.append(buffer.flip());
        buffer =
            neededBytes > buffer.capacity() ? ByteBuffer.allocate(neededBytes) : buffer.clear();
      }
      buffer.putInt(record.length).put(record);
    }
    file.append(buffer.flip());
    runs.add(new Run(fromByte, file.sizeBytes(), records));
  }

  /** Merges the runs from {@code first} to before {@code end}. Earlier runs win ties. */
  Iterator<byte[]> merge(int first, int end, Comparator<byte[]> order) {
    PriorityQueue<Cursor> cursors =
        new PriorityQueue<>(
            (left, right) -> {
              int byRecord = order.compare(left.head, right.head);
              return byRecord != 0 ? byRecord : Long.compare(left.fromByte, right.fromByte);
            });
    for (Run run : runs.subList(first, end)) {
      Cursor cursor = new Cursor(run);
      if (cursor.advance()) {
        cursors.add(cursor);
      }
    }
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return !cursors.isEmpty();
      }

      @Override
      public byte[] next() {
        Cursor cursor = cursors.remove();
        byte[] record = cursor.head;
        if (cursor.advance()) {
          cursors.add(cursor);
        }
        return record;
      }
    };
  }

  @Override
  public void close() {
    file.close();
  }

  private final class Cursor {
    private final long fromByte;
    private final DataInputStream bytes;
    private long recordsLeft;
    private byte[] head = {};

    Cursor(Run run) {
      fromByte = run.fromByte();
      recordsLeft = run.records();
      bytes =
          new DataInputStream(
              new BufferedInputStream(file.read(run.fromByte(), run.toByte()), BUFFER_BYTES));
    }

    boolean advance() {
      if (recordsLeft == 0) {
        return false;
      }
      recordsLeft--;
      try {
        head = new byte[bytes.readInt()];
        bytes.readFully(head);
        return true;
      } catch (IOException e) {
        throw file.failure(e);
      }
    }
  }
}
