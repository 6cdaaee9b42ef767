package io.secstream.crypto;

/** The back end that was asked for is unknown or cannot run on this machine. */
public final class BackendUnavailableException extends CryptoException {
  public BackendUnavailableException(String message) {
    super(message);
  }
}
