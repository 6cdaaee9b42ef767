package io.secstream.crypto.internal.key.curve;

import io.secstream.crypto.internal.curve.P256;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.OptionalLong;
import org.bouncycastle.math.ec.ECPoint;

/**
 * Finds a small signed m from m·G by baby steps and giant steps. The table, 1 MiB for the whole
 * process, is built when this class is first used. The time taken shows the magnitude of m.
 */
public final class SmallLogarithms {
  private static final int INDEX_BITS = 17;
  private static final int BABY_STEPS = 1 << INDEX_BITS;
  private static final long INDEX_MASK = BABY_STEPS - 1;

  /** j·G and −j·G share their x, so the table answers for every j from −2¹⁷ to 2¹⁷. */
  private static final long STRIDE = 2L * BABY_STEPS + 1;

  /** Points made affine by one inversion. */
  private static final int MAX_BATCH = 256;

  private static final ECPoint FORWARD = P256.multiple(STRIDE);
  private static final ECPoint BACKWARD = FORWARD.negate();

  /** Sorted. For each j·G, some bits of its x above j − 1. */
  private static final long[] TABLE = babySteps();

  private SmallLogarithms() {}

  /** The logarithm, if its magnitude is at most the reach. Searches outward from zero. */
  public static OptionalLong find(ECPoint point, long reach) {
    ECPoint above = point.normalize();
    ECPoint below = above;
    OptionalLong found = lookUp(above, 0);
    long lastStep = (reach + BABY_STEPS) / STRIDE;
    for (long step = 1; found.isEmpty() && step <= lastStep; ) {
      int count = (int) Math.min(Math.min(4 * step, MAX_BATCH), lastStep - step + 1);
      ECPoint[] positive = P256.progression(above.add(BACKWARD), BACKWARD, count);
      ECPoint[] negative = P256.progression(below.add(FORWARD), FORWARD, count);
      for (int i = 0; found.isEmpty() && i < count; i++, step++) {
        found = lookUp(positive[i], step * STRIDE);
        found = found.isPresent() ? found : lookUp(negative[i], -step * STRIDE);
      }
      above = positive[count - 1];
      below = negative[count - 1];
    }
    return found.isPresent() && Math.abs(found.getAsLong()) <= reach ? found : OptionalLong.empty();
  }

  /** The offset plus the affine point's logarithm, if the table has it. */
  private static OptionalLong lookUp(ECPoint point, long offset) {
    if (point.isInfinity()) {
      return OptionalLong.of(offset);
    }
    long tag = tag(point);
    int position = Arrays.binarySearch(TABLE, tag);
    for (int i = position < 0 ? -position - 1 : position;
        i < TABLE.length && (TABLE[i] & ~INDEX_MASK) == tag;
        i++) {
      // Tags can collide, so a hit is only a candidate until the whole point agrees.
      long j = (TABLE[i] & INDEX_MASK) + 1;
      ECPoint candidate = P256.GENERATOR.multiply(BigInteger.valueOf(j));
      if (candidate.equals(point)) {
        return OptionalLong.of(offset + j);
      }
      if (candidate.negate().equals(point)) {
        return OptionalLong.of(offset - j);
      }
    }
    return OptionalLong.empty();
  }

  private static long[] babySteps() {
    long[] table = new long[BABY_STEPS];
    ECPoint next = P256.GENERATOR;
    for (int index = 0; index < BABY_STEPS; ) {
      ECPoint[] batch = P256.progression(next, P256.GENERATOR, MAX_BATCH);
      for (ECPoint point : batch) {
        table[index] = tag(point) | index;
        index++;
      }
      next = batch[MAX_BATCH - 1].add(P256.GENERATOR);
    }
    Arrays.sort(table);
    return table;
  }

  private static long tag(ECPoint affine) {
    return affine.getAffineXCoord().toBigInteger().longValue() & ~INDEX_MASK;
  }
}
