package io.secstream.crypto.internal.curve;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import org.bouncycastle.asn1.x9.X9ECParameters;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.math.ec.ECCurve;
import org.bouncycastle.math.ec.ECPoint;

/** Bouncy Castle's P-256, and a fixed-width form of its points. Its cofactor is 1. */
public final class P256 {
  public static final int BITS = 256;

  /** A compressed point of SEC 1. The point at infinity is as many zeros. */
  public static final int POINT_BYTES = 33;

  private static final X9ECParameters PARAMETERS = CustomNamedCurves.getByName("P-256");
  private static final byte[] INFINITY = new byte[POINT_BYTES];

  public static final ECCurve CURVE = PARAMETERS.getCurve();
  public static final ECPoint GENERATOR = PARAMETERS.getG();
  public static final BigInteger ORDER = PARAMETERS.getN();

  private P256() {}

  /** The point at the offset, if there is one on the curve. */
  public static Optional<ECPoint> decode(byte[] buffer, int offset) {
    byte[] encoded = Arrays.copyOfRange(buffer, offset, offset + POINT_BYTES);
    if (Arrays.equals(encoded, INFINITY)) {
      return Optional.of(CURVE.getInfinity());
    }
    try {
      return Optional.of(CURVE.decodePoint(encoded));
    } catch (IllegalArgumentException offTheCurve) {
      return Optional.empty();
    }
  }

  /** The points one after another, for the price of one inversion. */
  public static byte[] encode(ECPoint... points) {
    ECPoint[] affine = points.clone();
    CURVE.normalizeAll(affine);
    ByteBuffer out = ByteBuffer.allocate(points.length * POINT_BYTES);
    for (ECPoint point : affine) {
      out.put(point.isInfinity() ? INFINITY : point.getEncoded(true));
    }
    return out.array();
  }

  /** So many affine points: start, start + step, start + 2·step and so on. */
  public static ECPoint[] progression(ECPoint start, ECPoint step, int count) {
    ECPoint[] points = new ECPoint[count];
    for (int i = 0; i < count; i++) {
      points[i] = i == 0 ? start : points[i - 1].add(step);
    }
    CURVE.normalizeAll(points);
    return points;
  }

  /** A public multiple of the generator, in affine form. */
  public static ECPoint multiple(long factor) {
    return GENERATOR.multiply(BigInteger.valueOf(factor)).normalize();
  }
}
