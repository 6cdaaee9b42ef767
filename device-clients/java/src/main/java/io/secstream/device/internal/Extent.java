package io.secstream.device.internal;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** What a backlog holds, between which positions. Not thread-safe. */
final class Extent {
  /** For each key set, the position after its latest envelope. */
  private final Map<Long, Long> keySetEnds = new LinkedHashMap<>();

  private long start;
  private long end;
  private int envelopes;

  Extent(long start) {
    this.start = start;
    this.end = start;
  }

  void add(long keySet, long newEnd) {
    keySetEnds.put(keySet, newEnd);
    envelopes++;
    end = newEnd;
  }

  /** Takes in bytes that hold no envelope. */
  void skipTo(long newEnd) {
    end = Math.max(end, newEnd);
    start = envelopes == 0 ? end : start;
  }

  void drop(Backlog.Run run) {
    start = run.end();
    envelopes = start == end ? 0 : envelopes - run.envelopes().size();
    keySetEnds.values().removeIf(last -> last <= start);
  }

  long start() {
    return start;
  }

  long end() {
    return end;
  }

  int envelopes() {
    return envelopes;
  }

  Set<Long> keySets() {
    return Set.copyOf(keySetEnds.keySet());
  }
}
