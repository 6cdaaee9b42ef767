package io.secstream.crypto;

/** Ciphertexts of two different keys were about to be combined. */
public final class KeyMismatchException extends CryptoException {
  public KeyMismatchException(String message) {
    super(message);
  }
}
