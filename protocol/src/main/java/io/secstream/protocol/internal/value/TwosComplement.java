package io.secstream.protocol.internal.value;

import java.math.BigInteger;
import java.util.Arrays;

/** Signed numbers as fixed-width big-endian bytes. */
public final class TwosComplement {
  private TwosComplement() {}

  public static byte[] toBytes(BigInteger number, int widthBytes) {
    byte[] shortest = number.toByteArray();
    if (shortest.length > widthBytes) {
      throw new IllegalArgumentException("the number does not fit " + widthBytes + " bytes");
    }
    byte[] bytes = new byte[widthBytes];
    int padding = widthBytes - shortest.length;
    Arrays.fill(bytes, 0, padding, (byte) (number.signum() < 0 ? -1 : 0));
    System.arraycopy(shortest, 0, bytes, padding, shortest.length);
    return bytes;
  }
}
