package io.secstream.keymanager.internal.service;

import com.google.protobuf.ByteString;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.keymanager.internal.AppKeys;
import io.secstream.keymanager.internal.KeySet;
import io.secstream.keymanager.internal.authority.KeyPairs;
import io.secstream.keymanager.internal.store.KeyStore;
import io.secstream.protocol.internal.codec.Contracts;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.history.Passes;
import io.secstream.protocol.internal.keys.client.KeyServiceException;
import io.secstream.protocol.internal.keys.client.KeyServiceException.Reason;
import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.wire.AppRequest;
import io.secstream.protocol.internal.wire.Contract;
import io.secstream.protocol.internal.wire.HistoryKeyReply;
import io.secstream.protocol.internal.wire.HistoryKeyRequest;
import io.secstream.protocol.internal.wire.HistoryKeyState;
import io.secstream.protocol.internal.wire.HistoryReply;
import io.secstream.protocol.internal.wire.KeptContract;
import io.secstream.protocol.internal.wire.ScopeState;
import io.secstream.protocol.internal.wire.StoredEpoch;
import io.secstream.protocol.internal.wire.StoredScopeKey;
import io.secstream.protocol.internal.wire.StoredSettings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gives the trusted tier what it needs to read, write and re-key an app's history. */
final class HistoryKeys {
  private final Parts parts;
  private final KeyStore store;
  private final Registry registry;
  private final Scopes scopes;
  private final Ledger ledger;

  HistoryKeys(Parts parts, Ledger ledger) {
    this.ledger = ledger;
    this.parts = parts;
    this.store = parts.store();
    this.registry = parts.registry();
    this.scopes = parts.scopes();
  }

  HistoryReply describe(AppRequest request) {
    App app = store.call(() -> registry.app(request.getApp()));
    if (!store.call(() -> scopes.live(app.name())).isEmpty()) {
      // In a file that was put back, a scope's latest key may be one that a revocation left behind.
      ledger.catchUp();
    }
    HistoryReply.Builder reply = HistoryReply.newBuilder();
    Map<StoredScopeKey, ScopeKey> kept = new LinkedHashMap<>();
    StoredSettings settings =
        store.call(
            () -> {
              reply
                  .setApp(app.name())
                  .setTimezone(app.plan().timezone().getId())
                  .addAllContracts(parts.shelves().of(app.name()).getContractsList());
              addKeySets(app, reply);
              Map<String, StoredScopeKey> latest = scopes.latest(app.name());
              for (StoredScopeKey key : scopes.live(app.name())) {
                reply
                    .addKeysBuilder()
                    .setKey(key.getId())
                    .setLabel(Scopes.label(key))
                    .setSuccessor(latest.getOrDefault(key.getScope(), key).getId())
                    .setExposed(key.getExposed());
              }
              latest.keySet().retainAll(Scopes.keptBy(app.plan()));
              latest.values().forEach(key -> kept.put(key, app.scopeKey(key)));
              return store.settings();
            });
    kept.forEach(
        (stored, key) ->
            reply.addScopes(
                ScopeState.newBuilder()
                    .setName(stored.getScope())
                    .setKey(stored.getId())
                    .setPublicKey(key.publicKey())));
    return reply
        .setPass(
            Passes.issue(
                reply.getApp(), KeyPairs.signing(settings.getSignersList()), store.nowMillis()))
        .build();
  }

  HistoryKeyReply open(HistoryKeyRequest request) {
    App app = store.call(() -> registry.app(request.getApp()));
    if (request.getKey() == Envelopes.NO_KEY_SET) {
      return reply(app.keys().forTrustedTier(List.of(), Set.of()).toBytes(), ByteString.EMPTY);
    }
    // A file that was put back may have a key that has since been destroyed.
    ledger.catchUp();
    if (request.getContract() == 0) {
      ScopeKey key = store.call(() -> app.scopeKey(scopeKey(app, request.getKey())));
      return reply(key.key().toBytes(), key.publicKey());
    }
    DeviceContract contract =
        Contracts.fromWire(store.call(() -> contract(app, request.getContract())));
    KeySet own = store.call(() -> app.keySet(epoch(app, request.getKey())));
    KeySet keySet = request.getRekeyed() ? own.rekeyed() : own;
    return reply(
        app.keys().forHistory(contract, keySet).toBytes(),
        contract.plaintext()
            ? ByteString.EMPTY
            : ByteString.copyFrom(AppKeys.forStoredSums(contract, keySet).toBundle()));
  }

  private void addKeySets(App app, HistoryReply.Builder reply) {
    Set<Long> exposed = parts.exposures().of(app.name());
    for (StoredEpoch epoch : registry.epochs(app, Bundles::mayHaveReadings)) {
      reply.addKeys(
          HistoryKeyState.newBuilder()
              .setKey(epoch.getKeySet())
              .setLabel(Registry.label(epoch))
              .setSuccessor(registry.active(app, epoch.getGroup()).orElse(epoch).getKeySet())
              .setExposed(exposed.contains(epoch.getKeySet())));
    }
  }

  private Contract contract(App app, long id) {
    return parts.shelves().of(app.name()).getContractsList().stream()
        .map(KeptContract::getContract)
        .filter(contract -> contract.getId() == id)
        .findAny()
        .orElseThrow(
            () ->
                Reason.NOT_FOUND.because(
                    "app %s has never kept contract %016x".formatted(app.name(), id)));
  }

  private StoredEpoch epoch(App app, long id) {
    StoredEpoch epoch =
        registry
            .epochs(
                app,
                each -> each.getKeySet() == id && each.getPhase() != StoredEpoch.Phase.PREPARING)
            .stream()
            .findAny()
            .orElseThrow(
                () ->
                    Reason.NOT_FOUND.because(
                        "app " + app.name() + " has no " + PublicKeySet.label(id)));
    if (Registry.isGone(epoch)) {
      throw gone(Registry.label(epoch), epoch.getPhase() == StoredEpoch.Phase.LOST);
    }
    return epoch;
  }

  private StoredScopeKey scopeKey(App app, long id) {
    StoredScopeKey key =
        scopes
            .find(app.name(), id)
            .orElseThrow(
                () ->
                    Reason.NOT_FOUND.because(
                        "app %s has no scope key %016x".formatted(app.name(), id)));
    if (key.getPhase() != StoredScopeKey.Phase.LIVE) {
      throw gone(Scopes.label(key), key.getPhase() == StoredScopeKey.Phase.LOST);
    }
    return key;
  }

  private static KeyServiceException gone(String label, boolean lost) {
    return Reason.NOT_FOUND.because(
        label
            + (lost ? " is lost, as it is newer than the restored backup" : " has been destroyed"));
  }

  private static HistoryKeyReply reply(SecretBytes secret, ByteString publicKeys) {
    return HistoryKeyReply.newBuilder()
        .setSecret(ByteString.copyFrom(secret.reveal()))
        .setPublicKeys(publicKeys)
        .build();
  }
}
