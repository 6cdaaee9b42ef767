package io.secstream.crypto.internal.key.comparable;

import io.secstream.crypto.CryptoException;
import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;

/** The platform's AES under one key, as a pseudorandom function of blocks. Thread-safe. */
public final class AesBlocks {
  public static final int BLOCK_BYTES = 16;

  private static final ThreadLocal<Cipher> CIPHER = ThreadLocal.withInitial(AesBlocks::newCipher);

  private final SecretKeySpec key;

  public AesBlocks(byte[] key) {
    this.key = new SecretKeySpec(key, "AES");
  }

  /** Encrypts each block by itself. */
  public byte[] encrypt(byte[] blocks) {
    try {
      Cipher cipher = CIPHER.get();
      cipher.init(Cipher.ENCRYPT_MODE, key);
      return cipher.doFinal(blocks);
    } catch (GeneralSecurityException e) {
      throw unsupported(e);
    }
  }

  private static Cipher newCipher() {
    try {
      return Cipher.getInstance("AES/ECB/NoPadding");
    } catch (GeneralSecurityException e) {
      throw unsupported(e);
    }
  }

  private static CryptoException unsupported(GeneralSecurityException cause) {
    return new CryptoException("This Java platform cannot run AES", cause);
  }
}
