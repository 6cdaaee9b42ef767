package io.secstream.keymanager.internal.service;

import io.secstream.keymanager.internal.store.KeyStore;
import io.secstream.keymanager.internal.store.Kind;
import io.secstream.protocol.internal.wire.StoredDevice;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes devices to the store, and counts how many hold each key set. Use it within the lock. */
final class Holders {
  private final KeyStore store;
  private final Map<Long, Integer> counts = new HashMap<>();

  Holders(KeyStore store) {
    this.store = store;
    store.run(() -> store.all(Kind.DEVICE).forEach(device -> count(device.getHoldsList(), 1)));
  }

  void put(StoredDevice.Builder device) {
    store
        .find(Kind.DEVICE, device.getApp(), device.getName())
        .ifPresent(old -> count(old.getHoldsList(), -1));
    store.put(device);
    count(device.getHoldsList(), 1);
  }

  int count(long keySet) {
    return counts.getOrDefault(keySet, 0);
  }

  List<String> names(long keySet) {
    return store
        .all(Kind.DEVICE)
        .filter(device -> device.getHoldsList().contains(keySet))
        .map(StoredDevice::getName)
        .sorted()
        .toList();
  }

  private void count(List<Long> keySets, int step) {
    keySets.forEach(keySet -> counts.merge(keySet, step, (a, b) -> a + b == 0 ? null : a + b));
  }
}
