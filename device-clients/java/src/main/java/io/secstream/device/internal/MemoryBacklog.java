package io.secstream.device.internal;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;

/** A backlog that ends with the process. */
public final class MemoryBacklog extends Backlog {
  private final Deque<Outgoing> queue = new ArrayDeque<>();

  @Override
  synchronized void append(Entry entry, boolean sync) {
    queue.add(entry.outgoing());
    noteAppended(entry.keySet(), end() + BacklogRecords.sizeOf(entry.outgoing()));
  }

  @Override
  void sync() {}

  @Override
  synchronized Run oldest() {
    List<Outgoing> envelopes = new ArrayList<>();
    long bytes = 0;
    for (Iterator<Outgoing> next = queue.iterator();
        next.hasNext() && bytes < DiskBacklog.SEGMENT_BYTES; ) {
      Outgoing envelope = next.next();
      envelopes.add(envelope);
      bytes += BacklogRecords.sizeOf(envelope);
    }
    return new Run(envelopes, start() + bytes);
  }

  @Override
  synchronized void confirm(Run run) {
    run.envelopes().forEach(confirmed -> queue.remove());
    noteConfirmed(run);
  }

  @Override
  public void close() {}
}
