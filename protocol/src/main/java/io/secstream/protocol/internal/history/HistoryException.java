package io.secstream.protocol.internal.history;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** History refused a call, or could not answer it. The message holds no secret. */
public final class HistoryException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Why, with its HTTP status. */
  public enum Problem {
    INVALID(400),
    UNKNOWN_CALLER(401),
    FORBIDDEN(403),
    NOT_FOUND(404),
    /** What the call rested on has changed. The caller looks again, and starts anew. */
    STALE(409),
    FAILED(500),
    /** The same call may succeed later. */
    UNAVAILABLE(503);

    private final int status;

    Problem(int status) {
      this.status = status;
    }

    public int status() {
      return status;
    }

    public HistoryException because(String message) {
      return new HistoryException(this, message, null);
    }

    public HistoryException because(String message, Throwable cause) {
      return new HistoryException(this, message, cause);
    }

    static Problem of(int status) {
      return Arrays.stream(values()).filter(each -> each.status == status).findAny().orElse(FAILED);
    }
  }

  private final Problem problem;

  private HistoryException(Problem problem, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.problem = problem;
  }

  public Problem problem() {
    return problem;
  }

  /** Whether the call itself was wrong, so that repeating it is of no use. */
  public boolean isWrongCall() {
    return problem.compareTo(Problem.STALE) < 0;
  }
}
