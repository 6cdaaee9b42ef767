package io.secstream.crypto;

/** A cryptographic operation was refused. The message never holds a key or a plaintext. */
public class CryptoException extends RuntimeException {
  public CryptoException(String message) {
    super(message);
  }

  public CryptoException(String message, Throwable cause) {
    super(message, cause);
  }
}
