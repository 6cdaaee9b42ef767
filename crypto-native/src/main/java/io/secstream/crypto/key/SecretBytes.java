package io.secstream.crypto.key;

import com.google.crypto.tink.subtle.Hkdf;
import io.secstream.crypto.CryptoException;
import io.secstream.crypto.InvalidKeyMaterialException;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;

/** Immutable secret bytes. They leave only through {@link #reveal}, which can be searched for. */
public final class SecretBytes {
  private static final int MAX_DERIVED_BYTES = 255 * 32;
  private static final SecureRandom RANDOM = new SecureRandom();

  private final byte[] bytes;

  private SecretBytes(byte[] bytes) {
    this.bytes = bytes;
  }

  public static SecretBytes copyOf(byte[] bytes) {
    return new SecretBytes(bytes.clone());
  }

  /** Fresh bytes from {@link SecureRandom}. */
  public static SecretBytes random(int sizeBytes) {
    byte[] bytes = new byte[sizeBytes];
    RANDOM.nextBytes(bytes);
    return new SecretBytes(bytes);
  }

  /** A copy of the bytes. */
  public byte[] reveal() {
    return bytes.clone();
  }

  public int size() {
    return bytes.length;
  }

  /**
   * A secret for one purpose: HKDF-SHA256 without salt. Each part of the context is preceded by its
   * length in four big-endian bytes, so ("ab", "c") and ("a", "bc") give unrelated secrets. The
   * size is not part of the context: a shorter secret is a prefix of a longer one.
   */
  public SecretBytes derive(int sizeBytes, byte[]... context) {
    if (sizeBytes < 1 || sizeBytes > MAX_DERIVED_BYTES) {
      throw new IllegalArgumentException(
          "HKDF derives 1 to %d bytes, not %d".formatted(MAX_DERIVED_BYTES, sizeBytes));
    }
    ByteArrayOutputStream info = new ByteArrayOutputStream();
    for (byte[] part : context) {
      info.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(part.length).array());
      info.writeBytes(part);
    }
    try {
      return new SecretBytes(
          Hkdf.computeHkdf("HMACSHA256", bytes, new byte[0], info.toByteArray(), sizeBytes));
    } catch (GeneralSecurityException e) {
      throw new CryptoException("This Java platform cannot run HKDF-SHA256", e);
    }
  }

  /** The bytes as the key of a scheme that needs exactly so many. */
  byte[] revealAsKey(String scheme, int keyBytes) {
    if (bytes.length != keyBytes) {
      throw new InvalidKeyMaterialException(
          "An %s key has %d bytes, not %d".formatted(scheme, keyBytes, bytes.length));
    }
    return reveal();
  }

  /** Takes the same time wherever the two differ. */
  @Override
  public boolean equals(Object other) {
    return other instanceof SecretBytes secret && MessageDigest.isEqual(bytes, secret.bytes);
  }

  /** Depends on the size alone, since a hash of the contents would leak them. */
  @Override
  public int hashCode() {
    return bytes.length;
  }

  @Override
  public String toString() {
    return "SecretBytes[" + bytes.length + " bytes]";
  }
}
