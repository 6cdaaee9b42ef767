package io.secstream.cli.internal.terminal;

/**
 * The command was called wrongly, and has published nothing. The message says how to mend the call.
 */
public final class UsageException extends RuntimeException {
  public UsageException(String message) {
    super(message);
  }
}
