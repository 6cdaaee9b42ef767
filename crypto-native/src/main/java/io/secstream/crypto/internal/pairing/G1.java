package io.secstream.crypto.internal.pairing;

import java.util.Arrays;
import java.util.Optional;

/** A point of BLS12-381's first group. Immutable. */
public final class G1 {
  public static final int BYTES = 48;

  private static final int LIMBS = 18;
  private static final int AFFINE_LIMBS = 12;

  public static final G1 GENERATOR = new G1(Blst.blst_p1_generator().getLongArray(0, LIMBS));

  private final long[] limbs;

  private G1(long[] limbs) {
    this.limbs = limbs;
  }

  /** The compressed point at the offset, unless it is off the curve or outside the group. */
  public static Optional<G1> decode(byte[] buffer, int offset) {
    long[] affine = new long[AFFINE_LIMBS];
    if (Blst.blst_p1_uncompress(affine, Arrays.copyOfRange(buffer, offset, offset + BYTES)) != 0) {
      return Optional.empty();
    }
    long[] point = new long[LIMBS];
    Blst.blst_p1_from_affine(point, affine);
    return Blst.blst_p1_in_g1(point) != 0 ? Optional.of(new G1(point)) : Optional.empty();
  }

  public byte[] encode() {
    byte[] encoded = new byte[BYTES];
    Blst.blst_p1_compress(encoded, limbs);
    return encoded;
  }

  public G1 plus(G1 other) {
    long[] sum = new long[LIMBS];
    Blst.blst_p1_add_or_double(sum, limbs, other.limbs);
    return new G1(sum);
  }

  public G1 negated() {
    long[] negated = limbs.clone();
    Blst.blst_p1_cneg(negated, 1);
    return new G1(negated);
  }

  /** In constant time. */
  public G1 times(Scalar factor) {
    long[] product = new long[LIMBS];
    Blst.blst_p1_mult(product, limbs, factor.bytes, Scalar.BITS);
    return new G1(product);
  }

  public boolean isIdentity() {
    return Blst.blst_p1_is_inf(limbs) != 0;
  }

  long[] affine() {
    long[] affine = new long[AFFINE_LIMBS];
    Blst.blst_p1_to_affine(affine, limbs);
    return affine;
  }
}
