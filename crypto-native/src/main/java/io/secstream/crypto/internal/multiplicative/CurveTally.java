package io.secstream.crypto.internal.multiplicative;

import io.secstream.crypto.internal.curve.PointVector;
import java.math.BigInteger;

/** A {@link Tally} under EC-ElGamal. It is small enough to be its own single residue. */
public record CurveTally(PointVector points) implements Part<CurveTally> {
  /** Reads what {@link #toBytes} wrote. */
  public static CurveTally parse(byte[] bytes) {
    return new CurveTally(PointVector.decode(bytes, 0, bytes.length, 1));
  }

  @Override
  public CurveTally combine(CurveTally other) {
    return new CurveTally(points.add(other.points));
  }

  @Override
  public CurveTally repeat(long times) {
    return new CurveTally(points.multiply(new int[] {Math.toIntExact(times)}));
  }

  @Override
  public CurveTally withFactor(BigInteger factor) {
    return new CurveTally(points.add(new int[] {Tally.of(factor).intValueExact()}));
  }

  @Override
  public byte[] toBytes() {
    return points.encode();
  }
}
