package io.secstream.crypto.internal.symmetric;

import io.secstream.crypto.InvalidCiphertextException;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The wire form of one series' ids. Ids of equal weight are folded into ranges of any step, and
 * ranges are written as gaps in variable-length integers: 10, 13, 16, 19, 40 is (10, 4 ids, step 3)
 * and (21 further, 1 id).
 */
final class FoldedIds {
  private record Range(long first, int count, long step) {
    long last() {
      return first + (count - 1) * step;
    }
  }

  private FoldedIds() {}

  static void write(ByteArrayOutputStream out, IdWeights ids) {
    Map<Long, List<Long>> byWeight = new TreeMap<>();
    ids.weights()
        .forEach((id, weight) -> byWeight.computeIfAbsent(weight, w -> new ArrayList<>()).add(id));
    Varints.write(out, byWeight.size());
    byWeight.forEach(
        (weight, sorted) -> {
          List<Range> ranges = fold(sorted);
          Varints.write(out, (weight << 1) ^ (weight >> 63));
          Varints.write(out, ranges.size());
          long previous = 0;
          for (Range range : ranges) {
            Varints.write(out, range.first() - previous);
            Varints.write(out, range.count() - 1L);
            if (range.count() > 1) {
              Varints.write(out, range.step());
            }
            previous = range.last();
          }
        });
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
        addNew(ids, id, weight);
        for (; more > 0; more--) {
          id += step;
          addNew(ids, id, weight);
        }
      }
    }
    return ids;
  }

  private static void addNew(IdWeights ids, long id, long weight) {
    if (weight == 0 || !IdWeights.allows(weight) || ids.weights().containsKey(id)) {
      throw new InvalidCiphertextException(
          "An id list names an id twice, or with an impossible weight");
    }
    ids.add(id, weight);
  }

  private static List<Range> fold(List<Long> sorted) {
    List<Range> ranges = new ArrayList<>();
    for (int start = 0, end; start < sorted.size(); start = end) {
      end = start + 1;
      long step = end < sorted.size() ? sorted.get(end) - sorted.get(start) : 0;
      while (end < sorted.size() && sorted.get(end) - sorted.get(end - 1) == step) {
        end++;
      }
      ranges.add(new Range(sorted.get(start), end - start, step));
    }
    return ranges;
  }
}
