package io.secstream.crypto.internal.key.symmetric;

import io.secstream.crypto.CryptoException;
import io.secstream.crypto.internal.symmetric.Words;
import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;

/**
 * The pseudorandom function of one SAHE or SMHE series. Block j of an id's mask is AES-256 of the
 * id (8 bytes), the mask's width (4) and j (4). Not thread-safe.
 */
public final class MaskFunction {
  public static final int KEY_BYTES = 32;
  private static final int BLOCK_BYTES = 16;

  private final Cipher aes;
  private final int widthBytes;
  private final int blocks;

  public MaskFunction(byte[] key, int widthBytes) {
    this.widthBytes = widthBytes;
    this.blocks = (widthBytes + BLOCK_BYTES - 1) / BLOCK_BYTES;
    try {
      // No two blocks are alike, so this is counter mode with random access.
      aes = Cipher.getInstance("AES/ECB/NoPadding");
      aes.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"));
    } catch (GeneralSecurityException e) {
      throw new CryptoException("This Java platform cannot run AES-256", e);
    }
  }

  /** How far apart masks lie in what {@link #masks} returns: their width, in whole blocks. */
  public int strideBytes() {
    return blocks * BLOCK_BYTES;
  }

  /** The masks of so many ids in a row. */
  public byte[] masks(long firstId, int count) {

    byte[] inputs = new byte[Math.multiplyExact(count, strideBytes())];
    for (int index = 0, at = 0; index < count; index++) {
      for (int block = 0; block < blocks; block++, at += BLOCK_BYTES) {
        Words.set(inputs, at, firstId + index);
        Words.set(inputs, at + Long.BYTES, (long) widthBytes << Integer.SIZE | block);
      }
    }
    try {
      return aes.doFinal(inputs);
    } catch (GeneralSecurityException e) {
      throw new CryptoException("AES failed on whole blocks", e);
    }
  }
}
