package io.secstream.cli.internal.spill;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A stable sort of any number of records, in bounded memory and with at most two open files. The
 * disk is touched only once the records outgrow the memory. Not safe for several threads.
 */
public final class ExternalSorter implements AutoCloseable, Iterable<byte[]> {
  /** An array's header and padding, and the references to it while it is sorted. */
  private static final int OVERHEAD_BYTES = 32;

  private final Comparator<byte[]> order;
  private final Path scratchDirectory;
  private final long memoryBytes;
  private List<byte[]> held = new ArrayList<>();
  private long heldBytes;
  private int largestRecordBytes;
  private long size;
  private @Nullable SortedRuns runs;
  private boolean closed;

  public ExternalSorter(Comparator<byte[]> order, Path scratchDirectory, long memoryBytes) {
    this.order = order;
    this.scratchDirectory = scratchDirectory;
    this.memoryBytes = memoryBytes;
  }

  /** Takes a record over. Iterators made before must not be used any more. */
  public void add(byte[] record) {
    requireOpen();
    held.add(record);
    heldBytes += record.length + OVERHEAD_BYTES;
    largestRecordBytes = Math.max(largestRecordBytes, record.length);
    size++;
    if (heldBytes >= memoryBytes) {
      spill();
    }
  }

  public long size() {
    return size;
  }

  /** All records in order; equal ones in the order in which they were added. */
  @Override
  public Iterator<byte[]> iterator() {
    requireOpen();
    if (runs == null) {
      held.sort(order);
      return Collections.unmodifiableList(held).iterator();
    }
    SortedRuns remaining = spill();
    int fanIn = (int) Math.max(2, memoryBytes / (SortedRuns.BUFFER_BYTES + largestRecordBytes));
    while (remaining.count() > fanIn) {
      try (SortedRuns shorter = remaining) {
        remaining = new SortedRuns(scratchDirectory);
        runs = remaining;
        for (int first = 0; first < shorter.count(); first += fanIn) {
          remaining.append(shorter.merge(first, Math.min(first + fanIn, shorter.count()), order));
        }
      }
    }
    return remaining.merge(0, remaining.count(), order);
  }

  @Override
  public void close() {
    closed = true;
    held = List.of();
    if (runs != null) {
      runs.close();
    }
  }

  private SortedRuns spill() {
    if (runs == null) {
      runs = new SortedRuns(scratchDirectory);
    }
    if (!held.isEmpty()) {
      held.sort(order);
      runs.append(held.iterator());
      held = new ArrayList<>();
      heldBytes = 0;
    }
    return runs;
  }

  private void requireOpen() {
    if (closed) {
      throw new IllegalStateException("the sorter is closed");
    }
  }
}
