package io.secstream.history.internal.query;

import io.secstream.protocol.internal.history.HistoryException.Problem;

/** Checks what the service says, since it runs in the cloud. */
final class Answers {
  private Answers() {}

  static void require(boolean sound, String otherwise) {
    if (!sound) {
      throw Problem.FAILED.because(
          "the history service has sent " + otherwise + "; it or its database is damaged");
    }
  }
}
