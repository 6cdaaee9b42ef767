package io.secstream.crypto.internal.multiplicative;

import java.math.BigInteger;

/**
 * One homomorphic ciphertext inside a fraction: of a magnitude, where combining multiplies, or of a
 * {@link Tally}, where it adds. Immutable.
 *
 * @param <P> the implementing class
 */
public interface Part<P extends Part<P>> {
  P combine(P other);

  /** Combines so many copies. None gives the neutral element, which hides nothing. */
  P repeat(long times);

  /** Takes in a public factor of the fraction. */
  P withFactor(BigInteger factor);

  byte[] toBytes();
}
