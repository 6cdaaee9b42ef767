package io.secstream.crypto.internal.modular;

import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;

/** Modular arithmetic in plain Java. It is not constant-time. */
final class BigIntegerArithmetic implements ModularArithmetic {
  private static final int WINDOW_BITS = 4;
  private static final int WINDOW_VALUES = 1 << WINDOW_BITS;

  private final BigInteger modulus;

  /**
   * ⌊4^bits / modulus⌋ for Barrett's reduction, since BigInteger multiplies faster than it divides.
   */
  private final BigInteger reciprocal;

  BigIntegerArithmetic(BigInteger modulus) {
    this.modulus = modulus;
    this.reciprocal = BigInteger.ONE.shiftLeft(2 * modulus.bitLength()).divide(modulus);
  }

  @Override
  public List<BigInteger> products(List<BigInteger> left, List<BigInteger> right) {
    if (left.size() != right.size()) {
      throw new IllegalArgumentException(
          "Cannot pair %d factors with %d".formatted(left.size(), right.size()));
    }
    return IntStream.range(0, left.size())
        .mapToObj(i -> multiply(checked(left.get(i)), checked(right.get(i))))
        .toList();
  }

  @Override
  public List<BigInteger> powers(List<BigInteger> bases, byte[] exponent) {
    BigInteger power = new BigInteger(1, exponent);
    return bases.stream().map(base -> checked(base).modPow(power, modulus)).toList();
  }

  @Override
  public FixedBase fixedBase(BigInteger base, int exponentBytes) {
    if (exponentBytes < 1) {
      throw new IllegalArgumentException("An exponent has at least one byte");
    }
    BigInteger[][] table = new BigInteger[exponentBytes * Byte.SIZE / WINDOW_BITS][WINDOW_VALUES];
    BigInteger step = checked(base);
    for (BigInteger[] row : table) {
      row[0] = BigInteger.ONE;
      for (int digit = 1; digit < WINDOW_VALUES; digit++) {
        row[digit] = multiply(row[digit - 1], step);
      }
      step = multiply(row[WINDOW_VALUES - 1], step);
    }
    return exponents -> exponents.stream().map(exponent -> power(table, exponent)).toList();
  }

  /** Row i of the table holds base^(digit·16^i). */
  private BigInteger power(BigInteger[][] table, byte[] exponent) {
    if (2 * exponent.length != table.length) {
      throw new IllegalArgumentException(
          "An exponent has %d bytes, not %d".formatted(exponent.length, table.length / 2));
    }
    BigInteger power = BigInteger.ONE;
    for (int i = 0; i < exponent.length; i++) {
      int digits = Byte.toUnsignedInt(exponent[exponent.length - 1 - i]);
      power = multiply(power, table[2 * i][digits % WINDOW_VALUES]);
      power = multiply(power, table[2 * i + 1][digits / WINDOW_VALUES]);
    }
    return power;
  }

  private BigInteger multiply(BigInteger left, BigInteger right) {
    int bits = modulus.bitLength();
    BigInteger product = left.multiply(right);
    BigInteger quotient = product.shiftRight(bits - 1).multiply(reciprocal).shiftRight(bits + 1);
    BigInteger rest = product.subtract(quotient.multiply(modulus));
    while (rest.compareTo(modulus) >= 0) {
      rest = rest.subtract(modulus);
    }
    return rest;
  }

  private BigInteger checked(BigInteger operand) {
    if (operand.signum() < 0 || operand.compareTo(modulus) >= 0) {
      throw new IllegalArgumentException("An operand is negative or not below the modulus");
    }
    return operand;
  }
}
