package io.secstream.keymanager.internal.service;

import com.google.protobuf.ByteString;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.keymanager.internal.AppKeys;
import io.secstream.keymanager.internal.KeySet;
import io.secstream.protocol.internal.keys.ingress.IngressKey;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.PlanJson;
import io.secstream.protocol.internal.wire.StoredApplication;
import io.secstream.protocol.internal.wire.StoredEpoch;
import io.secstream.protocol.internal.wire.StoredScopeKey;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;

/** One app's plan and derived keys, which are costly to make and so are kept. Thread-safe. */
final class App {
  private volatile AppKeys keys;
  private final Map<Long, KeySet> keySets = new ConcurrentHashMap<>();
  private final Map<Long, ScopeKey> scopeKeys = new ConcurrentHashMap<>();

  /** Held, before the store's lock, by whatever changes the app's epochs or tables in Kafka. */
  private final ReentrantLock cloudWork = new ReentrantLock(true);

  App(StoredApplication stored) {
    keys =
        new AppKeys(
            PlanJson.read(stored.getDefinition().getPlan()),
            secret(stored.getPseudonymKey()),
            secret(stored.getSealingKey()));
  }

  static SecretBytes secret(ByteString bytes) {
    return SecretBytes.copyOf(bytes.toByteArray());
  }

  static ByteString randomBytes(int size) {
    return ByteString.copyFrom(SecretBytes.random(size).reveal());
  }

  String name() {
    return plan().app();
  }

  Plan plan() {
    return keys.plan();
  }

  IngressKey ingressKey() {
    return keys.ingressKey();
  }

  AppKeys keys() {
    return keys;
  }

  /** Call it within the store's lock, so that an epoch being destroyed does not come back. */
  KeySet keySet(StoredEpoch epoch) {
    return keySets.computeIfAbsent(
        epoch.getKeySet(),
        id ->
            keys.keySet(
                id,
                epoch.getGroup(),
                epoch.getNumber(),
                epoch.getGeneration(),
                secret(epoch.getSecret())));
  }

  /** Call it within the store's lock, for the same reason. */
  ScopeKey scopeKey(StoredScopeKey key) {
    return scopeKeys.computeIfAbsent(key.getId(), id -> new ScopeKey(secret(key.getSecret())));
  }

  /** Call it once the store has the plan. */
  void upgrade(Plan next) {
    keys = keys.upgradedTo(next);
  }

  void forget(long id) {
    keySets.remove(id);
    scopeKeys.remove(id);
  }

  void inTurn(Runnable work) {
    cloudWork.lock();
    try {
      work.run();
    } finally {
      cloudWork.unlock();
    }
  }
}
