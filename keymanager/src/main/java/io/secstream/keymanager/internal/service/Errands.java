package io.secstream.keymanager.internal.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.protobuf.ByteString;
import io.secstream.crypto.key.AesGcm;
import io.secstream.keymanager.internal.store.KeyStore;
import io.secstream.keymanager.internal.store.Kind;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.wire.LedgerEntry;
import io.secstream.protocol.internal.wire.LogPosition;
import io.secstream.protocol.internal.wire.StoredDevice;
import io.secstream.protocol.internal.wire.StoredEpoch;
import io.secstream.protocol.internal.wire.StoredErrand;
import io.secstream.protocol.internal.wire.StoredSettings;
import java.util.Comparator;
import java.util.List;

/**
 * Writes to Kafka what a change in the store has promised. An errand is stored with that change, so
 * neither a crash nor an outage loses it. Errands do not wait for a rotation: a cut is urgent.
 */
final class Errands {
  static final byte[] LEDGER_PURPOSE = "ledger".getBytes(UTF_8);

  private final KeyStore store;

  private final Holders holders;
  private final Cloud cloud;
  private long lastNumber;

  Errands(KeyStore store, Holders holders, Cloud cloud) {
    this.store = store;

    this.holders = holders;
    this.cloud = cloud;
    lastNumber = store.call(() -> lastNumberIn(store));
  }

  static long lastNumberIn(KeyStore store) {
    return store.all(Kind.ERRAND).mapToLong(StoredErrand::getNumber).max().orElse(0);
  }

  static StoredErrand.Builder toRecord(LedgerEntry.Builder fact) {
    return StoredErrand.newBuilder().setLedger(fact.setVersion(Format.LEDGER.version()));
  }

  /** Call it within the store's lock. */
  void add(App app, StoredErrand.Builder errand) {
    store.put(errand.setApp(app.name()).setNumber(++lastNumber));
  }

  /** Call it within the store's lock. */
  void record(LedgerEntry.Builder fact) {
    store.put(toRecord(fact).setNumber(++lastNumber));
  }

  void record(StoredEpoch.Builder epoch) {
    record(LedgerEntry.newBuilder().setEpoch(epoch.clone().clearSecret()));
  }

  /** Does the app's errands in order, until one fails. */
  synchronized void runFor(App app) {
    for (StoredErrand errand : pending(app.name())) {
      switch (errand.getTaskCase()) {
        case CUT -> cut(app, errand.getCut());
        case READMIT -> readmit(app, errand.getReadmit());
        case START_CLOCK -> cloud.startClock(app.plan());
        case LEDGER, TASK_NOT_SET -> throw new IllegalStateException("this is no errand of an app");
      }
      store.run(() -> store.remove(errand));
    }
  }

  synchronized void writeLedger() {
    List<StoredErrand> errands = pending("");
    if (errands.isEmpty()) {
      return;
    }
    StoredSettings settings = store.call(store::settings);
    AesGcm cipher = new AesGcm(App.secret(settings.getLedgerKey()));
    cloud.appendToLedger(
        settings.getStoreId(),
        errands.stream()
            .map(errand -> cipher.seal(errand.getLedger().toByteArray(), LEDGER_PURPOSE))
            .toList());
    store.run(
        () -> {
          errands.forEach(store::remove);
          store.put(
              store.settings().toBuilder()
                  .setLedgerEntries(store.settings().getLedgerEntries() + errands.size()));
        });
  }

  private void cut(App app, String name) {
    ByteString pseudonym = app.keys().pseudonym(name);
    List<LogPosition> cuts =
        cloud.markDevice(app.plan(), app.ingressKey(), pseudonym, Envelopes.cut(pseudonym));
    store.run(
        () -> {
          holders.put(device(app, name).toBuilder().clearCuts().addAllCuts(cuts));
          store.audit(Caller.SERVER, "cut", app.name(), name + " at " + describe(cuts));
        });
  }

  private void readmit(App app, String name) {
    StoredDevice device = store.call(() -> device(app, name));
    if (!device.hasRevokedMillis()) {
      ByteString pseudonym = app.keys().pseudonym(name);
      cloud.markDevice(
          app.plan(),
          app.ingressKey(),
          pseudonym,
          Envelopes.readmit(pseudonym, device.getBarredList()));
    }
  }

  /** Whether the device's readings would still be cut off. Call it within the store's lock. */
  boolean awaitsReadmission(StoredDevice device) {
    return device.getPredecessors() > 0
        && store
            .all(Kind.ERRAND)
            .anyMatch(
                errand ->
                    errand.hasReadmit()
                        && errand.getApp().equals(device.getApp())
                        && errand.getReadmit().equals(device.getName()));
  }

  static String describe(List<LogPosition> cuts) {
    return cuts.stream()
        .map(
            cut ->
                "offset %s of %s, partition %s"
                    .formatted(cut.getOffset(), cut.getTopic(), cut.getPartition()))
        .collect(joining("; "));
  }

  private StoredDevice device(App app, String name) {
    return store.find(Kind.DEVICE, app.name(), name).orElseThrow();
  }

  private List<StoredErrand> pending(String app) {
    return store.call(
        () ->
            store
                .all(Kind.ERRAND)
                .filter(errand -> errand.getApp().equals(app))
                .sorted(Comparator.comparingLong(StoredErrand::getNumber))
                .toList());
  }
}
