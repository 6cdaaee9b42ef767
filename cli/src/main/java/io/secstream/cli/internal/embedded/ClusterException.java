package io.secstream.cli.internal.embedded;

/** A cluster failed. The message is one line that is fit to show to a user. */
public final class ClusterException extends RuntimeException {
  public ClusterException(String message) {
    super(message);
  }

  public ClusterException(String action, Exception cause) {
    super(action + ": " + rootOf(cause), cause);
    if (cause instanceof InterruptedException) {
      Thread.currentThread().interrupt();
    }
  }

  private static Throwable rootOf(Throwable failure) {
    Throwable cause = failure.getCause();
    return cause == null ? failure : rootOf(cause);
  }
}
