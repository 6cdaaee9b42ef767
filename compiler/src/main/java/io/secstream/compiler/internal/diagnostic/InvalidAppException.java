package io.secstream.compiler.internal.diagnostic;

/** An app that cannot run. The message is complete for a user: the place, the cause, the mend. */
public final class InvalidAppException extends RuntimeException {
  public InvalidAppException(String place, String problem) {
    super(place + ": " + problem);
  }

  public InvalidAppException(String place, String problem, Throwable cause) {
    super(place + ": " + problem, cause);
  }
}
