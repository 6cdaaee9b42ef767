package io.secstream.runtime.internal.stage;

/** A stage cannot go on without risking a wrong result. The message is meant for the user. */
public final class StageException extends RuntimeException {
  public StageException(String message) {
    super(message);
  }

  public StageException(String message, Throwable cause) {
    super(message, cause);
  }

  public static StageException stateOfAnotherPlan() {
    return new StageException("the stored state was made by another plan; give the app a new name");
  }

  public static StageException upgraded() {
    return new StageException(
        "the app has been upgraded since this process started; start it again");
  }
}
