package io.secstream.crypto.internal.symmetric;

import io.secstream.crypto.InvalidCiphertextException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The wire form of one series' ids. Ids of equal weight are folded into ranges of any step, and
 * ranges are written as gaps in variable-length integers: 10, 13, 16, 19, 40 is (10, 4 ids, step 3)
 * and (21 further, 1 id).
 */
final class FoldedIds {
  private FoldedIds() {}

  /** Room for the count of groups, and for each id a group and a range of its own. */
  static int maxBytes(IdWeights ids) {
    return (1 + 4 * ids.size()) * Varints.MAX_BYTES;
  }

  /** The ids are settled. */
  static void write(ByteBuffer out, IdWeights ids) {
    long[] weights = new long[ids.size()];
    Arrays.setAll(weights, ids::weight);
    Arrays.sort(weights);
    long[] byWeight = new long[ids.size()];
    int[] placed = new int[ids.size()];
    int groups = 0;
    for (int i = 0; i < ids.size(); i++) {
      int start = firstAtLeast(weights, ids.weight(i));
      groups += placed[start] == 0 ? 1 : 0;
      byWeight[start + placed[start]++] = ids.id(i);
    }
    Varints.write(out, groups);
    for (int start = 0; start < ids.size(); start += placed[start]) {
      Varints.write(out, (weights[start] << 1) ^ (weights[start] >> 63));
      writeRanges(out, byWeight, start, start + placed[start]);
    }
  }

  /** A few bytes can name very many ids, so at most {@code room} are unfolded. */
  static IdWeights read(ByteBuffer in, int room) {
    IdWeights ids = new IdWeights();
    for (long groups = Varints.readAtMost(in, room); groups > 0; groups--) {
      long zigzag = Varints.read(in);
      long weight = (zigzag >>> 1) ^ -(zigzag & 1);
      long id = 0;
      for (long ranges = Varints.readAtMost(in, room); ranges > 0; ranges--) {
        id += Varints.readAtMost(in, Long.MAX_VALUE - id);
        long more = Varints.readAtMost(in, room - ids.size() - 1L);
        long step = more == 0 ? 0 : Varints.readAtMost(in, (Long.MAX_VALUE - id) / more);
        if (!IdWeights.allows(weight)) {
          throw impossible();
        }
        ids.append(id, weight);
        for (; more > 0; more--) {
          id += step;
          ids.append(id, weight);
        }
      }
    }
    int named = ids.size();
    try {
      ids.settle();
    } catch (ArithmeticException e) {
      throw impossible();
    }
    if (ids.size() != named) {
      throw impossible();
    }
    return ids;
  }

  private static InvalidCiphertextException impossible() {
    return new InvalidCiphertextException(
        "An id list names an id twice, or with an impossible weight");
  }

  private static void writeRanges(ByteBuffer out, long[] ids, int from, int to) {
    int ranges = 0;
    for (int start = from; start < to; start = rangeEnd(ids, start, to)) {
      ranges++;
    }
    Varints.write(out, ranges);
    for (int start = from, end; start < to; start = end) {
      end = rangeEnd(ids, start, to);
      Varints.write(out, ids[start] - (start == from ? 0 : ids[start - 1]));
      Varints.write(out, end - start - 1L);
      if (end - start > 1) {
        Varints.write(out, ids[start + 1] - ids[start]);
      }
    }
  }

  private static int rangeEnd(long[] ids, int start, int limit) {
    int end = start + 1;
    while (end < limit && ids[end] - ids[end - 1] == ids[start + 1] - ids[start]) {
      end++;
    }
    return end;
  }

  private static int firstAtLeast(long[] sorted, long wanted) {
    int low = 0;
    for (int high = sorted.length; low < high; ) {
      int middle = (low + high) >>> 1;
      if (sorted[middle] < wanted) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
