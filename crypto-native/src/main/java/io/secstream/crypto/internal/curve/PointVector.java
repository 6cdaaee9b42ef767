package io.secstream.crypto.internal.curve;

import io.secstream.crypto.InvalidCiphertextException;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.bouncycastle.math.ec.ECPoint;

/** An EC-ElGamal ciphertext in memory: r·G, then r·Q + m·G, for each residue m. Immutable. */
public final class PointVector {
  public static final int RESIDUE_BYTES = 2 * P256.POINT_BYTES;

  private final ECPoint[] points;

  private PointVector(ECPoint[] points) {
    this.points = points;
  }

  public static PointVector zero(int residues) {
    return of(2 * residues, i -> P256.CURVE.getInfinity());
  }

  /**
   * Reads the ciphertext in a range of the buffer.
   *
   * @throws InvalidCiphertextException unless the range holds two points for each residue
   */
  public static PointVector decode(byte[] buffer, int offset, int length, int residues) {
    if (length != residues * RESIDUE_BYTES || offset < 0 || offset > buffer.length - length) {
      throw refusal("it is not " + residues * RESIDUE_BYTES + " bytes long");
    }
    return of(
        2 * residues,
        i ->
            P256.decode(buffer, offset + i * P256.POINT_BYTES)
                .orElseThrow(() -> refusal("its point " + i + " is not on the curve")));
  }

  public byte[] encode() {
    return P256.encode(points);
  }

  /** r·G. */
  public ECPoint hint(int residue) {
    return points[2 * residue];
  }

  /** r·Q + m·G. */
  public ECPoint masked(int residue) {
    return points[2 * residue + 1];
  }

  public PointVector add(PointVector other) {
    return of(points.length, i -> points[i].add(other.points[i]));
  }

  /** Adds a public number to each residue. */
  public PointVector add(int[] terms) {
    return of(
        points.length, i -> i % 2 == 0 ? points[i] : points[i].add(P256.multiple(terms[i / 2])));
  }

  public PointVector negate() {
    return of(points.length, i -> points[i].negate());
  }

  /** Multiplies each residue by a public number. */
  public PointVector multiply(int[] factors) {
    return of(points.length, i -> points[i].multiply(BigInteger.valueOf(factors[i / 2])));
  }

  /** Multiplies each r·G alone, which divides the key that it is under. */
  public PointVector multiplyHints(BigInteger factor) {
    return of(points.length, i -> i % 2 == 0 ? points[i].multiply(factor) : points[i]);
  }

  private static PointVector of(int count, IntFunction<ECPoint> point) {
    ECPoint[] points = new ECPoint[count];
    Arrays.setAll(points, point);
    return new PointVector(points);
  }

  private static InvalidCiphertextException refusal(String reason) {
    return new InvalidCiphertextException("Not an EC-ElGamal ciphertext: " + reason);
  }
}
