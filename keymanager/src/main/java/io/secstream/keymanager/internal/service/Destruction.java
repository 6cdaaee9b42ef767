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
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/** Forgets epochs for good, once nothing needs them. */
final class Destruction {
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(300);

  private static final Duration PATIENCE_UNASKED = Duration.ofSeconds(3);

  private final Parts parts;
  private final KeyStore store;
  private final Registry registry;
  private final Cloud cloud;

  Destruction(Parts parts) {
    this.parts = parts;
    this.store = parts.store();
    this.registry = parts.registry();
    this.cloud = parts.cloud();
  }

  Report destroy(Caller caller, App app, DestroyRequest request) {
    List<StoredEpoch> epochs = store.call(() -> chosen(app, request));
    Report.Builder report = Report.newBuilder();
    for (StoredEpoch epoch : epochs) {
      List<String> needs = attempt(caller, app, epoch, request);
      if (needs.isEmpty()) {
        report.addAllLines(store.call(() -> account(epoch)));
      } else {
        report.addFailures(
            "%s is still needed by:\n  %s"
                .formatted(Registry.label(epoch), String.join("\n  ", needs)));
      }
    }
    return epochs.isEmpty() ? report.addLines("No epoch is retired.").build() : report.build();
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
    Duration patience = Duration.ofMillis(Integer.toUnsignedLong(request.getPatienceMillis()));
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

  private List<String> account(StoredEpoch epoch) {
    List<String> lines =
        new ArrayList<>(
            List.of("Destroyed " + Registry.label(epoch) + ", and replaced the wrapping key."));
    List<String> backups =
        store
            .all(Kind.BACKUP)
            .filter(backup -> backup.getTimeMillis() >= epoch.getCreatedMillis())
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
