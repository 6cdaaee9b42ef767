package io.secstream.api;

/**
 * A vertex did what its declarations or the schemes do not allow. The message says how to mend it.
 */
public final class VertexException extends RuntimeException {
  public VertexException(String message) {
    super(message);
  }

  public VertexException(String message, Throwable cause) {
    super(message, cause);
  }
}
