package io.secstream.crypto.internal.modular;

import io.secstream.crypto.Backend;
import java.math.BigInteger;
import java.util.List;

/**
 * Batches of products and powers modulo one odd number. Thread-safe.
 *
 * <p>Every operand and result is in [0, modulus). Exponents are unsigned, big-endian and secret: on
 * a back end that is {@link Backend#constantTime}, only their length shows in the time taken. An
 * operand out of range or a list of the wrong size throws {@link IllegalArgumentException}.
 */
public interface ModularArithmetic {
  /**
   * The arithmetic of an odd modulus above 1, of at most 3072 bits.
   *
   * @throws io.secstream.crypto.BackendUnavailableException if the back end cannot run here
   */
  static ModularArithmetic of(BigInteger oddModulus, Backend backend) {
    if (oddModulus.compareTo(BigInteger.ONE) <= 0 || !oddModulus.testBit(0)) {
      throw new IllegalArgumentException("A modulus must be odd and above 1");
    }
    if (oddModulus.bitLength() > 3072) {
      throw new IllegalArgumentException("A modulus has at most 3072 bits");
    }
    return backend == Backend.BIG_INTEGER
        ? new BigIntegerArithmetic(oddModulus)
        : new KernelArithmetic(oddModulus, backend);
  }

  /** left[i]·right[i] for each i. */
  List<BigInteger> products(List<BigInteger> left, List<BigInteger> right);

  /** Each base raised to the same exponent. */
  List<BigInteger> powers(List<BigInteger> bases, byte[] exponent);

  /** Prepares a public base for many exponents of exactly this length, which is at least 1. */
  FixedBase fixedBase(BigInteger base, int exponentBytes);

  /** A base with its table. Thread-safe. */
  interface FixedBase {
    /** The base raised to each exponent. */
    List<BigInteger> powers(List<byte[]> exponents);
  }
}
