package io.secstream.crypto.internal.symmetric;

import java.math.BigInteger;
import java.util.Optional;

/**
 * SAHE holds each number times this constant, which fills its spare bits. Sums of multiples are
 * multiples, and damage is not: spare bits above the number would miss a flipped bit below them.
 */
public final class CheckFactor {
  /** Odd, with no pattern in its bits: 2^63 over the golden ratio. */
  public static final long VALUE = 0x4F1BBCDCBFA53E0BL;

  private static final BigInteger FACTOR = BigInteger.valueOf(VALUE);

  private CheckFactor() {}

  public static BigInteger apply(BigInteger number) {
    return number.multiply(FACTOR);
  }

  /** Empty unless it is a multiple. */
  public static Optional<BigInteger> remove(BigInteger multiple) {
    BigInteger[] division = multiple.divideAndRemainder(FACTOR);
    return division[1].signum() == 0 ? Optional.of(division[0]) : Optional.empty();
  }
}
