package io.secstream.crypto.internal.key.curve;

import io.secstream.crypto.internal.curve.P256;
import org.bouncycastle.math.ec.ECLookupTable;
import org.bouncycastle.math.ec.ECPoint;

/** Adds m·G for a secret 16-bit m, by two additions from tables that are always read whole. */
public final class ResiduePoints {
  private static final int DIGITS = 256;
  private static final int BIAS = DIGITS * DIGITS / 2;

  /** Added in one table and taken off in the other, so that neither holds the point at infinity. */
  private static final int SHIFT = DIGITS * DIGITS;

  private static final ECLookupTable LOW = table(SHIFT, 1);
  private static final ECLookupTable HIGH = table(-SHIFT - BIAS, DIGITS);

  private ResiduePoints() {}

  /** mask + residue·G. */
  public static ECPoint add(ECPoint mask, int residue) {
    int unsigned = residue + BIAS;
    return mask.add(LOW.lookup(unsigned & (DIGITS - 1))).add(HIGH.lookup(unsigned >>> Byte.SIZE));
  }

  private static ECLookupTable table(int first, int step) {
    ECPoint[] points = P256.progression(P256.multiple(first), P256.multiple(step), DIGITS);
    return P256.CURVE.createCacheSafeLookupTable(points, 0, DIGITS);
  }
}
