package io.secstream.crypto.internal.multiplicative;

import java.math.BigInteger;

/**
 * Counts the negative factors and the zeros of a product in one number, which travels under an
 * additive scheme: a negative factor adds 1, and a zero more than all of those can.
 */
public final class Tally {
  /** Only factors of magnitude 1 or 0 can be so many; larger ones overflow the group first. */
  public static final int MAX_FACTORS = 8191;

  private static final int ZERO = MAX_FACTORS + 1;

  /** The size of one factor's tally. */
  public static final int BITS = 14;

  private Tally() {}

  public static BigInteger of(BigInteger factor) {
    return BigInteger.valueOf(factor.signum() == 0 ? ZERO : factor.signum() >>> (Integer.SIZE - 1));
  }

  /** The most that so many factors can add up to. */
  public static long bound(int factors) {
    return (long) factors * ZERO;
  }

  /** Whether so many factors can have this tally. */
  public static boolean isPossible(long tally, int factors) {
    return tally >= 0 && tally / ZERO + tally % ZERO <= factors;
  }

  /** The sign of the product: −1, 0 or 1. */
  public static int signum(long tally) {
    if (tally >= ZERO) {
      return 0;
    }
    return tally % 2 == 0 ? 1 : -1;
  }
}
