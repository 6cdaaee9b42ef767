package io.secstream.crypto.evaluate;

import io.secstream.crypto.Backend;
import io.secstream.crypto.internal.evaluate.CiphertextGroup;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;

/** One group for each key and back end, since setting one up takes milliseconds. */
final class PaillierGroups {
  private static final Map<PaillierPublicKey, Map<Backend, CiphertextGroup>> GROUPS =
      Collections.synchronizedMap(new WeakHashMap<>());

  private PaillierGroups() {}

  static CiphertextGroup of(PaillierPublicKey key, Backend backend) {
    return GROUPS
        .computeIfAbsent(key, unused -> new ConcurrentHashMap<>())
        .computeIfAbsent(backend, unused -> new CiphertextGroup(key.modulus(), backend));
  }
}
