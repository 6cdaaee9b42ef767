package io.secstream.crypto.internal.symmetric;

import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.PlaintextRangeException;
import io.secstream.crypto.Series;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * Which masks hide a SAHE or SMHE value, and how often each. Not thread-safe, even for reading,
 * unless it came from {@link #plus} or {@link #read} and has not been changed since.
 */
public final class MaskIds {
  /** Bounds the memory and the time that one ciphertext can take. */
  public static final int MAX_IDS = 1 << 20;

  private static final int USUAL_SERIES_BYTES = 64;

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

  /** Visits each series that has ids, with those ids in rising order. */
  public void forEach(BiConsumer<Series, IdWeights> visitor) {
    bySeries.forEach(
        (series, ids) -> {
          if (settle(ids).size() > 0) {
            visitor.accept(series, ids);
          }
        });
  }

  /** The bytes, and then the series in their order. */
  public byte[] writeAfter(byte[] head) {
    List<Map.Entry<Series, IdWeights>> sorted = new ArrayList<>(bySeries.size());
    forEach((series, ids) -> sorted.add(Map.entry(series, ids)));
    sorted.sort(Map.Entry.comparingByKey());
    ByteBuffer out = ByteBuffer.allocate(head.length + (1 + sorted.size()) * USUAL_SERIES_BYTES);
    Varints.write(out.put(head), sorted.size());
    for (Map.Entry<Series, IdWeights> entry : sorted) {
      byte[] sender = entry.getKey().sender();
      byte[] session = entry.getKey().session();
      int most = 2 + sender.length + session.length + FoldedIds.maxBytes(entry.getValue());
      if (out.remaining() < most) {
        out = ByteBuffer.allocate(2 * out.position() + most).put(out.flip());
      }
      out.put((byte) sender.length).put(sender).put((byte) session.length).put(session);
      FoldedIds.write(out, entry.getValue());
    }
    return Arrays.copyOf(out.array(), out.position());
  }

  /** Reads what {@link #writeAfter} added, or throws {@link InvalidCiphertextException}. */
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

  private IdWeights merged(Series series, IdWeights others, long times) {
    IdWeights ids = new IdWeights();
    IdWeights own = bySeries.get(series);
    try {
      if (own != null) {
        append(ids, settle(own), 1);
      }
      append(ids, others, times);
      ids.settle();
    } catch (ArithmeticException e) {
      throw tooHeavy();
    }
    for (int i = 0; i < ids.size(); i++) {
      if (!IdWeights.allows(ids.weight(i))) {
        throw tooHeavy();
      }
    }
    return ids;
  }

  private static void append(IdWeights target, IdWeights source, long times) {
    for (int i = 0; i < source.size(); i++) {
      target.append(source.id(i), Math.multiplyExact(source.weight(i), times));
    }
  }

  private static PlaintextRangeException tooHeavy() {
    return new PlaintextRangeException(
        "One value would count more than 2^62 times; use smaller constants");
  }

  private IdWeights settle(IdWeights ids) {
    int before = ids.size();
    ids.settle();
    if (ids.size() != before) {
      size += ids.size() - before;
    }
    return ids;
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
