package io.secstream.crypto.internal.symmetric;

import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.PlaintextRangeException;
import io.secstream.crypto.Series;
import java.io.ByteArrayOutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Which masks hide a SAHE or SMHE value, and how often each. Not thread-safe, even for reading,
 * unless it came from {@link #plus} or {@link #read} and has not been changed since.
 */
public final class MaskIds {
  /** Bounds the memory and the time that one ciphertext can take. */
  public static final int MAX_IDS = 1 << 20;

  /** Takes a series, and the weight of each of its ids. */
  public interface Visitor {
    void visit(Series series, NavigableMap<Long, Long> weights);
  }

  private final Map<Series, IdWeights> bySeries = new HashMap<>();
  private int size;

  /** Adds the masks of one value: that of its id, less that of the next id. */
  public void addValue(Series series, long id) {
    requireValid(id);
    requireRoom(2);
    IdWeights ids = bySeries.computeIfAbsent(series, absent -> new IdWeights());
    size -= ids.size();
    ids.addValue(id);
    size += ids.size();
  }

  /** Adds the other's masks so many times. If that throws, nothing has changed. */
  public void add(MaskIds other, long times) {
    Map<Series, IdWeights> merged = new HashMap<>();
    other.forEach((series, weights) -> merged.put(series, merged(series, weights, times)));
    int growth = 0;
    for (Map.Entry<Series, IdWeights> entry : merged.entrySet()) {
      IdWeights old = bySeries.get(entry.getKey());
      growth += entry.getValue().size() - (old == null ? 0 : old.size());
    }
    requireRoom(growth);
    size += growth;
    merged.forEach(
        (series, ids) -> bySeries.compute(series, (same, old) -> ids.size() == 0 ? null : ids));
  }

  /** A new list: these masks, and the other's so many times. */
  public MaskIds plus(MaskIds other, long times) {
    MaskIds sum = new MaskIds();
    sum.add(this, 1);
    sum.add(other, times);
    return sum;
  }

  /** At least the number of ids, each of which costs a call of the PRF to decrypt. */
  public int size() {
    return size;
  }

  /** Visits each series that has ids, in order. */
  public void forEach(Visitor visitor) {
    settled()
        .forEach(
            (series, ids) ->
                visitor.visit(series, Collections.unmodifiableNavigableMap(ids.weights())));
  }

  public void write(ByteArrayOutputStream out) {
    Map<Series, IdWeights> settled = settled();
    Varints.write(out, settled.size());
    settled.forEach(
        (series, ids) -> {
          for (byte[] part : List.of(series.sender(), series.session())) {
            out.write(part.length);
            out.writeBytes(part);
          }
          FoldedIds.write(out, ids);
        });
  }

  /** Reads what {@link #write} wrote, or throws {@link InvalidCiphertextException}. */
  public static MaskIds read(ByteBuffer in) {
    MaskIds masks = new MaskIds();
    try {
      for (long count = Varints.readAtMost(in, MAX_IDS); count > 0; count--) {
        Series series = new Series(readPart(in), readPart(in));
        IdWeights ids = FoldedIds.read(in, MAX_IDS - masks.size);
        if (ids.size() == 0 || masks.bySeries.put(series, ids) != null) {
          throw new InvalidCiphertextException("An id list names a series twice, or without ids");
        }
        masks.size += ids.size();
      }
    } catch (BufferUnderflowException e) {
      throw new InvalidCiphertextException("An id list is cut off");
    }
    return masks;
  }

  /** The last id is not for a value, since each value also takes the mask of the next id. */
  public static void requireValid(long id) {
    if (id < 0 || id == Long.MAX_VALUE) {
      throw new InvalidCiphertextException("An id is from 0 to 2^63 - 2, not " + id);
    }
  }

  private IdWeights merged(Series series, Map<Long, Long> weights, long times) {
    IdWeights ids = new IdWeights();
    IdWeights own = bySeries.get(series);
    try {
      if (own != null) {
        settle(own).forEach(ids::add);
      }
      weights.forEach((id, weight) -> ids.add(id, Math.multiplyExact(weight, times)));
    } catch (ArithmeticException e) {
      throw tooHeavy();
    }
    if (!ids.weights().values().stream().allMatch(IdWeights::allows)) {
      throw tooHeavy();
    }
    return ids;
  }

  private static PlaintextRangeException tooHeavy() {
    return new PlaintextRangeException(
        "One value would count more than 2^62 times; use smaller constants");
  }

  private Map<Series, IdWeights> settled() {
    Map<Series, IdWeights> sorted = new TreeMap<>();
    bySeries.forEach(
        (series, ids) -> {
          if (!settle(ids).isEmpty()) {
            sorted.put(series, ids);
          }
        });
    return sorted;
  }

  private Map<Long, Long> settle(IdWeights ids) {
    int before = ids.size();
    Map<Long, Long> weights = ids.weights();
    if (ids.size() != before) {
      size += ids.size() - before;
    }
    return weights;
  }

  private void requireRoom(int more) {
    if (size + more > MAX_IDS) {
      throw new PlaintextRangeException(
          "A ciphertext would name more than %d masks: it has too many senders, or gaps among their values; start a new one"
              .formatted(MAX_IDS));
    }
  }

  private static byte[] readPart(ByteBuffer in) {
    byte[] part = new byte[Byte.toUnsignedInt(in.get())];
    in.get(part);
    return part;
  }
}
