package io.secstream.crypto.internal.key.symmetric;

import io.secstream.crypto.CryptoException;
import io.secstream.crypto.internal.symmetric.Words;
import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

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

  /** Up to so many blocks cost less one by one than restarting the key stream does. */
  private static final int FEW_BLOCKS = 8;

  private final SecretKeySpec key;
  private final int widthBytes;
  private final int blocks;

  // Each is made when it is first needed, since most series need only one.
  private @Nullable Cipher blockwise;
  private @Nullable Cipher streaming;

  public MaskFunction(byte[] key, int widthBytes) {
    this.key = new SecretKeySpec(key, "AES");
    this.widthBytes = widthBytes;
    this.blocks = (widthBytes + BLOCK_BYTES - 1) / BLOCK_BYTES;
  }

  /** How far apart masks lie in what {@link #masks} returns: their width, in whole blocks. */
  public int strideBytes() {
    return blocks * BLOCK_BYTES;
  }

  /** The masks of so many ids in a row. */
  public byte[] masks(long firstId, int count) {
    byte[] masks = new byte[Math.multiplyExact(count, strideBytes())];
    try {
      if (masks.length <= FEW_BLOCKS * BLOCK_BYTES) {
        encryptCounters(firstId, masks);
      } else {
        stream(firstId, masks);
      }
      return masks;
    } catch (GeneralSecurityException e) {
      throw new CryptoException("This Java platform cannot run AES-256", e);
    }
  }

  @SuppressWarnings("InsecureCryptoUsage") // Counter mode: no two blocks are the same.
  private void encryptCounters(long firstId, byte[] masks) throws GeneralSecurityException {
    if (blockwise == null) {
      blockwise = Cipher.getInstance("AES/ECB/NoPadding");
      blockwise.init(Cipher.ENCRYPT_MODE, key);
    }
    blockwise.update(counters(firstId, masks.length), 0, masks.length, masks);
  }

  private void stream(long firstId, byte[] masks) throws GeneralSecurityException {
    if (streaming == null) {
      streaming = Cipher.getInstance("AES/CTR/NoPadding");
    }
    streaming.init(Cipher.ENCRYPT_MODE, key, new IvParameterSpec(counters(firstId, BLOCK_BYTES)));
    int left = masks.length;
    int written = 0;
    for (; left > ZEROS.length; left -= ZEROS.length) {
      written += streaming.update(ZEROS, 0, ZEROS.length, masks, written);
    }
    streaming.doFinal(ZEROS, 0, left, masks, written);
  }

  private byte[] counters(long firstId, int sizeBytes) {
    byte[] counters = new byte[sizeBytes];
    long high = ((long) widthBytes << Integer.SIZE) + Math.multiplyHigh(firstId, blocks);
    long low = firstId * blocks;
    for (int at = 0; at < sizeBytes; at += BLOCK_BYTES) {
      Words.set(counters, at, high);
      Words.set(counters, at + Long.BYTES, low);
      high += ++low == 0 ? 1 : 0;
    }
    return counters;
  }
}
