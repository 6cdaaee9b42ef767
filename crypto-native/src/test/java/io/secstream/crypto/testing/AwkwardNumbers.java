package io.secstream.crypto.testing;

import static java.math.BigInteger.ONE;

import java.math.BigInteger;
import java.util.Random;

/** Numbers that provoke carry and sign-byte mistakes, mixed with ordinary ones. */
public final class AwkwardNumbers {
  private AwkwardNumbers() {}

  /** A number in [0, bound). */
  public static BigInteger below(BigInteger bound, Random random) {
    int bits = bound.subtract(ONE).bitLength();
    BigInteger small = BigInteger.valueOf(random.nextInt(3));
    BigInteger number =
        switch (random.nextInt(8)) {
          case 0 -> small;
          case 1 -> bound.subtract(ONE).subtract(small);
          case 2 -> ONE.shiftLeft(bits - random.nextInt(10)).subtract(ONE);
          case 3 -> ONE.shiftLeft(bits - 1 - Byte.SIZE * random.nextInt(3)).add(small);
          case 4 -> fullAndEmptyLimbs(bits, 52, random);
          case 5 -> fullAndEmptyLimbs(bits, 64, random);
          default -> new BigInteger(bits, random);
        };
    return number.mod(bound);
  }

  private static BigInteger fullAndEmptyLimbs(int bits, int limbBits, Random random) {
    BigInteger full = ONE.shiftLeft(limbBits).subtract(ONE);
    BigInteger number = BigInteger.ZERO;
    for (int shift = 0; shift < bits; shift += limbBits) {
      if (random.nextInt(4) > 0) {
        number = number.or(full.shiftLeft(shift));
      }
    }
    return number.mod(ONE.shiftLeft(bits - 1));
  }
}
