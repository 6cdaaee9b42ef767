package io.secstream.crypto.internal.key.share;

import io.secstream.crypto.internal.pairing.Gt;
import io.secstream.crypto.internal.pairing.Powers;
import io.secstream.crypto.internal.pairing.Scalar;
import java.util.Arrays;
import java.util.OptionalLong;

/**
 * Finds a small signed m from Z^m by baby steps and giant steps. The table, 512 KiB for the whole
 * process, is built when this class is first used.
 */
final class TargetLogarithms {
  private static final int BABY_STEPS = 1 << 16;
  private static final long INDEX_MASK = BABY_STEPS - 1;

  /** Z^j and its inverse share their tag, so the table answers for every j from −2¹⁶ to 2¹⁶. */
  private static final int STRIDE = 2 * BABY_STEPS + 1;

  private static final Gt FORWARD = Powers.ofGenerator(Scalar.of(STRIDE));
  private static final Gt BACKWARD = FORWARD.inverse();

  /** Sorted. For each Z^j, some bits of its tag above j − 1. */
  private static final long[] TABLE = new long[BABY_STEPS];

  static {
    Gt power = Gt.ONE;
    for (int index = 0; index < BABY_STEPS; index++) {
      power = power.times(Gt.GENERATOR);
      TABLE[index] = (power.tag() & ~INDEX_MASK) | index;
    }
    Arrays.sort(TABLE);
  }

  private TargetLogarithms() {}

  /** The logarithm, if its magnitude is at most the reach. Searches outward from zero. */
  static OptionalLong find(Gt power, long reach) {
    Gt above = power;
    Gt below = power;
    OptionalLong found = near(0, power);
    for (long centre = STRIDE; found.isEmpty() && centre - BABY_STEPS <= reach; centre += STRIDE) {
      above = above.times(BACKWARD);
      below = below.times(FORWARD);
      found = near(centre, above);
      found = found.isPresent() ? found : near(-centre, below);
    }
    return found.stream().filter(logarithm -> Math.abs(logarithm) <= reach).findAny();
  }

  /** The centre plus the element's logarithm, if the table has that. */
  private static OptionalLong near(long centre, Gt element) {
    if (element.equals(Gt.ONE)) {
      return OptionalLong.of(centre);
    }
    long tag = element.tag() & ~INDEX_MASK;
    int place = Arrays.binarySearch(TABLE, tag);
    for (place = place < 0 ? -place - 1 : place;
        place < BABY_STEPS && (TABLE[place] & ~INDEX_MASK) == tag;
        place++) {
      // Tags can collide, so the whole element must agree.
      int step = (int) (TABLE[place] & INDEX_MASK) + 1;
      Gt candidate = Powers.ofGenerator(Scalar.of(step));
      if (candidate.equals(element) || candidate.equals(element.inverse())) {
        return OptionalLong.of(candidate.equals(element) ? centre + step : centre - step);
      }
    }
    return OptionalLong.empty();
  }
}
