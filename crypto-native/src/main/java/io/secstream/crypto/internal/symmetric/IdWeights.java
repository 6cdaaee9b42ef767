package io.secstream.crypto.internal.symmetric;

import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * How often the mask of each id of one series is in a value; negative if it was taken out.
 *
 * <p>This one map is the thesis's two lists, with list aggregation (opposite ids cancel) and id
 * grouping (a repeated id is a weight). Value i carries masks +i and −(i + 1), so a run of values
 * telescopes to its two ends.
 */
final class IdWeights {
  /** What is read or scaled stays within this, so that adding single values cannot overflow. */
  private static final long MAX_WEIGHT = 1L << 62;

  private final NavigableMap<Long, Long> weights = new TreeMap<>();

  // The latest run, kept apart so that adding the next value touches no map.
  private long runStart;
  private long runEnd;

  static boolean allows(long weight) {
    return weight >= -MAX_WEIGHT && weight <= MAX_WEIGHT;
  }

  void addValue(long id) {
    if (id != runEnd) {
      closeRun();
      runStart = id;
    }
    runEnd = id + 1;
  }

  /** Throws {@link ArithmeticException} if the weight overflows. */
  void add(long id, long weight) {
    weights.compute(
        id,
        (same, old) -> {
          long sum = old == null ? weight : Math.addExact(old, weight);
          return sum == 0 ? null : sum;
        });
  }

  /** At least the number of ids, without closing the run. */
  int size() {
    return weights.size() + (runStart == runEnd ? 0 : 2);
  }

  /** The weight of each id, never zero. It is a view, not to be changed. */
  NavigableMap<Long, Long> weights() {
    closeRun();
    return weights;
  }

  private void closeRun() {
    if (runStart != runEnd) {
      add(runStart, 1);
      add(runEnd, -1);
      runStart = runEnd;
    }
  }
}
