package io.secstream.keymanager.internal;

import io.secstream.crypto.key.AesGcm;
import io.secstream.crypto.key.PaillierPrivateKey;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import io.secstream.protocol.internal.keys.ingress.IngressKey;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.keys.secret.TrustedBundle;
import io.secstream.protocol.internal.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** An app's key sets in memory alone, for the testkit. */
public final class KeyManager {
  private volatile AppKeys keys;
  private final List<KeySet> keySets = new ArrayList<>();

  public KeyManager(Plan plan) {
    this.keys = withNewSecrets(plan, AppKeys::fullPaillierKey);
  }

  /** For tests, which may use short keys. */
  public KeyManager(Plan plan, Function<SecretBytes, PaillierPrivateKey> paillierFromSeed) {
    this.keys = withNewSecrets(plan, (scheme, seed) -> paillierFromSeed.apply(seed));
  }

  /** Later key sets serve this plan's contracts. */
  public synchronized void upgrade(Plan next) {
    keys = keys.upgradedTo(next);
  }

  /** Makes the key set of the group's next epoch; the first is epoch 1. */
  public synchronized KeySet newEpoch(String group) {
    int epoch = 1 + (int) keySets.stream().filter(each -> each.group().equals(group)).count();
    KeySet keySet =
        keys.keySet(AppKeys.newKeySetId(), group, epoch, SecretBytes.random(AppKeys.SECRET_BYTES));
    keySets.add(keySet);
    return keySet;
  }

  public DeviceBundle forDevice(String name, List<String> streams, KeySet keySet) {
    // A misspelt stream would pass for one that an upgrade has removed.
    streams.forEach(keys.planOf(keySet)::contract);
    return keys.forDevice(name, streams, own(keySet));
  }

  public IngressKey ingressKey() {
    return keys.ingressKey();
  }

  public PublicKeySet forCloud(KeySet keySet) {
    return keys.forCloud(own(keySet));
  }

  public synchronized TrustedBundle forTrustedTier() {
    return forTrustedTier(Set.of());
  }

  /** Without the key sets of these ids, which it names as destroyed. */
  public synchronized TrustedBundle forTrustedTier(Set<Long> gone) {
    return keys.forTrustedTier(
        keySets.stream().filter(keySet -> !gone.contains(keySet.id())).toList(), gone);
  }

  /** The trusted tier could never open what was encrypted under another manager's key set. */
  private synchronized KeySet own(KeySet keySet) {
    if (!keySets.contains(keySet)) {
      throw new IllegalArgumentException(keySet + " was made by another key manager");
    }
    return keySet;
  }

  private static AppKeys withNewSecrets(Plan plan, KeySet.PaillierKeys paillierFromSeed) {
    return new AppKeys(
        plan,
        SecretBytes.random(AppKeys.SECRET_BYTES),
        SecretBytes.random(AesGcm.KEY_BYTES),
        paillierFromSeed);
  }
}
