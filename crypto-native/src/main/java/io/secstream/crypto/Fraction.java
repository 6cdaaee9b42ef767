package io.secstream.crypto;

import java.math.BigInteger;

/** An exact quotient, always in lowest terms and with a positive denominator: 14/−4 is −7/2. */
public record Fraction(BigInteger numerator, BigInteger denominator) {
  /**
   * Reduces the quotient.
   *
   * @throws ArithmeticException if the denominator is zero
   */
  public Fraction {
    if (denominator.signum() == 0) {
      throw new ArithmeticException("A fraction's denominator cannot be zero");
    }
    BigInteger common =
        numerator.gcd(denominator).multiply(BigInteger.valueOf(denominator.signum()));
    numerator = numerator.divide(common);
    denominator = denominator.divide(common);
  }

  public boolean isWhole() {
    return denominator.equals(BigInteger.ONE);
  }

  @Override
  public String toString() {
    return isWhole() ? numerator.toString() : numerator + "/" + denominator;
  }
}
