package io.secstream.runtime.internal.stage;

/** Something that a stage needs is away. The stage starts again from its last commit. */
public final class OutageException extends RuntimeException {
  public OutageException(String message, Throwable cause) {
    super(message, cause);
  }

  public OutageException(String message) {
    super(message);
  }
}
