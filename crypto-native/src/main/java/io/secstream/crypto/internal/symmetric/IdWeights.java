package io.secstream.crypto.internal.symmetric;

import java.util.Arrays;

/**
 * How often the mask of each id of one series is in a value; negative if it was taken out.
 *
 * <p>This one list is the thesis's two, with list aggregation (opposite ids cancel) and id grouping
 * (a repeated id is a weight). Value i carries masks +i and −(i + 1), so a run of values telescopes
 * to its two ends. Ids that come out of order are appended, and sorted in when the list has
 * doubled.
 */
public final class IdWeights {
  /** What is read or scaled stays within this, so that adding single values cannot overflow. */
  private static final long MAX_WEIGHT = 1L << 62;

  /** Each id, followed by its weight. */
  private long[] pairs = new long[4];

  private int size;

  /** So many ids at the front rise, and have weights other than zero. */
  private int settled;

  static boolean allows(long weight) {
    return weight >= -MAX_WEIGHT && weight <= MAX_WEIGHT;
  }

  /** The number of ids once {@linkplain #settle settled}, and until then at least that. */
  public int size() {
    return size;
  }

  public long id(int index) {
    return pairs[2 * index];
  }

  public long weight(int index) {
    return pairs[2 * index + 1];
  }

  void addValue(long id) {
    if (size > 0 && id(size - 1) == id && weight(size - 1) == -1) {
      pairs[2 * (size - 1)]++;
      return;
    }
    append(id, 1);
    append(id + 1, -1);
    if (size > 2 * settled) {
      settle();
    }
  }

  void append(long id, long weight) {
    if (2 * size == pairs.length) {
      pairs = Arrays.copyOf(pairs, 2 * pairs.length);
    }
    if (settled == size && weight != 0 && (size == 0 || id > id(size - 1))) {
      settled++;
    }
    pairs[2 * size] = id;
    pairs[2 * size++ + 1] = weight;
  }

  /** Sorts and merges the ids. Throws {@link ArithmeticException} if a weight overflows. */
  void settle() {
    if (settled == size) {
      return;
    }
    long[] ids = new long[size];
    Arrays.setAll(ids, this::id);
    Arrays.sort(ids);
    long[] weights = new long[size];
    for (int i = 0; i < size; i++) {
      // Equal ids all find the same place.
      int place = Arrays.binarySearch(ids, id(i));
      weights[place] = Math.addExact(weights[place], weight(i));
    }
    size = settled = 0;
    for (int i = 0; i < ids.length; i++) {
      if (weights[i] != 0) {
        append(ids[i], weights[i]);
      }
    }
  }
}
