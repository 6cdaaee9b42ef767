package io.secstream.crypto.internal.key.paillier;

import java.math.BigInteger;
import java.util.BitSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Finds primes in an arithmetic progression. The sieve changes only the speed, never the answer.
 */
final class PrimeSearch {
  private static final int SIEVED_STEPS = 2048;
  private static final int CERTAINTY_BITS = 128;
  private static final int[] SMALL_PRIMES =
      IntStream.iterate(3, n -> n < 1 << 14, n -> n + 2).filter(PrimeSearch::isPrime).toArray();

  private PrimeSearch() {}

  /**
   * The first suitable prime among start, start + step, start + 2·step and so on, for a large start
   * and a step without small odd factors.
   */
  static BigInteger first(BigInteger start, BigInteger step, Predicate<BigInteger> suitable) {
    for (BigInteger from = start; ; from = advance(from, step, SIEVED_STEPS)) {
      BitSet composite = sieve(from, step);
      for (int i = composite.nextClearBit(0); i < SIEVED_STEPS; i = composite.nextClearBit(i + 1)) {
        BigInteger candidate = advance(from, step, i);
        if (suitable.test(candidate) && candidate.isProbablePrime(CERTAINTY_BITS)) {
          return candidate;
        }
      }
    }
  }

  private static BigInteger advance(BigInteger from, BigInteger step, int steps) {
    return from.add(step.multiply(BigInteger.valueOf(steps)));
  }

  private static BitSet sieve(BigInteger from, BigInteger step) {
    BitSet composite = new BitSet(SIEVED_STEPS);
    for (int prime : SMALL_PRIMES) {
      BigInteger divisor = BigInteger.valueOf(prime);
      int distance = prime - from.mod(divisor).intValue();
      int first = distance * step.modInverse(divisor).intValue() % prime;
      for (int i = first; i < SIEVED_STEPS; i += prime) {
        composite.set(i);
      }
    }
    return composite;
  }

  private static boolean isPrime(int odd) {
    for (int divisor = 3; divisor * divisor <= odd; divisor += 2) {
      if (odd % divisor == 0) {
        return false;
      }
    }
    return true;
  }
}
