package io.secstream.crypto;

import java.math.BigInteger;

/**
 * The whole numbers from {@code min} to {@code max}, both included: at most 2¹²⁸ of them. Schemes
 * encrypt a number's offset from {@code min}, so −100 to 155 costs the same 8 bits as 0 to 255.
 */
public record IntegerRange(BigInteger min, BigInteger max) {
  private static final int MAX_BITS = 128;

  /**
   * Checks the range.
   *
   * @throws IllegalArgumentException if it is empty or too large
   */
  public IntegerRange {
    if (min.compareTo(max) > 0) {
      throw new IllegalArgumentException("The range %s to %s is empty".formatted(min, max));
    }
    if (max.subtract(min).bitLength() > MAX_BITS) {
      throw new IllegalArgumentException(
          "The range %s to %s holds more than 2^%d numbers".formatted(min, max, MAX_BITS));
    }
  }

  public static IntegerRange of(long min, long max) {
    return new IntegerRange(BigInteger.valueOf(min), BigInteger.valueOf(max));
  }

  /** How many numbers it holds. */
  public BigInteger size() {
    return max.subtract(min).add(BigInteger.ONE);
  }

  /** The bits of the largest offset, and at least 1. */
  public int bits() {
    return Math.max(1, max.subtract(min).bitLength());
  }

  public boolean contains(BigInteger number) {
    return min.compareTo(number) <= 0 && number.compareTo(max) <= 0;
  }

  /**
   * The number less {@code min}.
   *
   * @throws PlaintextRangeException if it is outside the range
   */
  public BigInteger offsetOf(BigInteger number) {
    if (!contains(number)) {
      throw new PlaintextRangeException("A number is outside the declared range, " + this);
    }
    return number.subtract(min);
  }

  @Override
  public String toString() {
    return min + " to " + max;
  }
}
