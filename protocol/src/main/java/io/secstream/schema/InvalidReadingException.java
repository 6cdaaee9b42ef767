package io.secstream.schema;

/** A reading does not fit its stream's schema. Nothing of it was encrypted or sent. */
public final class InvalidReadingException extends IllegalArgumentException {
  public InvalidReadingException(String message) {
    super(message);
  }
}
