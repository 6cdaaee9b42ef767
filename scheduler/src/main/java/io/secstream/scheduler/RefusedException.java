package io.secstream.scheduler;

/** The guard will not start a worker. The message says why, and quotes no setting's value. */
final class RefusedException extends Exception {
  RefusedException(String reason) {
    super(reason);
  }
}
