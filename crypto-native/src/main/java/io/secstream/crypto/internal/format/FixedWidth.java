package io.secstream.crypto.internal.format;

import java.math.BigInteger;

/** Unsigned big-endian numbers of a fixed width, the form that they have on the wire. */
public final class FixedWidth {
  private FixedWidth() {}

  /** Pads with zeros, and drops the sign byte that {@link BigInteger#toByteArray} may add. */
  public static byte[] encode(BigInteger value, int widthBytes) {
    if (value.signum() < 0 || value.bitLength() > widthBytes * Byte.SIZE) {
      throw new IllegalArgumentException("The number does not fit " + widthBytes + " bytes");
    }
    byte[] signed = value.toByteArray();
    int length = Math.min(signed.length, widthBytes);
    byte[] fixed = new byte[widthBytes];
    System.arraycopy(signed, signed.length - length, fixed, widthBytes - length, length);
    return fixed;
  }

  public static BigInteger decode(byte[] bytes) {
    return new BigInteger(1, bytes);
  }
}
