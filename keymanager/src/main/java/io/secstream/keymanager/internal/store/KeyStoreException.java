package io.secstream.keymanager.internal.store;

/** A key store cannot be made, opened or written. The message holds no secret. */
public final class KeyStoreException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** What kind of mend it needs. */
  public enum Problem {
    DAMAGED,
    WRONG_KEY,
    OTHER
  }

  private final Problem problem;

  public KeyStoreException(Problem problem, String message) {
    super(message);
    this.problem = problem;
  }

  public KeyStoreException(Problem problem, String message, Throwable cause) {
    super(message, cause);
    this.problem = problem;
  }

  public Problem problem() {
    return problem;
  }

  static KeyStoreException damaged(String how) {
    return new KeyStoreException(Problem.DAMAGED, "it is damaged: " + how);
  }
}
