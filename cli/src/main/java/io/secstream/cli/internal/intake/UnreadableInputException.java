package io.secstream.cli.internal.intake;

/** A file cannot be read as a whole. The message gives the user the place, cause and mend. */
public sealed class UnreadableInputException extends RuntimeException
    permits MissingColumnsException {
  UnreadableInputException(String file, String problem) {
    super(file + ": " + problem);
  }

  UnreadableInputException(String file, long line, String problem) {
    this(file + ", line " + line, problem);
  }

  UnreadableInputException(String file, String problem, Throwable cause) {
    super(file + ": " + problem, cause);
  }
}
