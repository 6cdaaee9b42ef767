package io.secstream.crypto;

/** A ciphertext was divided by an encrypted zero, which only decryption can find out. */
public final class DivisionByZeroException extends CryptoException {
  public DivisionByZeroException(String message) {
    super(message);
  }
}
