package io.secstream.crypto.internal.share;

import io.secstream.crypto.internal.format.ElGamalKeyFormat;
import io.secstream.crypto.internal.format.KeyFingerprint;
import io.secstream.crypto.internal.pairing.G1;
import io.secstream.crypto.internal.pairing.G2;
import io.secstream.crypto.internal.pairing.Gt;
import io.secstream.crypto.internal.pairing.Powers;
import io.secstream.crypto.internal.pairing.Scalar;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The public half of a key a of additive AFGH on BLS12-381: a·g₁, to encrypt under it, and a·g₂, to
 * share with its holder.
 *
 * <p>With Z = e(g₁, g₂), each residue m of a number becomes (Z^(m + r), r·a·g₁) for a fresh random
 * r. A ciphertext reveals nothing of the number. It is not authenticated: anybody can make one, or
 * shift the value in one.
 */
public final class AfghPublicKey {
  static final int POINTS_BYTES = G1.BYTES + G2.BYTES;

  private final G1 first;
  private final G2 second;
  private final byte[] points;

  private AfghPublicKey(G1 first, G2 second) {
    this.first = first;
    this.second = second;
    points = ByteBuffer.allocate(POINTS_BYTES).put(first.encode()).put(second.encode()).array();
  }

  public static AfghPublicKey of(Scalar secret) {
    return new AfghPublicKey(G1.GENERATOR.times(secret), G2.GENERATOR.times(secret));
  }

  /** Reads what {@link #toBytes} wrote, or throws {@link InvalidKeyMaterialException}. */
  public static AfghPublicKey parse(byte[] bytes) {
    return read(ElGamalKeyFormat.AFGH_PUBLIC.body(bytes), 0, ElGamalKeyFormat.AFGH_PUBLIC);
  }

  static AfghPublicKey read(byte[] body, int offset, ElGamalKeyFormat format) {
    G1 first =
        G1.decode(body, offset)
            .filter(point -> !point.isIdentity())
            .orElseThrow(
                () ->
                    format.refusal(
                        "a public key's first point is outside its group G1, or is the identity"));
    G2 second =
        G2.decode(body, offset + G1.BYTES)
            .orElseThrow(
                () ->
                    format.refusal(
                        "a public key's second point is outside its group G2, or is the identity"));
    if (!Gt.pairing(first, G2.GENERATOR).equals(Gt.pairing(G1.GENERATOR, second))) {
      throw format.refusal("a public key's two points are not of one secret");
    }
    return new AfghPublicKey(first, second);
  }

  public byte[] toBytes() {
    return ElGamalKeyFormat.AFGH_PUBLIC.encode(points);
  }

  /** A fresh encryption of one residue. */
  public AfghCiphertext.Part encrypt(int residue) {
    return encrypt(Scalar.of(residue));
  }

  AfghCiphertext.Part encrypt(Scalar exponent) {
    Scalar mask = Scalar.random();
    return new AfghCiphertext.Part(Powers.ofGenerator(mask.plus(exponent)), first.times(mask));
  }

  G1 first() {
    return first;
  }

  G2 second() {
    return second;
  }

  byte[] points() {
    return points.clone();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof AfghPublicKey key && Arrays.equals(points, key.points);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(points);
  }

  @Override
  public String toString() {
    return "afgh:" + KeyFingerprint.of(toBytes());
  }
}
