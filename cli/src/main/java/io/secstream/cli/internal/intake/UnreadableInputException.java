package io.secstream.cli.internal.intake;

import org.jspecify.annotations.Nullable;

/** A file cannot be read as a whole. The message gives the user the place, cause and mend. */
public sealed class UnreadableInputException extends RuntimeException
    permits MissingColumnsException {
  private final String problem;

  UnreadableInputException(String file, String problem) {
    this(file, problem, null);
  }

  UnreadableInputException(String file, long line, String problem) {
    this(file + ", line " + line, problem);
  }

  UnreadableInputException(String file, String problem, @Nullable Throwable cause) {
    super(file + ": " + problem, cause);
    this.problem = problem;
  }

  /** The message without its place. */
  String problem() {
    return problem;
  }
}
