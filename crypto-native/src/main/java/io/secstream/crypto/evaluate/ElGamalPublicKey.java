package io.secstream.crypto.evaluate;

import io.secstream.crypto.internal.curve.P256;
import io.secstream.crypto.internal.format.ElGamalKeyFormat;
import io.secstream.crypto.internal.format.KeyFingerprint;
import io.secstream.crypto.internal.multiplicative.SafePrimeGroup;
import java.math.BigInteger;
import java.util.Arrays;

/**
 * The public half of an ElGamal key, enough to encrypt and to multiply.
 *
 * <p>A number m becomes (g<sup>r</sup>, m²·h<sup>r</sup>) modulo a safe prime, for a fresh random
 * r, and whether it is zero or negative goes under EC-ElGamal. A ciphertext reveals nothing of m.
 * It is not authenticated: whoever has this key can make one, and anybody can scale the value in
 * one.
 */
public final class ElGamalPublicKey {
  private final byte[] encoded;
  private final SafePrimeGroup group;
  private final BigInteger element;
  private final EcElGamalPublicKey tallyKey;

  private ElGamalPublicKey(byte[] encoded) {
    this.encoded = encoded;
    this.group = SafePrimeGroup.ofBits(ElGamalKeyFormat.PUBLIC.groupBits(encoded));
    byte[] body = ElGamalKeyFormat.PUBLIC.body(encoded);
    this.element = new BigInteger(1, body, 0, group.elementBytes());
    BigInteger prime = group.prime();
    if (element.equals(BigInteger.ONE)
        || element.compareTo(prime) >= 0
        || !element.modPow(prime.shiftRight(1), prime).equals(BigInteger.ONE)) {
      throw ElGamalKeyFormat.PUBLIC.refusal("its number does not generate the group");
    }
    byte[] point = Arrays.copyOfRange(body, group.elementBytes(), body.length);
    this.tallyKey =
        EcElGamalPublicKey.parse(ElGamalKeyFormat.CURVE_PUBLIC.encode(P256.BITS, point));
  }

  /**
   * Reads what {@link #toBytes} wrote.
   *
   * @throws io.secstream.crypto.InvalidKeyMaterialException if the bytes are no public key
   */
  public static ElGamalPublicKey parse(byte[] bytes) {
    return new ElGamalPublicKey(bytes.clone());
  }

  /** The stored form, which {@link #parse} reads. */
  public byte[] toBytes() {
    return encoded.clone();
  }

  public int groupBits() {
    return group.bits();
  }

  /** Numerators and denominators stay below 2 to this: 1918 in the group of 2048 bits. */
  public int plaintextBits() {
    return group.plaintextBits();
  }

  /** h, whose random powers hide magnitudes. */
  public BigInteger element() {
    return element;
  }

  /** The key under which negative factors and zeros are counted. */
  public EcElGamalPublicKey tallyKey() {
    return tallyKey;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof ElGamalPublicKey key && Arrays.equals(encoded, key.encoded);
  }

  @Override
  public int hashCode() {
    return element.intValue();
  }

  /** The size and the first bytes of the SHA-256 hash of {@link #toBytes}. */
  @Override
  public String toString() {
    return "elgamal-%s:%s".formatted(groupBits(), KeyFingerprint.of(encoded));
  }
}
