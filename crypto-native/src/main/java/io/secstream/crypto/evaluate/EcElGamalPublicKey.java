package io.secstream.crypto.evaluate;

import io.secstream.crypto.internal.curve.P256;
import io.secstream.crypto.internal.format.ElGamalKeyFormat;
import io.secstream.crypto.internal.format.KeyFingerprint;
import java.util.Arrays;
import java.util.Optional;
import org.bouncycastle.math.ec.ECPoint;

/**
 * The public half of an EC-ElGamal key on P-256, enough to encrypt and to add.
 *
 * <p>A number is split into small residues, and each residue m becomes (r·G, r·Q + m·G) for a fresh
 * random r. A ciphertext reveals nothing of the number. It is not authenticated: whoever has this
 * key can make a ciphertext, and anybody can shift the value in one.
 */
public final class EcElGamalPublicKey {
  private final byte[] encoded;

  private EcElGamalPublicKey(byte[] encoded) {
    this.encoded = encoded;
  }

  /**
   * Reads what {@link #toBytes} wrote.
   *
   * @throws io.secstream.crypto.InvalidKeyMaterialException if the bytes are no public key
   */
  public static EcElGamalPublicKey parse(byte[] bytes) {
    byte[] encoded = bytes.clone();
    Optional<ECPoint> point = P256.decode(ElGamalKeyFormat.CURVE_PUBLIC.body(encoded), 0);
    if (point.isEmpty() || point.get().isInfinity()) {
      throw ElGamalKeyFormat.CURVE_PUBLIC.refusal("its point is at infinity or not on the curve");
    }
    return new EcElGamalPublicKey(encoded);
  }

  /** The stored form, which {@link #parse} reads. */
  public byte[] toBytes() {
    return encoded.clone();
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof EcElGamalPublicKey key && Arrays.equals(encoded, key.encoded);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(encoded);
  }

  /** The first bytes of the SHA-256 hash of {@link #toBytes}. */
  @Override
  public String toString() {
    return "ec-elgamal:" + KeyFingerprint.of(encoded);
  }
}
