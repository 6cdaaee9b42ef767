package io.secstream.crypto.internal.pairing;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Optional;

/** A number modulo the groups' order. Immutable, and its arithmetic is constant-time. */
public final class Scalar {
  public static final int BYTES = 32;

  /** So many random bytes give a scalar that is as good as uniform. */
  public static final int SEED_BYTES = 48;

  static final int BITS = 255;

  private static final SecureRandom RANDOM = new SecureRandom();

  /** Least significant byte first. */
  final byte[] bytes = new byte[BYTES];

  private Scalar() {}

  public static Scalar random() {
    byte[] seed = new byte[SEED_BYTES];
    RANDOM.nextBytes(seed);
    return reduced(seed);
  }

  /** The remainder of a big-endian number. */
  public static Scalar reduced(byte[] number) {
    Scalar scalar = new Scalar();
    Blst.blst_scalar_from_be_bytes(scalar.bytes, number, number.length);
    return scalar;
  }

  public static Scalar of(int signed) {
    // Shifted by 2³¹ and back, so that no branch shows the sign.
    return unsigned(signed ^ Integer.MIN_VALUE).minus(unsigned(Integer.MIN_VALUE));
  }

  /** Empty for zero, and for a number that is not below the order. */
  public static Optional<Scalar> decode(byte[] encoded) {
    Scalar scalar = new Scalar();
    boolean nonZero = Blst.blst_scalar_from_be_bytes(scalar.bytes, encoded, encoded.length) != 0;
    return (nonZero && MessageDigest.isEqual(scalar.encode(), encoded))
        ? Optional.of(scalar)
        : Optional.empty();
  }

  public byte[] encode() {
    byte[] encoded = new byte[BYTES];
    Blst.blst_bendian_from_scalar(encoded, bytes);
    return encoded;
  }

  public Scalar plus(Scalar other) {
    Scalar sum = new Scalar();
    Blst.blst_sk_add_n_check(sum.bytes, bytes, other.bytes);
    return sum;
  }

  public Scalar times(Scalar other) {
    Scalar product = new Scalar();
    Blst.blst_sk_mul_n_check(product.bytes, bytes, other.bytes);
    return product;
  }

  public Scalar inverse() {
    Scalar inverse = new Scalar();
    Blst.blst_sk_inverse(inverse.bytes, bytes);
    return inverse;
  }

  /** Four of its bits, counted from the least significant. */
  int digit(int place) {
    return (bytes[place / 2] >>> (place % 2 * 4)) & 0xF;
  }

  private Scalar minus(Scalar other) {
    Scalar difference = new Scalar();
    Blst.blst_sk_sub_n_check(difference.bytes, bytes, other.bytes);
    return difference;
  }

  private static Scalar unsigned(int bits) {
    Scalar scalar = new Scalar();
    ByteBuffer.wrap(scalar.bytes).order(ByteOrder.LITTLE_ENDIAN).putInt(bits);
    return scalar;
  }
}
