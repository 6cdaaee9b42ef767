package io.secstream.crypto.evaluate;

import io.secstream.crypto.KeyMismatchException;
import io.secstream.crypto.PlaintextRangeException;
import java.util.HexFormat;

/**
 * All that is public of a SAHE key: its id, and the size of its numbers.
 *
 * <p>SAHE hides value i of a series as Km + F(i) − F(i + 1) modulo a power of two, where K is a
 * constant and F a pseudorandom function. A ciphertext reveals nothing of m, but names the values
 * that are in it. It is not authenticated: anyone can shift the value in one on purpose.
 */
public final class SaheParameters {
  public static final int MAX_PLAINTEXT_BITS = 1 << 15;
  private static final int SIGN_AND_SPARE_BITS = 1 + 64;

  private final long keyId;
  private final int valueBytes;

  private SaheParameters(long keyId, int valueBytes) {
    this.keyId = keyId;
    this.valueBytes = valueBytes;
  }

  /**
   * Parameters for magnitudes below 2<sup>plaintextBits</sup>, those of sums included. At least 64
   * bits stay spare, so that damage, or a wrong key or id, is noticed.
   */
  public static SaheParameters of(long keyId, int plaintextBits) {
    if (plaintextBits < 1 || plaintextBits > MAX_PLAINTEXT_BITS) {
      throw new PlaintextRangeException(
          "SAHE takes 1 to %d bits, not %d".formatted(MAX_PLAINTEXT_BITS, plaintextBits));
    }
    int words = (plaintextBits + SIGN_AND_SPARE_BITS + Long.SIZE - 1) / Long.SIZE;
    return new SaheParameters(keyId, words * Long.BYTES);
  }

  public long keyId() {
    return keyId;
  }

  /** The width of a masked value: 16 bytes for up to 63 bits, and 8 more for each further 64. */
  public int valueBytes() {
    return valueBytes;
  }

  /** Magnitudes stay below 2 to this, which is at least what was asked for. */
  public int plaintextBits() {
    return valueBytes * Byte.SIZE - SIGN_AND_SPARE_BITS;
  }

  /** Throws {@link KeyMismatchException} unless the other parameters are the same. */
  void requireSame(SaheParameters other) {
    if (!equals(other)) {
      throw new KeyMismatchException("Cannot use a ciphertext of " + other + " with " + this);
    }
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof SaheParameters that
        && keyId == that.keyId
        && valueBytes == that.valueBytes;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(keyId) + valueBytes;
  }

  @Override
  public String toString() {
    return "sahe-" + valueBytes * Byte.SIZE + ":" + HexFormat.of().toHexDigits(keyId);
  }
}
