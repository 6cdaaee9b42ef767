package io.secstream.crypto.evaluate;

import java.math.BigInteger;

/**
 * An encrypted whole number that can be added without a secret key. Immutable and thread-safe.
 *
 * <p>Each has a public {@link #bound} on its magnitude, which the operations carry forward: with
 * bounds 10 and 5, a sum or a difference has the bound 15. An operation whose bound the scheme
 * cannot hold throws {@link io.secstream.crypto.PlaintextRangeException}, so nothing wraps around
 * unnoticed, and decryption refuses a value beyond the bound. Operands under different keys throw
 * {@link io.secstream.crypto.KeyMismatchException}.
 *
 * <p>Results are not re-randomised: whoever saw the operands can tell how a result was made.
 *
 * @param <C> the scheme's own ciphertext class
 */
public interface AdditiveCiphertext<C extends AdditiveCiphertext<C>> {
  C add(C other);

  C subtract(C other);

  C negate();

  /** Adds a public number. */
  C add(BigInteger constant);

  /** Multiplies by a public number, which may be zero or negative. */
  C multiply(BigInteger constant);

  /** The most that the plaintext's magnitude can be. */
  BigInteger bound();

  /** The wire form. It holds neither the key nor the bound, which its reader must know. */
  byte[] toBytes();
}
