package io.secstream.crypto.internal.multiplicative;

import io.secstream.crypto.PlaintextRangeException;
import java.math.BigInteger;

/**
 * What is public of an encrypted fraction. None exists that the group could not hold: making one
 * throws {@link PlaintextRangeException}.
 *
 * @param factors the most that the tally counts
 */
public record Bounds(int plaintextBits, BigInteger numerator, BigInteger denominator, int factors) {
  public Bounds {
    if (numerator.signum() < 0 || denominator.signum() <= 0) {
      throw new PlaintextRangeException(
          "A numerator's bound cannot be negative, nor a denominator's below 1");
    }
    // Zero travels as the magnitude 1.
    numerator = numerator.max(BigInteger.ONE);
    if (numerator.max(denominator).bitLength() > plaintextBits) {
      throw tooLarge(plaintextBits);
    }
    if (factors > Tally.MAX_FACTORS) {
      throw new PlaintextRangeException(
          "A product can count the signs and zeros of %d factors at most; decrypt it and encrypt it anew"
              .formatted(Tally.MAX_FACTORS));
    }
  }

  Bounds multiply(Bounds other) {
    return new Bounds(
        plaintextBits,
        numerator.multiply(other.numerator),
        denominator.multiply(other.denominator),
        factors + other.factors);
  }

  Bounds multiply(BigInteger constant) {
    BigInteger magnitude = constant.abs().max(BigInteger.ONE);
    return multiply(
        new Bounds(plaintextBits, magnitude, BigInteger.ONE, constant.signum() > 0 ? 0 : 1));
  }

  Bounds invert() {
    return new Bounds(plaintextBits, denominator, numerator, factors);
  }

  Bounds power(long exponent, int newFactors) {
    return new Bounds(
        plaintextBits, power(numerator, exponent), power(denominator, exponent), newFactors);
  }

  /** Refuses a hopeless power before computing it, which could take gigabytes. */
  private BigInteger power(BigInteger bound, long exponent) {
    if ((bound.bitLength() - 1) * exponent > plaintextBits) {
      throw tooLarge(plaintextBits);
    }
    return bound.equals(BigInteger.ONE) ? bound : bound.pow(Math.toIntExact(exponent));
  }

  private static PlaintextRangeException tooLarge(int plaintextBits) {
    return new PlaintextRangeException(
        "A numerator or denominator could need more than the %d bits that the group holds; use fewer factors, tighter bounds or a larger group"
            .formatted(plaintextBits));
  }
}
