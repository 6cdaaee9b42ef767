package io.secstream.keymanager.internal.service;

import com.google.protobuf.ByteString;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.key.AesGcm;
import io.secstream.keymanager.internal.store.KeyStore;
import io.secstream.keymanager.internal.store.Kind;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.keys.client.KeyServiceException.Reason;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.PlanJson;
import io.secstream.protocol.internal.wire.AppDefinition;
import io.secstream.protocol.internal.wire.LedgerEntry;
import io.secstream.protocol.internal.wire.StoredBackup;
import io.secstream.protocol.internal.wire.StoredCredential;
import io.secstream.protocol.internal.wire.StoredDevice;
import io.secstream.protocol.internal.wire.StoredEdition;
import io.secstream.protocol.internal.wire.StoredEpoch;
import io.secstream.protocol.internal.wire.StoredEpoch.Phase;
import io.secstream.protocol.internal.wire.StoredSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/**
 * Brings a store up to date with the ledger that it keeps in Kafka. A store that was put back to an
 * earlier state thus learns of each later upgrade, revocation, epoch, destruction, table and end of
 * a grant.
 */
final class Ledger {
  private final Parts parts;
  private final KeyStore store;
  private final Registry registry;
  private volatile boolean caughtUp;

  Ledger(Parts parts) {
    this.parts = parts;
    this.store = parts.store();
    this.registry = parts.registry();
  }

  /** Call it within the store's lock. */
  static void requireRead(KeyStore store) {
    if (store.settings().getRestored()) {
      throw Reason.UNAVAILABLE.because(
          "the store was restored, and gives out nothing until it has read its ledger in Kafka; 'secstream keys status' says why it has not");
    }
  }

  /**
   * Reads the ledger once after each start, since a copy of the file may have been put back without
   * {@code keys restore}. Until it has, an epoch's number could be given twice.
   */
  void catchUp() {
    if (!caughtUp) {
      read();
    }
  }

  private synchronized void read() {
    if (caughtUp) {
      return;
    }
    StoredSettings settings = store.call(store::settings);
    List<LedgerEntry> entries = open(parts.cloud().readLedger(settings.getStoreId()), settings);
    boolean incomplete = entries.size() < settings.getLedgerEntries();
    if (incomplete && settings.getRestored()) {
      throw Reason.UNAVAILABLE.because(
          "this Kafka lacks the store's ledger, or a part of it; check the configuration or, if it is lost, restore again with --without-ledger");
    }
    store.run(
        () -> {
          // Before the upgrades, so that a scope that one adds takes no number that it has had.
          SharingFacts sharing = new SharingFacts(parts);
          entries.forEach(sharing::learn);
          entries.stream()
              .filter(LedgerEntry::hasUpgrade)
              .forEach(entry -> learn(entry.getUpgrade()));
          // Epochs come next, so that a revocation bars all that its device may have held.
          entries.stream().filter(LedgerEntry::hasEpoch).forEach(entry -> learn(entry.getEpoch()));
          for (LedgerEntry entry : entries) {
            switch (entry.getFactCase()) {
              case REVOKED_DEVICE -> learn(entry.getRevokedDevice());
              case REVOKED_CREDENTIAL -> learnRevoked(entry.getRevokedCredential());
              case EDITION -> learn(entry.getEdition());
              case BACKUP -> learn(entry.getBackup());
              case EPOCH, UPGRADE, SCOPE_KEY, GRANT, GROUP_CHANGE, EXPOSURE, FACT_NOT_SET -> {}
            }
          }
          sharing.conclude(settings.getRestored());
          store.put(
              store.settings().toBuilder().setRestored(false).setLedgerEntries(entries.size()));
          if (settings.getRestored()) {
            store.audit(Caller.SERVER, "read-ledger", "", Words.counted(entries.size(), "record"));
          }
          if (incomplete || entries.isEmpty()) {
            rewrite();
            sharing.recordAll();
          }
        });
    caughtUp = true;
  }

  /** For a Kafka that has lost the ledger while the store was sound. */
  private void rewrite() {
    Errands errands = parts.errands();
    store.all(Kind.EPOCH).forEach(epoch -> errands.record(epoch.toBuilder()));
    store
        .all(Kind.DEVICE)
        .filter(StoredDevice::hasRevokedMillis)
        .forEach(device -> errands.record(LedgerEntry.newBuilder().setRevokedDevice(device)));
    store
        .all(Kind.CREDENTIAL)
        .filter(StoredCredential::getRevoked)
        .forEach(
            credential ->
                errands.record(LedgerEntry.newBuilder().setRevokedCredential(credential.getId())));
  }

