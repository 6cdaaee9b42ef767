package io.secstream.testkit.internal;

import static java.util.Objects.requireNonNull;

import io.secstream.crypto.SlotLayout;
import io.secstream.crypto.internal.key.ShortKeys;
import io.secstream.keymanager.internal.KeyManager;
import io.secstream.keymanager.internal.KeySet;
import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import io.secstream.protocol.internal.keys.ingress.IngressKey;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.keys.secret.TrustedBundle;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A driver's key manager: the groups of devices, their key sets, and what each party holds of them.
 */
final class GroupKeys {
  private static final int KEY_BITS = 1024;

  private final KeyManager manager;

  /** By group, the key set that its devices get now. */
  private final List<KeySet> active = new ArrayList<>();

  private final List<KeySet> epochs = new ArrayList<>();
  private final List<PublicKeySet> published = new ArrayList<>();
  private final Map<String, Integer> movedDevices = new HashMap<>();
  private final Map<Long, Long> successors = new HashMap<>();
  private final Set<Long> lost = new HashSet<>();
  private TrustedBundle trusted;

  GroupKeys(Plan plan, int groupCount) {
    manager =
        fitsShortKeys(plan)
            ? new KeyManager(plan, secret -> ShortKeys.paillier(secret, KEY_BITS))
            : new KeyManager(plan);
    for (int group = 0; group < groupCount; group++) {
      active.add(newEpoch(group));
    }
    trusted = manager.forTrustedTier();
  }

  int groupCount() {
    return active.size();
  }

  KeySet activeIn(int group) {
    return active.get(group);
  }

  /** All key sets that have not been destroyed. */
  List<KeySet> epochs() {
    return List.copyOf(epochs);
  }

  long successorOf(long keySet) {
    return requireNonNull(successors.get(keySet), "the key set has not been rotated");
  }

  IngressKey ingressKey() {
    return manager.ingressKey();
  }

  List<PublicKeySet> forCloud() {
    return List.copyOf(published);
  }

  TrustedBundle forTrustedTier() {
    return trusted;
  }

  /** Under its group's active key set. Its name picks the group, unless it has been moved. */
  DeviceBundle forDevice(String device, String stream) {
    int group = movedDevices.getOrDefault(device, Math.floorMod(device.hashCode(), active.size()));
    return manager.forDevice(device, List.of(stream), active.get(group));
  }

  DeviceBundle forTable(String table, KeySet keySet) {
    return manager.forDevice("", List.of(table), keySet);
  }

  void move(String device, int group) {
    movedDevices.put(device, group);
  }

  /** Returns the id of the key set that the group had. */
  long rotate(int group) {
    long old = active.set(group, newEpoch(group)).id();
    successors.put(old, active.get(group).id());
    trusted = manager.forTrustedTier(lost);
    return old;
  }

  /** Publishes every key set anew, with the constants of the app's next version. */
  void upgrade(Plan next) {
    manager.upgrade(next);
    published.clear();
    epochs.forEach(keySet -> published.add(manager.forCloud(keySet)));
  }

  void lose(long keySet) {
    lost.add(keySet);
    trusted = manager.forTrustedTier(lost);
  }

  void destroy(long keySet) {
    lose(keySet);
    epochs.removeIf(epoch -> epoch.id() == keySet);
    published.removeIf(keys -> keys.id() == keySet);
  }

  private KeySet newEpoch(int group) {
    KeySet keySet = manager.newEpoch("group-" + group);
    published.addAll(PublicKeySet.parseBundle(manager.forCloud(keySet).toBundle()));
    epochs.add(keySet);
    return keySet;
  }

  /** The compiler fills ciphertexts of the real size. */
  private static boolean fitsShortKeys(Plan plan) {
    return plan.contracts().stream()
        .flatMap(contract -> contract.columns().stream())
        .noneMatch(
            column ->
                column instanceof Column.Packed packed
                    && packed.key().scheme().isPaillier()
                    && packed.totalBits() > SlotLayout.capacityBits(KEY_BITS));
  }
}
