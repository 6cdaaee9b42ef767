package io.secstream.keymanager.internal.service;

import io.secstream.keymanager.internal.AppKeys;
import io.secstream.keymanager.internal.store.KeyStore;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.wire.LogPosition;
import io.secstream.protocol.internal.wire.StoredEpoch;
import io.secstream.protocol.internal.wire.StoredEpoch.Phase;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/** Tells the cloud of epochs that are on their way out. Use it in the app's turn. */
final class Closures {
  private Closures() {}

  /** A group may have no active epoch after a restore. Its state then stays until the next mark. */
  static List<LogPosition> mark(
      Parts parts, App app, StoredEpoch epoch, BiFunction<Long, Long, byte[]> mark) {
    long successor =
        parts
            .store()
            .call(() -> parts.registry().active(app, epoch.getGroup()))
            .map(StoredEpoch::getKeySet)
            .orElseGet(AppKeys::newKeySetId);
    return parts
        .cloud()
        .markAll(app.plan(), app.ingressKey(), mark.apply(epoch.getKeySet(), successor));
  }

  /** A new edition has no copy under these, so a reading that met it would stop its partition. */
  static void closeAllWithoutTables(Parts parts, App app) {
    Predicate<StoredEpoch> leaving =
        epoch ->
            (Registry.isGone(epoch) || epoch.getPhase() == Phase.DESTROYING)
                && !epoch.getWithdrawn();
    parts
        .store()
        .call(() -> parts.registry().epochs(app, leaving))
        .forEach(epoch -> mark(parts, app, epoch, Envelopes::close));
  }

  /** Has readings under lost epochs set aside, where each would otherwise fail its windows. */
  static void closeLost(Parts parts, App app) {
    KeyStore store = parts.store();
    for (StoredEpoch lost :
        store.call(
            () ->
                parts
                    .registry()
                    .epochs(
                        app, epoch -> epoch.getPhase() == Phase.LOST && !epoch.getWithdrawn()))) {
      mark(parts, app, lost, Envelopes::close);
      store.run(() -> store.put(lost.toBuilder().setWithdrawn(true)));
    }
  }
}
