package io.secstream.crypto.evaluate;

import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.PlaintextRangeException;
import io.secstream.crypto.internal.curve.P256;
import io.secstream.crypto.internal.curve.PointVector;
import io.secstream.crypto.internal.curve.Residues;
import java.math.BigInteger;
import java.util.List;
import java.util.Objects;

/**
 * How large EC-ElGamal plaintexts and their sums may be, and so into how many residues they are
 * split. Whoever encrypts, adds and decrypts must use equal parameters.
 *
 * <p>With 32 bits and 1,000 terms a sum is below 2<sup>42</sup>. Its sign makes that 43 bits, which
 * takes three 16-bit moduli, and a ciphertext has 3·66 bytes.
 */
public final class EcElGamalParameters {
  /** The most terms that any sum can have, since decryption must search for their residues. */
  public static final long MAX_TERMS = 1L << 20;

  public static final int MAX_VALUE_BITS = 4096;

  private final int valueBits;
  private final long maxTerms;
  private final BigInteger maxValue;
  private final Residues residues;

  private EcElGamalParameters(int valueBits, long maxTerms) {
    this.valueBits = valueBits;
    this.maxTerms = maxTerms;
    this.maxValue = BigInteger.ONE.shiftLeft(valueBits).subtract(BigInteger.ONE);
    this.residues = new Residues(maxValue.multiply(BigInteger.valueOf(maxTerms)));
  }

  /**
   * Parameters for sums of up to so many numbers, each of a magnitude below 2<sup>valueBits</sup>.
   * A subtracted number counts as a term too.
   *
   * @throws PlaintextRangeException if either is below 1 or above its maximum
   */
  public static EcElGamalParameters of(int valueBits, long maxTerms) {
    if (valueBits < 1 || valueBits > MAX_VALUE_BITS || maxTerms < 1 || maxTerms > MAX_TERMS) {
      throw new PlaintextRangeException(
          "EC-ElGamal sums 1 to %d terms of 1 to %d bits, not %d terms of %d bits"
              .formatted(MAX_TERMS, MAX_VALUE_BITS, maxTerms, valueBits));
    }
    return new EcElGamalParameters(valueBits, maxTerms);
  }

  public int valueBits() {
    return valueBits;
  }

  public long maxTerms() {
    return maxTerms;
  }

  /** The most that a fresh plaintext's magnitude can be: 2<sup>valueBits</sup> − 1. */
  public BigInteger maxValue() {
    return maxValue;
  }

  /** The most that any result's magnitude can be: {@link #maxValue} times {@link #maxTerms}. */
  public BigInteger maxSum() {
    return maxValue.multiply(BigInteger.valueOf(maxTerms));
  }

  /** The primes below 2¹⁶, descending, until their product exceeds twice {@link #maxSum}. */
  public List<Integer> moduli() {
    return residues.moduli();
  }

  /** The width of every ciphertext: 66 bytes for each modulus. */
  public int ciphertextBytes() {
    return moduli().size() * PointVector.RESIDUE_BYTES;
  }

  /**
   * Checks that the range lies in the buffer, has the right length and holds points of the curve.
   * This cannot tell which key made a ciphertext, and costs almost as much as adding it.
   *
   * @throws io.secstream.crypto.InvalidCiphertextException if it does not
   */
  public void check(byte[] buffer, int offset, int length) {
    decode(buffer, offset, length);
  }

  /**
   * Like {@link #check}, for what comes straight from an encryptor. That never has the point at
   * infinity, so bytes that were wiped to zeros cannot pass for the number zero.
   */
  public void checkFresh(byte[] buffer, int offset, int length) {
    check(buffer, offset, length);
    for (int at = offset; at < offset + length; at += P256.POINT_BYTES) {
      if (buffer[at] == 0) {
        throw new InvalidCiphertextException(
            "A fresh EC-ElGamal ciphertext has no point at infinity");
      }
    }
  }

  PointVector decode(byte[] buffer, int offset, int length) {
    return PointVector.decode(buffer, offset, length, moduli().size());
  }

  Residues residues() {
    return residues;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof EcElGamalParameters parameters
        && valueBits == parameters.valueBits
        && maxTerms == parameters.maxTerms;
  }

  @Override
  public int hashCode() {
    return Objects.hash(valueBits, maxTerms);
  }

  @Override
  public String toString() {
    return "%d terms of %d bits".formatted(maxTerms, valueBits);
  }
}
