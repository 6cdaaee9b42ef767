package io.secstream.history.internal.service;

import java.util.Optional;

/** Brings apps' readings into the database. */
public interface Intake {
  /** For a service that is given readings in some other way. */
  Intake NONE = app -> {};

  /**
   * Returns once all that the app's stages have committed is stored, or throws {@link
   * HistoryException}.
   */
  void catchUp(String app);

  /** Why the app's readings are held up, if they are. */
  default Optional<String> problem(String app) {
    return Optional.empty();
  }
}
