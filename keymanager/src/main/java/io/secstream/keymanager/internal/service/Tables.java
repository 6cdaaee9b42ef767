package io.secstream.keymanager.internal.service;

import io.secstream.keymanager.internal.KeySet;
import io.secstream.keymanager.internal.store.KeyStore;
import io.secstream.keymanager.internal.store.Kind;
import io.secstream.protocol.internal.keys.client.KeyServiceException.Reason;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.TablePlan;
import io.secstream.protocol.internal.wire.LedgerEntry;
import io.secstream.protocol.internal.wire.StoredEdition;
import io.secstream.protocol.internal.wire.StoredEdition.Step;
import io.secstream.protocol.internal.wire.TableRequest;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Keeps each table's editions, so that every key set of the app has them. Use it in the app's turn.
 */
final class Tables {
  private final Parts parts;
  private final KeyStore store;
  private final Registry registry;
  private final Errands errands;
  private final Cloud cloud;

  Tables(Parts parts) {
    this.parts = parts;
    this.store = parts.store();
    this.registry = parts.registry();
    this.errands = parts.errands();
    this.cloud = parts.cloud();
  }

  /** Stores the edition, which {@link #publishPending} then gives to the cloud. */
  void add(Caller caller, App app, TableRequest table) {
    if (app.plan().tables().stream().noneMatch(known -> known.name().equals(table.getTable()))) {
      throw Reason.NOT_FOUND.because(
          "app %s has no table '%s'".formatted(app.name(), table.getTable()));
    }
    cloud.checkTable(app.plan(), table);
    store.run(
        () -> {
          Ledger.requireRead(store);
          // By the clock, so that an edition of an earlier app of this name, still in Redis,
          // is never taken for this one.
          long number =
              Math.max(
                  editions(app).stream().mapToLong(StoredEdition::getEdition).max().orElse(0) + 1,
                  TimeUnit.MILLISECONDS.toMicros(store.nowMillis()));
          StoredEdition.Builder edition =
              StoredEdition.newBuilder()
                  .setEdition(number)
                  .setTable(table.toBuilder().setApp(app.name()));
          store.put(edition);
          edition.getTableBuilder().clearRows();
          errands.record(LedgerEntry.newBuilder().setEdition(edition));
          store.audit(
              caller.actor(),
              "publish-table",
              app.name(),
              table.getTable() + ", " + Words.counted(table.getRowsCount(), "row"));
        });
  }

  /**
   * Rows are never written again once they are announced, since each writing shuffles them anew.
   */
  void publishPending(App app) {
    for (StoredEdition edition : store.call(() -> editions(app))) {
      if (edition.getStep() == Step.STORED) {
        errands.writeLedger();
        Closures.closeAllWithoutTables(parts, app);
        publish(
            app,
            edition,
            store.call(
                () -> registry.epochs(app, Registry::isOpen).stream().map(app::keySet).toList()));
        store.run(() -> store.put(edition.toBuilder().setStep(Step.ENCRYPTED)));
      }
      if (edition.getStep() == Step.STORED || edition.getStep() == Step.ENCRYPTED) {
        cloud.announceTable(app.plan(), app.ingressKey(), edition);
        store.run(
            () -> {
              store.put(edition.toBuilder().setStep(Step.ANNOUNCED));
              editions(app).stream()
                  .filter(earlier -> replaces(edition, earlier))
                  .forEach(store::remove);
            });
      }
    }
  }

  /** A stream that an upgrade adds has heard of none. */
  void announceAgain(App app) {
    store.call(() -> editions(app)).stream()
        .filter(edition -> edition.getStep() == Step.ANNOUNCED)
        .forEach(edition -> cloud.announceTable(app.plan(), app.ingressKey(), edition));
  }

  /** Gives the cloud every edition that a reading under a new key set could be joined with. */
  void publishAllUnder(App app, KeySet keySet) {
    List<StoredEdition> editions = store.call(() -> editions(app));
    for (StoredEdition edition : editions) {
      if (edition.getStep() == Step.LOST) {
        long from = edition.getTable().getFromMillis();
        throw Reason.CONFLICT.because(
            "table '%s' was published after the restored backup; publish it again%s"
                .formatted(
                    edition.getTable().getTable(),
                    from == Long.MIN_VALUE
                        ? ", without --from"
                        : " with --from " + Words.time(from)));
      }
    }
    editions.forEach(edition -> publish(app, edition, List.of(keySet)));
  }

  /** Whether no pane is left for which the earlier edition holds. */
  static boolean replaces(StoredEdition later, StoredEdition earlier) {
    return earlier.getEdition() < later.getEdition()
        && earlier.getTable().getApp().equals(later.getTable().getApp())
        && earlier.getTable().getTable().equals(later.getTable().getTable())
        && earlier.getTable().getFromMillis() >= later.getTable().getFromMillis();
  }

  private void publish(App app, StoredEdition edition, List<KeySet> keySets) {
    String table = edition.getTable().getTable();
    for (Plan version : app.plan().versions()) {
      List<DeviceBundle> senders =
          keySets.stream()
              .filter(keySet -> app.keys().planOf(keySet).version() == version.version())
              .map(keySet -> app.keys().forDevice("", List.of(table), keySet))
              .filter(sender -> !sender.contracts().isEmpty())
              .toList();
      if (!senders.isEmpty()) {
        cloud.publishTable(version, edition, senders);
      }
    }
  }

  /** Without those of tables that an upgrade has removed. */
  private List<StoredEdition> editions(App app) {
    List<String> tables = app.plan().tables().stream().map(TablePlan::name).toList();
    return store
        .all(Kind.EDITION)
        .filter(edition -> tables.contains(edition.getTable().getTable()))
        .filter(edition -> edition.getTable().getApp().equals(app.name()))
        .sorted(Comparator.comparingLong(StoredEdition::getEdition))
        .toList();
  }
}
