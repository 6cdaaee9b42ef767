package io.secstream.crypto;

/** The bytes are not a ciphertext of this key: malformed, damaged or made under another key. */
public final class InvalidCiphertextException extends CryptoException {
  public InvalidCiphertextException(String message) {
    super(message);
  }
}
