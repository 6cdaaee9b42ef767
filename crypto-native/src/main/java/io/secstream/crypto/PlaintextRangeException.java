package io.secstream.crypto;

/** A number does not fit the slot or the key that should hold it. */
public final class PlaintextRangeException extends CryptoException {
  public PlaintextRangeException(String message) {
    super(message);
  }
}
