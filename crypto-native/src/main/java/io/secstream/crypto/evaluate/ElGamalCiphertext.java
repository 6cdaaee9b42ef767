package io.secstream.crypto.evaluate;

import io.secstream.crypto.KeyMismatchException;
import io.secstream.crypto.internal.multiplicative.CurveTally;
import io.secstream.crypto.internal.multiplicative.ElGamalPair;
import io.secstream.crypto.internal.multiplicative.EncryptedFraction;
import io.secstream.crypto.internal.multiplicative.SafePrimeGroup;
import java.math.BigInteger;

/** A fraction under ElGamal. {@link ElGamalPublicKey} says what it hides. */
public final class ElGamalCiphertext implements MultiplicativeCiphertext<ElGamalCiphertext> {
  private final ElGamalPublicKey key;
  private final EncryptedFraction<ElGamalPair, CurveTally> fraction;

  private ElGamalCiphertext(
      ElGamalPublicKey key, EncryptedFraction<ElGamalPair, CurveTally> fraction) {
    this.key = key;
    this.fraction = fraction;
  }

  /** Reads the ciphertext of a whole number whose magnitude is at most the bound. */
  public static ElGamalCiphertext parse(ElGamalPublicKey key, byte[] bytes, BigInteger bound) {
    return parse(key, bytes, bound, BigInteger.ONE);
  }

  /**
   * Reads a ciphertext, given the bounds that it had when it was written.
   *
   * @throws io.secstream.crypto.InvalidCiphertextException if the bytes are no ciphertext of the
   *     key's group
   * @throws io.secstream.crypto.PlaintextRangeException if the group cannot hold the bounds
   */
  public static ElGamalCiphertext parse(
      ElGamalPublicKey key, byte[] bytes, BigInteger numeratorBound, BigInteger denominatorBound) {
    SafePrimeGroup group = SafePrimeGroup.ofBits(key.groupBits());
    return new ElGamalCiphertext(
        key,
        EncryptedFraction.parse(
            bytes,
            group,
            numeratorBound,
            denominatorBound,
            part -> ElGamalPair.parse(group, part),
            (part, bound) -> CurveTally.parse(part)));
  }

  public ElGamalPublicKey publicKey() {
    return key;
  }

  @Override
  public ElGamalCiphertext multiply(ElGamalCiphertext other) {
    if (!key.equals(other.key)) {
      throw new KeyMismatchException(
          "Cannot combine a ciphertext under %s with one under %s".formatted(key, other.key));
    }
    return new ElGamalCiphertext(key, fraction.multiply(other.fraction));
  }

  @Override
  public ElGamalCiphertext multiply(BigInteger constant) {
    return new ElGamalCiphertext(key, fraction.multiply(constant));
  }

  @Override
  public ElGamalCiphertext divide(ElGamalCiphertext other) {
    return multiply(other.invert());
  }

  @Override
  public ElGamalCiphertext invert() {
    return new ElGamalCiphertext(key, fraction.invert());
  }

  @Override
  public ElGamalCiphertext power(int exponent) {
    return new ElGamalCiphertext(key, fraction.power(exponent));
  }

  @Override
  public BigInteger numeratorBound() {
    return fraction.bounds().numerator();
  }

  @Override
  public BigInteger denominatorBound() {
    return fraction.bounds().denominator();
  }

  @Override
  public byte[] toBytes() {
    return fraction.toBytes();
  }

  @Override
  public String toString() {
    return "ciphertext of " + key;
  }
}
