package io.secstream.crypto.internal.curve;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Signed numbers as their centred residues modulo the largest primes below 2¹⁶. Immutable. */
public final class Residues {
  private static final int LARGEST_PRIME = 65_521;

  /** The most that a fresh residue's magnitude can be. */
  public static final int MAX_FRESH = LARGEST_PRIME / 2;

  /** The most that a residue's magnitude can grow to and still be found by decryption. */
  public static final long MAX_GROWN = 1L << 35;

  private final List<Integer> moduli;
  private final BigInteger product;

  /** For each modulus, the number that is 1 modulo it and 0 modulo the others. */
  private final List<BigInteger> basis;

  /** Takes primes, descending, until their product exceeds twice the magnitude. */
  public Residues(BigInteger maxMagnitude) {
    List<Integer> primes = new ArrayList<>();
    BigInteger range = BigInteger.ONE;
    for (int odd = LARGEST_PRIME; range.compareTo(maxMagnitude.shiftLeft(1)) <= 0; odd -= 2) {
      if (isOddPrime(odd)) {
        primes.add(odd);
        range = range.multiply(BigInteger.valueOf(odd));
      }
    }
    this.moduli = List.copyOf(primes);
    this.product = range;
    this.basis = moduli.stream().map(BigInteger::valueOf).map(this::basisElement).toList();
  }

  public List<Integer> moduli() {
    return moduli;
  }

  /** The residues nearest to zero. None has a greater magnitude than the number itself. */
  public int[] split(BigInteger number) {
    return moduli.stream()
        .mapToInt(modulus -> centred(number, BigInteger.valueOf(modulus)).intValueExact())
        .toArray();
  }

  /** The number nearest to zero that has these residues, which need not be reduced. */
  public BigInteger combine(long[] residues) {
    BigInteger sum = BigInteger.ZERO;
    for (int i = 0; i < residues.length; i++) {
      sum = sum.add(basis.get(i).multiply(BigInteger.valueOf(residues[i])));
    }
    return centred(sum, product);
  }

  private BigInteger basisElement(BigInteger modulus) {
    BigInteger others = product.divide(modulus);
    return others.multiply(others.modInverse(modulus));
  }

  private static BigInteger centred(BigInteger number, BigInteger oddModulus) {
    BigInteger half = oddModulus.shiftRight(1);
    return number.add(half).mod(oddModulus).subtract(half);
  }

  private static boolean isOddPrime(int odd) {
    return IntStream.iterate(3, divisor -> divisor * divisor <= odd, divisor -> divisor + 2)
        .noneMatch(divisor -> odd % divisor == 0);
  }
}