  private void learn(AppDefinition fact) {
    Plan plan = PlanJson.read(fact.getPlan());
    if (store.find(Kind.APP, plan.app()).isEmpty()) {
      return;
    }
    App app = registry.app(plan.app());
    if (plan.version() > PlanJson.read(registry.stored(app).getDefinition().getPlan()).version()) {
      Registrations.replace(parts, app, fact, Caller.SERVER);
      app.upgrade(plan);
    }
  }

  private void learn(StoredBackup fact) {
    if (store.find(Kind.BACKUP, fact.getName(), Long.toString(fact.getTimeMillis())).isEmpty()) {
      store.put(fact.toBuilder());
    }
  }

  /** Others may be able to write to the topic, and what they write means nothing. */
  private static List<LedgerEntry> open(List<byte[]> records, StoredSettings settings) {
    AesGcm cipher = new AesGcm(App.secret(settings.getLedgerKey()));
    List<LedgerEntry> entries = new ArrayList<>();
    for (byte[] record : records) {
      try {
        entries.add(
            Format.LEDGER.parse(
                cipher.open(record, Errands.LEDGER_PURPOSE),
                LedgerEntry.parser(),
                LedgerEntry::getVersion));
      } catch (InvalidCiphertextException e) {
        LoggerFactory.getLogger(Ledger.class)
            .warn("The ledger's topic has a record that the key manager did not write");
      }
    }
    return entries;
  }

  private void learn(StoredEpoch fact) {
    if (store.find(Kind.APP, fact.getApp()).isEmpty()) {
      return;
    }
    App app = registry.app(fact.getApp());
    Optional<StoredEpoch> known = registry.epoch(app, fact.getGroup(), fact.getNumber());
    if (known.isEmpty()) {
      lose(app, fact);
    } else if (fact.getPhase() == Phase.DESTROYED
        && known.get().getPhase() != Phase.DESTROYED
        && known.get().getKeySet() == fact.getKeySet()) {
      Destruction.erase(store, app, known.get(), fact.getDestroyedMillis());
    }
  }

  /** The epoch before it may be the one that a revocation left behind, so no device gets that. */
  private void lose(App app, StoredEpoch fact) {
    registry.addGroup(app, fact.getGroup(), Caller.SERVER);
    registry
        .epochs(
            app,
            epoch ->
                epoch.getGroup().equals(fact.getGroup())
                    && (epoch.getPhase() == Phase.ACTIVE || epoch.getPhase() == Phase.PREPARING))
        .forEach(epoch -> store.put(epoch.toBuilder().setPhase(Phase.RETIRING)));
    store.put(
        registry.group(app, fact.getGroup()).toBuilder().clearActive().setRotationWanted(true));
    store.put(fact.toBuilder().setPhase(Phase.LOST));
    store.audit(Caller.SERVER, "lose", app.name(), Registry.label(fact));
  }

  private void learn(StoredDevice fact) {
    if (store.find(Kind.APP, fact.getApp()).isEmpty()) {
      return;
    }
    App app = registry.app(fact.getApp());
    StoredDevice known =
        store
            .find(Kind.DEVICE, app.name(), fact.getName())
            .orElse(fact.toBuilder().clearRevokedMillis().build());
    if (known.getPredecessors() < fact.getPredecessors()
        || (known.getPredecessors() == fact.getPredecessors() && !known.hasRevokedMillis())) {
      registry.addGroup(app, known.getGroup(), Caller.SERVER);
      Membership.deny(
          parts,
          app,
          known.toBuilder()
              .addAllBarred(fact.getBarredList())
              .setRevokedMillis(fact.getRevokedMillis())
              .setPredecessors(fact.getPredecessors()),
          Caller.SERVER);
    }
  }

  private void learnRevoked(ByteString id) {
    store
        .find(Kind.CREDENTIAL, Kind.hex(id))
        .filter(credential -> !credential.getRevoked())
        .ifPresent(
            credential -> {
              store.put(credential.toBuilder().setRevoked(true));
              store.audit(Caller.SERVER, "revoke", "", Credentials.actorOf(credential));
            });
  }

  private void learn(StoredEdition fact) {
    String app = fact.getTable().getApp();
    boolean known =
        store
            .all(Kind.EDITION)
            .anyMatch(
                edition ->
                    edition.getTable().getApp().equals(app)
                        && edition.getEdition() >= fact.getEdition());
    if (!known && store.find(Kind.APP, app).isPresent()) {
      store
          .all(Kind.EDITION)
          .filter(
              earlier ->
                  earlier.getStep() == StoredEdition.Step.LOST && Tables.replaces(fact, earlier))
          .toList()
          .forEach(store::remove);
      store.put(fact.toBuilder().setStep(StoredEdition.Step.LOST));
    }
  }
}
