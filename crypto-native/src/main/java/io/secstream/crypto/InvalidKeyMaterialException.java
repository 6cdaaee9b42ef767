package io.secstream.crypto;

/** A key has the wrong size, is damaged, or is in a format newer than this release reads. */
public final class InvalidKeyMaterialException extends CryptoException {
  public InvalidKeyMaterialException(String message) {
    super(message);
  }
}
