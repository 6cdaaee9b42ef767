package io.secstream.crypto.internal.format;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** What errors and logs call a public key by. */
public final class KeyFingerprint {
  private static final int BYTES = 8;

  private KeyFingerprint() {}

  /** The first bytes of the SHA-256 hash of a stored public key, in hex. */
  public static String of(byte[] publicKey) {
    try {
      byte[] hash = MessageDigest.getInstance("SHA-256").digest(publicKey);
      return HexFormat.of().formatHex(hash, 0, BYTES);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java platform has SHA-256", e);
    }
  }
}
