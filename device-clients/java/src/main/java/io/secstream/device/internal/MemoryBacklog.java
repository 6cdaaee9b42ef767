package io.secstream.device.internal;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Set;

/** A backlog that ends with the process. */
public final class MemoryBacklog implements Backlog {
  private final Deque<Outgoing> queue = new ArrayDeque<>();
  private final Extent extent = new Extent(0);

  @Override
  public synchronized void append(Entry entry, boolean sync) {
    queue.add(entry.outgoing());
    extent.add(entry.keySet(), extent.end() + BacklogRecords.sizeOf(entry.outgoing()));
  }

  @Override
  public void sync() {}

  @Override
  public synchronized Run oldest() {
    List<Outgoing> envelopes = new ArrayList<>();
    long bytes = 0;
    for (Iterator<Outgoing> next = queue.iterator();
        next.hasNext() && bytes < DiskBacklog.SEGMENT_BYTES; ) {
      Outgoing envelope = next.next();
      envelopes.add(envelope);
      bytes += BacklogRecords.sizeOf(envelope);
    }
    return new Run(envelopes, extent.start() + bytes);
  }

  @Override
  public synchronized void confirm(Run run) {
    run.envelopes().forEach(confirmed -> queue.remove());
    extent.drop(run);
  }

  @Override
  public synchronized long start() {
    return extent.start();
  }

  @Override
  public synchronized long end() {
    return extent.end();
  }

  @Override
  public synchronized long bytes() {
    return extent.end() - extent.start();
  }

  @Override
  public synchronized int envelopes() {
    return extent.envelopes();
  }

  @Override
  public synchronized Set<Long> keySets() {
    return extent.keySets();
  }

  @Override
  public void close() {}
}
