package io.secstream.runtime.internal.cloud;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A set of sequence numbers, kept as runs. A device that loses nothing needs just one. */
final class SequenceSet {
  /** The runs before the highest, from first number to the one after the last. */
  private @Nullable NavigableMap<Long, Long> earlier;

  private long start;
  private long end;

  /** From what {@link #toRanges} gave. */
  static SequenceSet of(List<Long> ranges) {
    SequenceSet set = new SequenceSet();
    for (int i = 0; i < ranges.size(); i += 2) {
      set.beginRun(ranges.get(i));
      set.end = ranges.get(i + 1);
    }
    return set;
  }

  /** Adds the number, and returns whether it was new. */
  boolean add(long number) {
    if (number < end) {
      return number < start && addEarlier(number);
    }
    if (number > end) {
      beginRun(number);
    }
    end++;
    return true;
  }

  /** Whether adding the number would leave more than so many gaps. */
  boolean wouldExceed(int maxGaps, long number) {
    if (earlier == null || earlier.size() < maxGaps || (number >= start - 1 && number <= end)) {
      return false;
    }
    Map.Entry<Long, Long> near = earlier.floorEntry(number + 1);
    return near == null || near.getValue() < number;
  }

  boolean contains(long number) {
    if (number >= start || earlier == null) {
      return number >= start && number < end;
    }
    Map.Entry<Long, Long> below = earlier.floorEntry(number);
    return below != null && number < below.getValue();
  }

  /** Each run's first number and the one after its last, in rising order. */
  List<Long> toRanges() {
    List<Long> ranges = new ArrayList<>();
    if (earlier != null) {
      earlier.forEach((first, after) -> Collections.addAll(ranges, first, after));
    }
    Collections.addAll(ranges, start, end);
    return ranges;
  }

  private void beginRun(long number) {
    if (end > start) {
      earlier().put(start, end);
    }
    start = number;
    end = number;
  }

  private boolean addEarlier(long number) {
    NavigableMap<Long, Long> runs = earlier();
    Map.Entry<Long, Long> below = runs.floorEntry(number);
    if (below != null && number < below.getValue()) {
      return false;
    }
    long first = below != null && below.getValue() == number ? below.getKey() : number;
    if (number + 1 == start) {
      runs.remove(first);
      start = first;
    } else {
      runs.put(first, Objects.requireNonNullElse(runs.remove(number + 1), number + 1));
    }
    return true;
  }

  private NavigableMap<Long, Long> earlier() {
    if (earlier == null) {
      earlier = new TreeMap<>();
    }
    return earlier;
  }
}
