package io.secstream.device.internal;

import io.secstream.crypto.SlotLayout;
import io.secstream.crypto.evaluate.PaillierPublicKey;
import io.secstream.crypto.key.AesSiv;
import io.secstream.crypto.key.PaillierEncryptor;
import io.secstream.protocol.internal.codec.Contracts;
import io.secstream.protocol.internal.keys.secret.HeldKeys;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.KeyFamily;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Ciphers that are costly to set up and alike for a whole group, so that the devices of one process
 * share their tables and their pools of precomputed randomness. Thread-safe.
 */
public final class SharedCiphers {
  private record KeyId(long keySet, KeyFamily family) {}

  /** An encryptor, and how many bits of slots its plaintexts hold. */
  record Paillier(PaillierEncryptor encryptor, int capacityBits) {}

  private final Map<KeyId, Paillier> paillier = new ConcurrentHashMap<>();
  private final Map<KeyId, AesSiv> deterministic = new ConcurrentHashMap<>();
  private final Map<DeviceContract, Long> contractIds = new ConcurrentHashMap<>();

  /**
   * Tops each pool up towards {@code target} by at most {@code slice} values.
   *
   * @return whether there was anything to do
   */
  public boolean precompute(int slice, int target) {
    int made = 0;
    for (Paillier key : paillier.values()) {
      int wanted = Math.min(slice, target - key.encryptor().pooled());
      made += wanted > 0 ? key.encryptor().precompute(wanted) : 0;
    }
    return made > 0;
  }

  /** The fewest precomputed values that any pool holds; zero if there is no pool. */
  public int pooled() {
    return paillier.values().stream().mapToInt(key -> key.encryptor().pooled()).min().orElse(0);
  }

  Paillier paillier(HeldKeys keys, KeyFamily family) {
    return paillier.computeIfAbsent(
        new KeyId(keys.id(), family),
        absent -> {
          PaillierPublicKey key = PaillierPublicKey.parse(keys.get(family).reveal());
          return new Paillier(
              new PaillierEncryptor(key), SlotLayout.capacityBits(key.modulusBits()));
        });
  }

  AesSiv deterministic(HeldKeys keys, KeyFamily family) {
    return deterministic.computeIfAbsent(
        new KeyId(keys.id(), family), absent -> new AesSiv(keys.get(family)));
  }

  long contractId(DeviceContract contract) {
    return contractIds.computeIfAbsent(contract, Contracts::id);
  }
}
