package io.secstream.crypto.internal.key.symmetric;

import io.secstream.crypto.CryptoException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * The pseudorandom function of one SAHE or SMHE series: an AES-256 key stream in which each id has
 * its own whole blocks. The counter is the mask's width (4 bytes) and the block's number (12). Not
 * thread-safe.
 */
public final class MaskFunction {
  public static final int KEY_BYTES = 32;
  private static final int BLOCK_BYTES = 16;

  /** What is encrypted to get the key stream. Shared, so that a call allocates only its result. */
  private static final byte[] ZEROS = new byte[8192];

  private final Cipher aes;
  private final SecretKeySpec key;
  private final int widthBytes;
  private final int blocks;

  public MaskFunction(byte[] key, int widthBytes) {
    this.key = new SecretKeySpec(key, "AES");
    this.widthBytes = widthBytes;
    this.blocks = (widthBytes + BLOCK_BYTES - 1) / BLOCK_BYTES;
    try {
      aes = Cipher.getInstance("AES/CTR/NoPadding");
    } catch (GeneralSecurityException e) {
      throw unavailable(e);
    }
  }

  /** How far apart masks lie in what {@link #masks} returns: their width, in whole blocks. */
  public int strideBytes() {
    return blocks * BLOCK_BYTES;
  }

  /** The masks of so many ids in a row. */
  public byte[] masks(long firstId, int count) {
    ByteBuffer counter =
        ByteBuffer.allocate(BLOCK_BYTES)
            .putInt(widthBytes)
            .putInt((int) Math.multiplyHigh(firstId, blocks))
            .putLong(firstId * blocks);
    byte[] stream = new byte[Math.multiplyExact(count, strideBytes())];
    try {
      aes.init(Cipher.ENCRYPT_MODE, key, new IvParameterSpec(counter.array()));
      int left = stream.length;
      int written = 0;
      for (; left > ZEROS.length; left -= ZEROS.length) {
        written += aes.update(ZEROS, 0, ZEROS.length, stream, written);
      }
      aes.doFinal(ZEROS, 0, left, stream, written);
      return stream;
    } catch (GeneralSecurityException e) {
      throw unavailable(e);
    }
  }

  private static CryptoException unavailable(GeneralSecurityException cause) {
    return new CryptoException("This Java platform cannot run AES-256 in counter mode", cause);
  }
}
