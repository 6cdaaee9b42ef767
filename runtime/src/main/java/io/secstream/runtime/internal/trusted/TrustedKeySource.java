package io.secstream.runtime.internal.trusted;

import io.secstream.protocol.internal.keys.secret.TrustedBundle;

/** Where a trusted stage gets its keys. */
@FunctionalInterface
public interface TrustedKeySource {
  /** The keys last heard of. It is asked for each batch, so it must be cheap. */
  TrustedBundle current();

  /**
   * Asks the key manager, because a key set has turned up that {@link #current} lacks.
   *
   * @throws io.secstream.runtime.internal.stage.OutageException if the key manager is away
   */
  default TrustedBundle refresh() {
    return current();
  }
}
