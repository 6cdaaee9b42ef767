package io.secstream.scheduler.internal;

/** The guard will not start a worker. The message says why, and quotes no setting's value. */
public final class RefusedException extends Exception {
  public RefusedException(String reason) {
    super(reason);
  }
}
