package io.secstream.crypto.internal.pairing;

import java.util.List;
import java.util.stream.Stream;

/**
 * Secret powers in the target group, four bits at a time, from tables that are always read whole.
 */
public final class Powers {
  private static final int DIGIT_BITS = 4;
  private static final int DIGITS = Scalar.BYTES * Byte.SIZE / DIGIT_BITS;

  /** Some 600 kB, made when first used. */
  private static final class OfGenerator {
    static final List<Gt[]> BY_PLACE =
        Stream.iterate(Gt.GENERATOR, Powers::shifted).limit(DIGITS).map(Powers::tableOf).toList();
  }

  private Powers() {}

  public static Gt ofGenerator(Scalar exponent) {
    Gt power = Gt.ONE;
    for (int place = 0; place < DIGITS; place++) {
      power = power.times(lookUp(OfGenerator.BY_PLACE.get(place), exponent.digit(place)));
    }
    return power;
  }

  public static Gt of(Gt base, Scalar exponent) {
    Gt[] table = tableOf(base);
    Gt power = Gt.ONE;
    for (int place = DIGITS - 1; place >= 0; place--) {
      power = shifted(power).times(lookUp(table, exponent.digit(place)));
    }
    return power;
  }

  private static Gt shifted(Gt element) {
    return element.squared().squared().squared().squared();
  }

  private static Gt[] tableOf(Gt base) {
    return Stream.iterate(Gt.ONE, base::times).limit(1 << DIGIT_BITS).toArray(Gt[]::new);
  }

  private static Gt lookUp(Gt[] table, int digit) {
    long[] chosen = new long[Gt.LIMBS];
    for (int entry = 0; entry < table.length; entry++) {
      long mask = ((entry ^ digit) - 1L) >> (Long.SIZE - 1);
      long[] limbs = table[entry].limbs;
      for (int i = 0; i < chosen.length; i++) {
        chosen[i] |= limbs[i] & mask;
      }
    }
    return new Gt(chosen);
  }
}
