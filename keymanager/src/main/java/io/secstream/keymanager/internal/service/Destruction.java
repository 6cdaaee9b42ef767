package io.secstream.keymanager.internal.service;

import io.secstream.keymanager.internal.store.KeyStore;
import io.secstream.keymanager.internal.store.Kind;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.keys.client.KeyServiceException.Reason;
import io.secstream.protocol.internal.wire.DestroyRequest;
import io.secstream.protocol.internal.wire.LogPosition;
import io.secstream.protocol.internal.wire.Report;
import io.secstream.protocol.internal.wire.StoredBackup;
import io.secstream.protocol.internal.wire.StoredEpoch;
import io.secstream.protocol.internal.wire.StoredEpoch.Phase;
import io.secstream.protocol.internal.wire.StoredScopeKey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/** Forgets epochs and scope keys for good, once nothing needs them. */
final class Destruction {
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(300);

  private static final Duration PATIENCE_UNASKED = Duration.ofSeconds(3);

  private final Parts parts;
  private final KeyStore store;
  private final Registry registry;
  private final Cloud cloud;
  private final StoredNeeds stored;

  Destruction(Parts parts) {
    this.parts = parts;
    this.store = parts.store();
    this.registry = parts.registry();
    this.cloud = parts.cloud();
    this.stored = new StoredNeeds(parts.history());
  }

  Report destroy(Caller caller, App app, DestroyRequest request) {
    List<StoredEpoch> epochs = store.call(() -> chosen(app, request));
    Report.Builder report = Report.newBuilder();
    for (StoredEpoch epoch : epochs) {
      List<String> needs = attempt(caller, app, epoch, request);
      if (needs.isEmpty()) {
        report.addAllLines(
            store.call(() -> account(Registry.label(epoch), epoch.getCreatedMillis())));
      } else {
        report.addFailures(stillNeeded(Registry.label(epoch), needs));
      }
    }
    if (epochs.isEmpty()) {
      report.addLines("No epoch is retired.");
    }
    if (request.getGroup().isEmpty()) {
      destroyScopeKeys(caller, app, patienceOf(request), report);
    }
    return report.build();
  }

  /** Goes on with each destruction that a crash, an outage or a last reading held up. */
  void resume(App app) {
    Predicate<StoredEpoch> unfinished =
        epoch ->
            epoch.getPhase() == Phase.DESTROYING
                || (epoch.getPhase() == Phase.DESTROYED && !epoch.getWithdrawn());
    for (StoredEpoch epoch : store.call(() -> registry.epochs(app, unfinished))) {
      if (needs(app, epoch, Envelopes::close, epoch.getAbandonLate(), PATIENCE_UNASKED).isEmpty()) {
        app.inTurn(() -> finish(app, epoch));
      }
    }
  }

  /**
   * The last key of a scope goes only once the scope is no longer kept, and history has none of it.
   */
  private void destroyScopeKeys(Caller caller, App app, Duration patience, Report.Builder report) {
    Scopes scopes = parts.scopes();
    Set<String> inUse = new HashSet<>();
    Set<StoredScopeKey> latest = new HashSet<>();
    List<StoredScopeKey> keys = new ArrayList<>();
    // In the app's turn, its plan is the one that the store has.
    app.inTurn(
        () ->
            store.run(
                () -> {
                  inUse.addAll(Scopes.keptBy(app.plan()));
                  latest.addAll(scopes.latest(app.name()).values());
                  keys.addAll(scopes.live(app.name()));
                }));
    for (StoredScopeKey key : keys) {
      if (latest.contains(key) && inUse.contains(key.getScope())) {
        continue;
      }
      List<String> needs = stored.of(app, key.getId(), patience);
      if (needs.isEmpty()) {
        report.addAllLines(store.call(() -> erase(caller, app, key)));
        parts.errands().writeLedger();
      } else if (!latest.contains(key)) {
        inUse.add(key.getScope());
        report.addFailures(stillNeeded(Scopes.label(key), needs));
      }
    }
  }

  private List<String> erase(Caller caller, App app, StoredScopeKey key) {
    parts.scopes().erase(app, key, caller.actor());
    parts.scopes().record(key.toBuilder().setPhase(StoredScopeKey.Phase.DESTROYED).build());
    store.replaceWrappingKey();
    return account(Scopes.label(key), key.getCreatedMillis());
  }

  private static String stillNeeded(String label, List<String> needs) {
    return "%s is still needed by:\n  %s".formatted(label, String.join("\n  ", needs));
  }

  private static Duration patienceOf(DestroyRequest request) {
    return Duration.ofMillis(Integer.toUnsignedLong(request.getPatienceMillis()));
  }

  private List<StoredEpoch> chosen(App app, DestroyRequest request) {
    Ledger.requireRead(store);
    if (request.getGroup().isEmpty()) {
      return registry.epochs(
          app,
          epoch ->
              Set.of(Phase.RETIRING, Phase.RETIRED, Phase.DESTROYING).contains(epoch.getPhase()));
    }
    String group = registry.group(app, request.getGroup()).getName();
    StoredEpoch epoch =
        registry
            .epoch(app, group, request.getEpoch())
            .orElseThrow(
                () ->
                    Reason.NOT_FOUND.because(
                        "group %s has no epoch %d; 'secstream keys status' lists them"
                            .formatted(group, request.getEpoch())));
    if (Registry.isGone(epoch)) {
      throw Reason.CONFLICT.because(Registry.label(epoch) + " is gone already");
    }
    if (epoch.getPhase() == Phase.ACTIVE || epoch.getPhase() == Phase.PREPARING) {
      throw Reason.CONFLICT.because(
          Registry.label(epoch)
              + " is needed by its devices, as it is the latest; rotate the group first");
    }
    return List.of(epoch);
  }

