package io.secstream.crypto.internal.pairing;

import java.util.Arrays;
import java.util.Optional;

/** A point of BLS12-381's second group, other than its identity. Immutable. */
public final class G2 {
  public static final int BYTES = 96;

  private static final int LIMBS = 36;
  private static final int AFFINE_LIMBS = 24;

  public static final G2 GENERATOR = new G2(Blst.blst_p2_generator().getLongArray(0, LIMBS));

  private final long[] limbs;

  /** Kept, since a token is paired with many ciphertexts. */
  final long[] affine = new long[AFFINE_LIMBS];

  private G2(long[] limbs) {
    this.limbs = limbs;
    Blst.blst_p2_to_affine(affine, limbs);
  }

  /** The compressed point at the offset, if it is one of these. */
  public static Optional<G2> decode(byte[] buffer, int offset) {
    long[] point = new long[LIMBS];
    long[] onCurve = new long[AFFINE_LIMBS];
    boolean read =
        Blst.blst_p2_uncompress(onCurve, Arrays.copyOfRange(buffer, offset, offset + BYTES)) == 0;
    Blst.blst_p2_from_affine(point, onCurve);
    return (read && Blst.blst_p2_is_inf(point) == 0 && Blst.blst_p2_in_g2(point) != 0)
        ? Optional.of(new G2(point))
        : Optional.empty();
  }

  public byte[] encode() {
    byte[] encoded = new byte[BYTES];
    Blst.blst_p2_compress(encoded, limbs);
    return encoded;
  }

  /** In constant time. The factor is not zero. */
  public G2 times(Scalar factor) {
    long[] product = new long[LIMBS];
    Blst.blst_p2_mult(product, limbs, factor.bytes, Scalar.BITS);
    return new G2(product);
  }
}
