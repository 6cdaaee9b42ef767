package io.secstream.keymanager.internal.service;

import io.secstream.keymanager.internal.store.KeyStore;
import io.secstream.keymanager.internal.store.Kind;
import io.secstream.protocol.internal.wire.Exposure;
import io.secstream.protocol.internal.wire.LedgerEntry;
import io.secstream.protocol.internal.wire.StoredApplication;
import io.secstream.protocol.internal.wire.StoredEpoch;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Which keys someone may have held who has since been revoked. What is stored under those must be
 * encrypted anew, since a token would lead from them to the next. Use it within the store's lock.
 */
record Exposures(KeyStore store, Scopes scopes) {
  /** The ids of the app's exposed key sets. */
  Set<Long> of(String app) {
    Set<Long> exposed = new HashSet<>(stored(app).getExposedKeySetsList());
    store
        .all(Kind.DEVICE)
        .filter(device -> device.getApp().equals(app))
        .forEach(device -> exposed.addAll(device.getBarredList()));
    return exposed;
  }

  /**
   * For a trusted host or an operator, who could have had any key. Returns how many scopes moved.
   */
  int exposeAll(String actor) {
    int moved = 0;
    for (String app : store.all(Kind.APP).map(StoredApplication::getName).sorted().toList()) {
      expose(
          app, epoch -> !Registry.isGone(epoch) && epoch.getPhase() != StoredEpoch.Phase.PREPARING);
      for (String scope : scopes.latest(app).keySet()) {
        scopes.leaveBehind(app, scope, actor);
        moved++;
      }
    }
    return moved;
  }

  void expose(String app, Predicate<StoredEpoch> held) {
    record(
        app,
        add(
            app,
            store
                .all(Kind.EPOCH)
                .filter(epoch -> epoch.getApp().equals(app))
                .filter(held)
                .map(StoredEpoch::getKeySet)
                .toList()));
  }

  /** Returns those that were not marked before. */
  List<Long> add(String app, List<Long> keySets) {
    Set<Long> known = Set.copyOf(stored(app).getExposedKeySetsList());
    List<Long> added = keySets.stream().filter(id -> !known.contains(id)).toList();
    if (!added.isEmpty()) {
      store.put(stored(app).toBuilder().addAllExposedKeySets(added));
    }
    return added;
  }

  void record(String app, List<Long> keySets) {
    if (!keySets.isEmpty()) {
      scopes
          .ledger()
          .accept(
              LedgerEntry.newBuilder()
                  .setExposure(Exposure.newBuilder().setApp(app).addAllKeySets(keySets)));
    }
  }

  private StoredApplication stored(String app) {
    return store.find(Kind.APP, app).orElseThrow();
  }
}
