package io.secstream.keymanager.internal.service;

import io.secstream.keymanager.internal.AppKeys;
import io.secstream.keymanager.internal.store.KeyStore;
import io.secstream.keymanager.internal.store.Kind;
import io.secstream.protocol.internal.keys.client.KeyServiceException.Reason;
import io.secstream.protocol.internal.plan.HistoryPlan;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.wire.LedgerEntry;
import io.secstream.protocol.internal.wire.StoredScopeKey;
import io.secstream.protocol.internal.wire.StoredScopeKey.Phase;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * The line of keys of each scope, which is one kept query's or vertex's results. Use it within the
 * store's lock.
 */
record Scopes(KeyStore store, Consumer<LedgerEntry.Builder> ledger) {
  static String label(StoredScopeKey key) {
    return "key %d of scope '%s'".formatted(key.getNumber(), key.getScope());
  }

  static String movedTo(StoredScopeKey key) {
    return "Scope '%s' is at key %d.".formatted(key.getScope(), key.getNumber());
  }

  static List<String> keptBy(Plan plan) {
    return plan.history().results().stream().map(HistoryPlan.KeptResults::name).toList();
  }

  /** By scope, and then oldest first. */
  List<StoredScopeKey> keys(String app) {
    return store
        .all(Kind.SCOPE_KEY)
        .filter(key -> key.getApp().equals(app))
        .sorted(
            Comparator.comparing(StoredScopeKey::getScope)
                .thenComparingInt(StoredScopeKey::getNumber))
        .toList();
  }

  List<StoredScopeKey> live(String app) {
    return keys(app).stream().filter(key -> key.getPhase() == Phase.LIVE).toList();
  }

  /** The latest key of each scope that has one, by the scope's name. */
  Map<String, StoredScopeKey> latest(String app) {
    Map<String, StoredScopeKey> latest = new TreeMap<>();
    live(app).forEach(key -> latest.put(key.getScope(), key));
    return latest;
  }

  Optional<StoredScopeKey> find(String app, long id) {
    return store.find(Kind.SCOPE_KEY, app, Long.toHexString(id));
  }

  void require(String app, String scope) {
    List<String> names = List.copyOf(latest(app).keySet());
    if (!names.contains(scope)) {
      throw Reason.NOT_FOUND.because(
          names.isEmpty()
              ? "app " + app + " keeps no results in history, so it has none to share"
              : "app %s keeps no results '%s'; it keeps %s"
                  .formatted(app, scope, Words.some(names)));
    }
  }

  /** Gives the scope its next key. */
  StoredScopeKey rotate(String app, String scope, String actor) {
    int last =
        keys(app).stream()
            .filter(key -> key.getScope().equals(scope))
            .mapToInt(StoredScopeKey::getNumber)
            .max()
            .orElse(0);
    StoredScopeKey next =
        StoredScopeKey.newBuilder()
            .setApp(app)
            .setScope(scope)
            .setNumber(last + 1)
            .setId(AppKeys.newKeySetId())
            .setSecret(App.randomBytes(AppKeys.SECRET_BYTES))
            .setCreatedMillis(store.nowMillis())
            .build();
    store.put(next.toBuilder());
    record(next);
    store.audit(actor, "make-scope-key", app, label(next));
    return next;
  }

  /** Marks the scope's keys as exposed, and moves it to a fresh one. Empty if it has none left. */
  Optional<StoredScopeKey> leaveBehind(String app, String scope, String actor) {
    List<StoredScopeKey> earlier =
        live(app).stream().filter(key -> key.getScope().equals(scope)).toList();
    earlier.stream()
        .filter(key -> !key.getExposed())
        .forEach(key -> store.put(key.toBuilder().setExposed(true)));
    return earlier.isEmpty() ? Optional.empty() : Optional.of(rotate(app, scope, actor));
  }

  /** Drops the secret. The caller replaces the wrapping key. */
  void erase(App app, StoredScopeKey key, String actor) {
    store.put(key.toBuilder().setPhase(Phase.DESTROYED).clearSecret());
    store.audit(actor, "destroy", app.name(), label(key));
    app.forget(key.getId());
  }

  void record(StoredScopeKey key) {
    ledger.accept(LedgerEntry.newBuilder().setScopeKey(key.toBuilder().clearSecret()));
  }
}
