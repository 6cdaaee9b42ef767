package io.secstream.crypto.internal.key.paillier;

import java.math.BigInteger;
import java.util.BitSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Finds primes in steps of four. The sieve changes only the speed, never the answer. */
final class PrimeSearch {
  private static final int STEP = 4;
  private static final int SIEVED_STEPS = 2048;
  private static final int CERTAINTY_BITS = 128;
  private static final int[] SMALL_PRIMES =
      IntStream.iterate(3, n -> n < 1 << 14, n -> n + 2).filter(PrimeSearch::isPrime).toArray();

  private PrimeSearch() {}

  /** The first suitable prime among start, start + 4, start + 8 and so on, for a large start. */
  static BigInteger first(BigInteger start, Predicate<BigInteger> suitable) {
    for (BigInteger from = start; ; from = advance(from, SIEVED_STEPS)) {
      BitSet composite = sieve(from);
      for (int i = composite.nextClearBit(0); i < SIEVED_STEPS; i = composite.nextClearBit(i + 1)) {
        BigInteger candidate = advance(from, i);
        if (suitable.test(candidate) && candidate.isProbablePrime(CERTAINTY_BITS)) {
          return candidate;
        }
      }
    }
  }

  private static BigInteger advance(BigInteger from, int steps) {
    return from.add(BigInteger.valueOf((long) STEP * steps));
  }

  private static BitSet sieve(BigInteger from) {
    BitSet composite = new BitSet(SIEVED_STEPS);
    for (int prime : SMALL_PRIMES) {
      int distance = prime - from.mod(BigInteger.valueOf(prime)).intValue();
      while (distance % STEP != 0) {
        distance += prime;
      }
      for (int i = distance / STEP % prime; i < SIEVED_STEPS; i += prime) {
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
