package io.secstream.device.internal;

import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The envelopes that Kafka has not confirmed, in order. A position counts bytes, and only grows.
 * This class keeps the positions, and a subclass the envelopes. Thread-safe.
 */
public abstract sealed class Backlog implements Closeable permits DiskBacklog, MemoryBacklog {
  /** An envelope, and the key set of the bundle that it was made under. */
  record Entry(long keySet, Outgoing outgoing) {}

  /** The oldest envelopes, and the position after them. */
  record Run(List<Outgoing> envelopes, long end) {}

  /** For each key set, the position after its latest envelope. */
  private final Map<Long, Long> keySetEnds = new HashMap<>();

  private long start;
  private long end;
  private int envelopes;

  /** Adds the entry, or throws and leaves all as it was. */
  abstract void append(Entry entry, boolean sync) throws IOException;

  /** Returns once all that was appended would survive a power cut, as far as it ever can. */
  abstract void sync() throws IOException;

  /** Some of the oldest envelopes. There must be {@link #bytes} left. */
  abstract Run oldest() throws IOException;

  /** Drops what {@link #oldest} gave. It is gone from this backlog even if that throws. */
  abstract void confirm(Run run) throws IOException;

  /** The position of the oldest envelope. */
  final synchronized long start() {
    return start;
  }

  /** The position after the latest envelope. */
  public final synchronized long end() {
    return end;
  }

  public final synchronized long bytes() {
    return end - start;
  }

  final synchronized int envelopes() {
    return envelopes;
  }

  /** Those of the entries that are left. */
  public final synchronized Set<Long> keySets() {
    return Set.copyOf(keySetEnds.keySet());
  }

  final synchronized void noteAppended(long keySet, long newEnd) {
    keySetEnds.put(keySet, newEnd);
    envelopes++;
    end = newEnd;
  }

  /** Takes in bytes that hold no envelope. */
  final synchronized void skipTo(long newEnd) {
    end = Math.max(end, newEnd);
    start = envelopes == 0 ? end : start;
  }

  final synchronized void noteConfirmed(Run run) {
    start = run.end();
    envelopes = start == end ? 0 : envelopes - run.envelopes().size();
    keySetEnds.values().removeIf(last -> last <= start);
  }
}
