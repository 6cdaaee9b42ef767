package io.secstream.crypto.key;

import io.secstream.crypto.CryptoException;
import io.secstream.crypto.InvalidCiphertextException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.InvalidAlgorithmParameterException;
import java.security.SecureRandom;
import java.util.Arrays;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * AES-256-GCM, for values that the cloud only carries.
 *
 * <p>It reveals a plaintext's length and nothing else, and any change to a ciphertext is noticed,
 * provided that no nonce is used for two different messages under one key. Thread-safe.
 */
public final class AesGcm {
  public static final int KEY_BYTES = 32;
  public static final int NONCE_BYTES = 12;
  public static final int TAG_BYTES = 16;

  private static final SecureRandom RANDOM = new SecureRandom();
  private static final ThreadLocal<Cipher> CIPHER = ThreadLocal.withInitial(AesGcm::newCipher);

  private final SecretKeySpec key;

  /**
   * A cipher under one key.
   *
   * @throws io.secstream.crypto.InvalidKeyMaterialException unless it has {@link #KEY_BYTES} bytes
   */
  public AesGcm(SecretBytes key) {
    this.key = new SecretKeySpec(key.revealAsKey("AES-GCM", KEY_BYTES), "AES");
  }

  /** The ciphertext and tag, without the nonce. The caller keeps nonces unique. */
  public byte[] encrypt(byte[] nonce, byte[] plaintext, byte[] associatedData) {
    return run(Cipher.ENCRYPT_MODE, nonce, plaintext, associatedData);
  }

  /**
   * The opposite of {@link #encrypt}.
   *
   * @throws InvalidCiphertextException if authentication fails
   */
  public byte[] decrypt(byte[] nonce, byte[] ciphertext, byte[] associatedData) {
    if (nonce.length != NONCE_BYTES || ciphertext.length < TAG_BYTES) {
      throw notAuthentic();
    }
    return run(Cipher.DECRYPT_MODE, nonce, ciphertext, associatedData);
  }

  /** A random nonce, then the ciphertext and tag. Safe for 2³² messages under one key. */
  public byte[] seal(byte[] plaintext, byte[] associatedData) {
    byte[] nonce = new byte[NONCE_BYTES];
    RANDOM.nextBytes(nonce);
    byte[] ciphertext = encrypt(nonce, plaintext, associatedData);
    return ByteBuffer.allocate(NONCE_BYTES + ciphertext.length).put(nonce).put(ciphertext).array();
  }

  /**
   * The opposite of {@link #seal}.
   *
   * @throws InvalidCiphertextException if authentication fails
   */
  public byte[] open(byte[] sealed, byte[] associatedData) {
    if (sealed.length < NONCE_BYTES) {
      throw notAuthentic();
    }
    return decrypt(
        Arrays.copyOf(sealed, NONCE_BYTES),
        Arrays.copyOfRange(sealed, NONCE_BYTES, sealed.length),
        associatedData);
  }

  private byte[] run(int mode, byte[] nonce, byte[] input, byte[] associatedData) {
    if (nonce.length != NONCE_BYTES) {
      throw new IllegalArgumentException(
          "An AES-GCM nonce has %d bytes, not %d".formatted(NONCE_BYTES, nonce.length));
    }
    try {
      Cipher cipher = start(mode, new GCMParameterSpec(TAG_BYTES * Byte.SIZE, nonce));
      cipher.updateAAD(associatedData);
      return cipher.doFinal(input);
    } catch (AEADBadTagException e) {
      throw notAuthentic();
    } catch (GeneralSecurityException e) {
      throw unsupported(e);
    }
  }

  private Cipher start(int mode, GCMParameterSpec parameters) throws GeneralSecurityException {
    Cipher cipher = CIPHER.get();
    try {
      cipher.init(mode, key, parameters);
    } catch (InvalidAlgorithmParameterException sameNonceAsLastTime) {
      // Encrypting the same message again must not fail just because it ran on the same thread.
      cipher = newCipher();
      cipher.init(mode, key, parameters);
    }
    return cipher;
  }

  private static Cipher newCipher() {
    try {
      return Cipher.getInstance("AES/GCM/NoPadding");
    } catch (GeneralSecurityException e) {
      throw unsupported(e);
    }
  }

  private static CryptoException unsupported(GeneralSecurityException cause) {
    return new CryptoException("This Java platform cannot run AES-GCM", cause);
  }

  private static InvalidCiphertextException notAuthentic() {
    return new InvalidCiphertextException(
        "An AES-GCM ciphertext is damaged, or was made with another key or associated data");
  }
}
