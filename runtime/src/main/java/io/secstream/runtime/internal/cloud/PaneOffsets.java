package io.secstream.runtime.internal.cloud;

import io.secstream.protocol.internal.wire.IngestProgress;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.TreeMap;

/**
 * Where in a partition the readings of a time begin, so that a query which an upgrade adds reads
 * little of the log again. It keeps the offset of each reading that was later than all before it.
 */
final class PaneOffsets {
  private static final int MOST_KEPT = 64;

  /** By the pane's end. */
  private final NavigableMap<Long, Long> offsets = new TreeMap<>();

  private long latestEndMillis = Long.MIN_VALUE;

  void note(long paneEndMillis, long offset) {
    if (paneEndMillis > latestEndMillis) {
      latestEndMillis = paneEndMillis;
      offsets.put(paneEndMillis, offset);
      if (offsets.size() > MOST_KEPT) {
        long earliest = offsets.pollFirstEntry().getValue();
        offsets.put(offsets.firstKey(), earliest);
      }
    }
  }

  /** An offset before which no reading is of this time or later, unless none is at all. */
  OptionalLong firstFrom(long timeMillis) {
    Map.Entry<Long, Long> first = offsets.higherEntry(timeMillis);
    return first == null ? OptionalLong.empty() : OptionalLong.of(first.getValue());
  }

  void writeTo(IngestProgress.Builder entry) {
    entry.addAllPaneEndsMillis(offsets.keySet()).addAllPaneOffsets(offsets.values());
  }

  void restore(IngestProgress entry) {
    for (int i = 0; i < entry.getPaneEndsMillisCount(); i++) {
      note(entry.getPaneEndsMillis(i), entry.getPaneOffsets(i));
    }
  }
}
