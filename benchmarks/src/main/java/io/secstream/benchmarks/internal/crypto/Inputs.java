package io.secstream.benchmarks.internal.crypto;

import io.secstream.crypto.IntegerRange;
import io.secstream.crypto.key.SecretBytes;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;

/** The same keys and plaintexts in every run. */
final class Inputs {
  static final int KEY_BITS = 2048;
  static final SecretBytes SEED = SecretBytes.copyOf(new byte[32]);
  static final IntegerRange INTS = IntegerRange.of(Integer.MIN_VALUE, Integer.MAX_VALUE);

  /** How many values of a batch are checked where checking all would take seconds. */
  static final int FEW = 9;

  private Inputs() {}

  static List<BigInteger> ints(int count) {
    return new Random(1).ints(count).mapToObj(BigInteger::valueOf).toList();
  }

  static <T> List<T> few(List<T> all) {
    return all.subList(0, Math.min(FEW, all.size()));
  }

  static BigInteger sum(List<BigInteger> numbers) {
    return numbers.stream().reduce(BigInteger.ZERO, BigInteger::add);
  }
}
