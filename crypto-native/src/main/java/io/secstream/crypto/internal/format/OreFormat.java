package io.secstream.crypto.internal.format;

import java.nio.ByteBuffer;

/** An order-revealing ciphertext: key id, digits from 0 to 2 at four to a byte, check. */
public final class OreFormat {
  public static final int ID_BYTES = Integer.BYTES;
  public static final int CHECK_BYTES = 4;
  public static final int DIGITS_PER_BYTE = 4;
  public static final int MAX_DIGITS = 128;

  private OreFormat() {}

  public static int sizeBytes(int digits) {
    return ID_BYTES + (digits + DIGITS_PER_BYTE - 1) / DIGITS_PER_BYTE + CHECK_BYTES;
  }

  public static int keyId(byte[] ciphertext) {
    return ByteBuffer.wrap(ciphertext).getInt();
  }

  public static String keyName(byte[] ciphertext) {
    return "ore:%08x".formatted(keyId(ciphertext));
  }

  public static int digit(byte[] ciphertext, int index) {
    return (ciphertext[ID_BYTES + index / DIGITS_PER_BYTE] >> shift(index)) & 3;
  }

  /** Sets a digit that is still zero. */
  public static void setDigit(byte[] ciphertext, int index, int digit) {
    ciphertext[ID_BYTES + index / DIGITS_PER_BYTE] |= (byte) (digit << shift(index));
  }

  private static int shift(int index) {
    return 6 - 2 * (index % DIGITS_PER_BYTE);
  }
}
