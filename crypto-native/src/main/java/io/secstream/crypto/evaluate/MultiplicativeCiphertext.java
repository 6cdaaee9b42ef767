package io.secstream.crypto.evaluate;

import java.math.BigInteger;

/**
 * An encrypted fraction that can be multiplied without a secret key. Immutable and thread-safe.
 * Zero and negative numbers work, and look like any others.
 *
 * <p>Numerator and denominator each have a public bound on their magnitude, which the operations
 * carry forward: with whole numbers of bounds 10 and 5, a product has the bounds 50 and 1, and a
 * quotient 10 and 5. Nothing cancels before decryption. An operation whose bounds the scheme cannot
 * hold throws {@link io.secstream.crypto.PlaintextRangeException}, so nothing wraps around
 * unnoticed, and decryption refuses a value beyond them. Operands under different keys throw {@link
 * io.secstream.crypto.KeyMismatchException}.
 *
 * <p>Whatever is computed from a division by zero throws {@link
 * io.secstream.crypto.DivisionByZeroException} when it is decrypted, even 1/(1/0).
 *
 * <p>Results are not re-randomised: whoever saw the operands can tell how a result was made.
 *
 * @param <C> the scheme's own ciphertext class
 */
public interface MultiplicativeCiphertext<C extends MultiplicativeCiphertext<C>> {
  C multiply(C other);

  /** The exact quotient. Only decryption finds out if the divisor was zero. */
  C divide(C other);

  /** One divided by this. */
  C invert();

  /** Raises to a public power, which may be negative. Zero to the power of zero is one. */
  C power(int exponent);

  /** Multiplies by a public number, which may be zero or negative. */
  C multiply(BigInteger constant);

  /** The most that the numerator's magnitude can be. It is at least 1. */
  BigInteger numeratorBound();

  /** The most that the denominator can be: 1 until something is divided. */
  BigInteger denominatorBound();

  /** The wire form. It holds neither the key nor the bounds, which its reader must know. */
  byte[] toBytes();
}
