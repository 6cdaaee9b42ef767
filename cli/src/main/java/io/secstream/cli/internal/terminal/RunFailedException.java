package io.secstream.cli.internal.terminal;

/** The work could not be finished. The message is meant for the user. */
public final class RunFailedException extends RuntimeException {
  public RunFailedException(String message) {
    super(message);
  }

  public RunFailedException(String message, Throwable cause) {
    super(message, cause);
  }
}
