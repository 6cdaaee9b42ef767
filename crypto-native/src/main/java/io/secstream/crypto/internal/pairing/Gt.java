package io.secstream.crypto.internal.pairing;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An element of the pairing's target group. Immutable.
 *
 * <p>It is a + b·w with a and b in F(p⁶), and has norm one. So t = (1 + a)/b determines it as (t +
 * w)/(t − w), and only t is stored, in half the bytes. No element has t = 0, which stands for one.
 */
public final class Gt {
  private static final int COEFFICIENTS = 6;
  private static final int COEFFICIENT_BYTES = 48;
  private static final int COEFFICIENT_LIMBS = 6;
  private static final int HALF = COEFFICIENTS * COEFFICIENT_LIMBS;

  static final int LIMBS = 2 * HALF;

  public static final int BYTES = COEFFICIENTS * COEFFICIENT_BYTES;
  public static final Gt ONE = new Gt(Blst.blst_fp12_one().getLongArray(0, LIMBS));

  /** The pairing of the two generators. */
  public static final Gt GENERATOR = pairing(G1.GENERATOR, G2.GENERATOR);

  final long[] limbs;

  Gt(long[] limbs) {
    this.limbs = limbs;
  }

  public static Gt pairing(G1 left, G2 right) {
    if (left.isIdentity()) {
      return ONE;
    }
    long[] loop = new long[LIMBS];
    long[] result = new long[LIMBS];
    Blst.blst_miller_loop(loop, right.affine, left.affine());
    Blst.blst_final_exp(result, loop);
    return new Gt(result);
  }

  /** The element at the offset, unless it is outside the group or not in its one form. */
  public static Optional<Gt> decode(byte[] buffer, int offset) {
    byte[] encoded = Arrays.copyOfRange(buffer, offset, offset + BYTES);
    if (Arrays.equals(encoded, new byte[BYTES])) {
      return Optional.of(ONE);
    }
    long[] limbs = new long[LIMBS];
    long[] coefficient = new long[COEFFICIENT_LIMBS];
    for (int i = 0; i < COEFFICIENTS; i++) {
      Blst.blst_fp_from_bendian(
          coefficient,
          Arrays.copyOfRange(encoded, i * COEFFICIENT_BYTES, (i + 1) * COEFFICIENT_BYTES));
      System.arraycopy(coefficient, 0, limbs, i * COEFFICIENT_LIMBS, COEFFICIENT_LIMBS);
    }
    System.arraycopy(ONE.limbs, 0, limbs, HALF, COEFFICIENT_LIMBS);
    long[] element = quotient(limbs, conjugate(limbs));
    return (Arrays.equals(firstHalfOf(limbs), encoded) && Blst.blst_fp12_in_group(element) != 0)
        ? Optional.of(new Gt(element))
        : Optional.empty();
  }

  public byte[] encode() {
    if (equals(ONE)) {
      return new byte[BYTES];
    }
    long[] onePlusA = Arrays.copyOf(Arrays.copyOf(limbs, HALF), LIMBS);
    Blst.blst_fp_add(onePlusA, limbs, ONE.limbs);
    return firstHalfOf(quotient(onePlusA, Arrays.copyOfRange(limbs, HALF, HALF + LIMBS)));
  }

  public Gt times(Gt other) {
    return new Gt(product(limbs, other.limbs));
  }

  public Gt inverse() {
    return new Gt(conjugate(limbs));
  }

  /** Some bits that an element shares with its inverse, and hardly with any other. */
  public long tag() {
    return limbs[0];
  }

  Gt squared() {
    long[] square = new long[LIMBS];
    Blst.blst_fp12_cyclotomic_sqr(square, limbs);
    return new Gt(square);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Gt element && Arrays.equals(limbs, element.limbs);
  }

  @Override
  public int hashCode() {
    return Long.hashCode(tag());
  }

  private static long[] product(long[] left, long[] right) {
    long[] product = new long[LIMBS];
    Blst.blst_fp12_mul(product, left, right);
    return product;
  }

  private static long[] quotient(long[] numerator, long[] denominator) {
    long[] inverse = new long[LIMBS];
    Blst.blst_fp12_inverse(inverse, denominator);
    return product(numerator, inverse);
  }

  private static long[] conjugate(long[] element) {
    long[] conjugate = element.clone();
    Blst.blst_fp12_conjugate(conjugate);
    return conjugate;
  }

  private static byte[] firstHalfOf(long[] element) {
    ByteBuffer encoded = ByteBuffer.allocate(BYTES);
    byte[] coefficient = new byte[COEFFICIENT_BYTES];
    for (int at = 0; at < HALF; at += COEFFICIENT_LIMBS) {
      Blst.blst_bendian_from_fp(
          coefficient, Arrays.copyOfRange(element, at, at + COEFFICIENT_LIMBS));
      encoded.put(coefficient);
    }
    return encoded.array();
  }
}
