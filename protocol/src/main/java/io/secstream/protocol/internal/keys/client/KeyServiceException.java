package io.secstream.protocol.internal.keys.client;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The key manager refused a call, or could not be reached. The message holds no secret. */
public final class KeyServiceException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Why, with its HTTP status. */
  public enum Reason {
    INVALID(400),
    UNKNOWN_CALLER(401),
    FORBIDDEN(403),
    NOT_FOUND(404),
    CONFLICT(409),
    REVOKED(410),
    TOO_LARGE(413),
    FAILED(500),
    /** The same call may succeed later. */
    UNAVAILABLE(503);

    private final int status;

    Reason(int status) {
      this.status = status;
    }

    public int status() {
      return status;
    }

    public KeyServiceException because(String message) {
      return new KeyServiceException(this, message, null);
    }

    public KeyServiceException because(String message, Throwable cause) {
      return new KeyServiceException(this, message, cause);
    }

    static Reason of(int status) {
      return Arrays.stream(values()).filter(each -> each.status == status).findAny().orElse(FAILED);
    }
  }

  private final Reason reason;

  private KeyServiceException(Reason reason, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.reason = reason;
  }

  public Reason reason() {
    return reason;
  }

  /** Whether the call itself was wrong, so that repeating it is of no use. */
  public boolean isWrongCall() {
    return reason != Reason.UNAVAILABLE && reason != Reason.FAILED;
  }
}
