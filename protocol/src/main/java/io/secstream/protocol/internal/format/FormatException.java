package io.secstream.protocol.internal.format;

/** Stored or received bytes are not in a format that this release can read. */
public final class FormatException extends RuntimeException {
  public FormatException(String message) {
    super(message);
  }

  public FormatException(String message, Throwable cause) {
    super(message, cause);
  }
}