  /** Returns what needs the epoch. The app's turn is let go while waiting, for urgent rotations. */
  private List<String> attempt(Caller caller, App app, StoredEpoch epoch, DestroyRequest request) {
    Duration patience = patienceOf(request);
    List<String> needs = store.call(() -> stragglers(epoch));
    if (needs.isEmpty() && Registry.isOpen(epoch)) {
      // Readings that came after it was retired have begun new sums under it.
      needs = needs(app, epoch, Envelopes::retire, request.getAbandonLate(), patience);
    }
    if (!needs.isEmpty()) {
      return needs;
    }
    app.inTurn(
        () ->
            store.run(
                () -> {
                  if (!Registry.isGone(current(app, epoch))) {
                    store.put(
                        current(app, epoch).toBuilder()
                            .setPhase(Phase.DESTROYING)
                            .setAbandonLate(request.getAbandonLate()));
                    store.audit(caller.actor(), "close", app.name(), Registry.label(epoch));
                  }
                }));
    needs = needs(app, epoch, Envelopes::close, request.getAbandonLate(), patience);
    if (needs.isEmpty()) {
      app.inTurn(() -> finish(app, epoch));
    }
    return needs;
  }

  private List<String> stragglers(StoredEpoch epoch) {
    int count = parts.holders().count(epoch.getKeySet());
    return count == 0 || !Registry.isOpen(epoch)
        ? List.of()
        : List.of(
            "%s that may still send under it: %s; wait for them, or revoke them"
                .formatted(
                    Words.counted(count, "device"),
                    Words.some(parts.holders().names(epoch.getKeySet()))));
  }

  /**
   * Writes the mark, and says what before it needs the epoch. What is on its way to the trusted
   * tier gets a little time to arrive.
   */
  private List<String> needs(
      App app,
      StoredEpoch epoch,
      BiFunction<Long, Long, byte[]> mark,
      boolean abandonLate,
      Duration patience) {
    List<LogPosition> marks = new ArrayList<>();
    app.inTurn(() -> marks.addAll(Closures.mark(parts, app, epoch, mark)));
    long deadline = System.nanoTime() + patience.toNanos();
    while (!store.call(() -> Registry.isGone(current(app, epoch)))) {
      List<Cloud.Use> uses =
          cloud.usesOf(app.plan(), epoch.getKeySet(), marks).stream()
              .filter(use -> !(use.late() && abandonLate))
              .toList();
      if (uses.isEmpty() && store.call(() -> parts.shelves().hasKeptStreams(app.name()))) {
        return stored.of(app, epoch.getKeySet(), patience);
      }
      if (uses.stream().allMatch(Cloud.Use::late) || System.nanoTime() - deadline >= 0) {
        return uses.stream().map(Cloud.Use::description).toList();
      }
      try {
        Thread.sleep(BETWEEN_LOOKS.toMillis());
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw Reason.UNAVAILABLE.because("the key manager is stopping", e);
      }
    }
    return List.of();
  }

  private void finish(App app, StoredEpoch epoch) {
    store.run(
        () -> {
          if (!Registry.isGone(current(app, epoch))) {
            parts.errands().record(erase(store, app, current(app, epoch), store.nowMillis()));
          }
        });
    parts.errands().writeLedger();
    cloud.withdraw(app.plan(), epoch.getKeySet());
    store.run(() -> store.put(current(app, epoch).toBuilder().setWithdrawn(true)));
  }

  /** Drops the secret, and replaces the key that any remnant of it on the disk is sealed under. */
  static StoredEpoch.Builder erase(KeyStore store, App app, StoredEpoch epoch, long timeMillis) {
    StoredEpoch.Builder destroyed =
        epoch.toBuilder().setPhase(Phase.DESTROYED).clearSecret().setDestroyedMillis(timeMillis);
    store.put(destroyed);
    store.replaceWrappingKey();
    store.audit(Caller.SERVER, "destroy", app.name(), Registry.label(epoch));
    app.forget(epoch.getKeySet());
    return destroyed;
  }

  private List<String> account(String label, long createdMillis) {
    List<String> lines =
        new ArrayList<>(List.of("Destroyed " + label + ", and replaced the wrapping key."));
    List<String> backups =
        store
            .all(Kind.BACKUP)
            .filter(backup -> backup.getTimeMillis() >= createdMillis)
            .sorted(Comparator.comparingLong(StoredBackup::getTimeMillis))
            .map(backup -> "  " + backup.getName() + ", of " + Words.time(backup.getTimeMillis()))
            .toList();
    lines.add(
        backups.isEmpty()
            ? "No backup that the store knows of holds it."
            : "These backups still hold it, so delete them and their copies:");
    lines.addAll(backups);
    return lines;
  }

  private StoredEpoch current(App app, StoredEpoch epoch) {
    return registry.epoch(app, epoch.getGroup(), epoch.getNumber()).orElseThrow();
  }
}
