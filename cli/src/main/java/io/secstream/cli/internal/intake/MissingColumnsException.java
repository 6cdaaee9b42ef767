package io.secstream.cli.internal.intake;

/** A file lacks columns or keys that are wanted. */
public final class MissingColumnsException extends UnreadableInputException {
  private final String missing;

  MissingColumnsException(String place, String problem, String missing) {
    super(place, problem);
    this.missing = missing;
  }

  /** Says which they are and what the file has, without a mend. */
  public String missing() {
    return missing;
  }
}
