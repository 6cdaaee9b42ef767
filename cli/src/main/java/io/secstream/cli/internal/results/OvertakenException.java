package io.secstream.cli.internal.results;

/** A sink's bookmark is no longer the one that this writer left. Nothing was delivered. */
final class OvertakenException extends RuntimeException {
  OvertakenException(String message) {
    super(message);
  }
}
