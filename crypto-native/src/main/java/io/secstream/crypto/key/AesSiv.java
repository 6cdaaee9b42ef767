package io.secstream.crypto.key;

import com.google.crypto.tink.DeterministicAead;
import io.secstream.crypto.CryptoException;
import io.secstream.crypto.InvalidCiphertextException;
import java.security.GeneralSecurityException;

/**
 * Deterministic authenticated encryption (RFC 5297), for values that the cloud groups or joins on.
 *
 * <p>It reveals a plaintext's length, and which ciphertexts hold the same plaintext and associated
 * data, so also how often each value occurs. Any change to a ciphertext is noticed. Thread-safe.
 */
public final class AesSiv {
  public static final int KEY_BYTES = 64;

  /** How much longer a ciphertext is than its plaintext. */
  public static final int OVERHEAD_BYTES = 16;

  private final DeterministicAead cipher;

  /**
   * A cipher under one key.
   *
   * @throws io.secstream.crypto.InvalidKeyMaterialException unless it has {@link #KEY_BYTES} bytes
   */
  public AesSiv(SecretBytes key) {
    try {
      cipher = new com.google.crypto.tink.subtle.AesSiv(key.revealAsKey("AES-SIV", KEY_BYTES));
    } catch (GeneralSecurityException e) {
      throw unsupported(e);
    }
  }

  /** The synthetic IV and then the ciphertext: the same bytes for the same arguments. */
  public byte[] encrypt(byte[] plaintext, byte[] associatedData) {
    try {
      return cipher.encryptDeterministically(plaintext, associatedData);
    } catch (GeneralSecurityException e) {
      throw unsupported(e);
    }
  }

  /**
   * The plaintext.
   *
   * @throws InvalidCiphertextException if authentication fails
   */
  public byte[] decrypt(byte[] ciphertext, byte[] associatedData) {
    try {
      return cipher.decryptDeterministically(ciphertext, associatedData);
    } catch (GeneralSecurityException e) {
      throw new InvalidCiphertextException(
          "An AES-SIV ciphertext is damaged, or was made with another key or associated data");
    }
  }

  private static CryptoException unsupported(GeneralSecurityException cause) {
    return new CryptoException("This Java platform cannot run AES-SIV", cause);
  }
}
