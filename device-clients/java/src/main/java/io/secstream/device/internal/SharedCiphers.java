package io.secstream.device.internal;

import io.secstream.crypto.evaluate.ElGamalPublicKey;
import io.secstream.crypto.key.AesSiv;
import io.secstream.crypto.key.ElGamalEncryptor;
import io.secstream.protocol.internal.codec.Contracts;
import io.secstream.protocol.internal.keys.secret.HeldKeys;
import io.secstream.protocol.internal.keys.secret.OrderCipher;
import io.secstream.protocol.internal.keys.secret.SearchCipher;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.KeyFamily;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Ciphers that are costly to set up and alike for a whole group, so that the devices of one process
 * share their tables and their pools of precomputed randomness. Thread-safe.
 */
public final class SharedCiphers {
  /** Two numbers of 2048 bits, as objects. */
  private static final int EL_GAMAL_POOLED_BYTES = 704;

  private record KeyId(long keySet, KeyFamily family) {}

  /** The columns of a family are alike in size, so they share a cipher. */
  private record PackedId(KeyId key, int totalBits) {}

  private record SingleId(long keySet, Column.Single column) {}

  private final Map<PackedId, PublicKeyCipher> publicKeys = new ConcurrentHashMap<>();
  private final Map<KeyId, AesSiv> deterministic = new ConcurrentHashMap<>();
  private final Map<SingleId, OrderCipher> ordered = new ConcurrentHashMap<>();
  private final Map<SingleId, SearchCipher> searchable = new ConcurrentHashMap<>();
  private final Map<KeyId, ElGamalEncryptor> elGamal = new ConcurrentHashMap<>();
  private final Map<DeviceContract, Long> contractIds = new ConcurrentHashMap<>();

  /**
   * Tops each pool up towards {@code target} by at most {@code slice} values.
   *
   * @return whether there was anything to do
   */
  public boolean precompute(int slice, int target) {
    int made = 0;
    for (PublicKeyCipher cipher : publicKeys.values()) {
      int wanted = Math.min(slice, target - cipher.pooled());
      made += wanted > 0 ? cipher.precompute(wanted) : 0;
    }
    for (ElGamalEncryptor cipher : elGamal.values()) {
      int wanted = Math.min(slice, target - cipher.pooled());
      made += wanted > 0 ? cipher.precompute(wanted) : 0;
    }
    return made > 0;
  }

  /** The depth at which all pools together take about so much memory. */
  public int depthWithin(long bytes) {
    long each =
        publicKeys.values().stream().mapToLong(PublicKeyCipher::pooledBytes).sum()
            + (long) elGamal.size() * EL_GAMAL_POOLED_BYTES;
    return (int) Math.min(Integer.MAX_VALUE, bytes / Math.max(1, each));
  }

  /** The fewest precomputed values that any pool holds; zero if there is no pool. */
  public int pooled() {
    return IntStream.concat(
            publicKeys.values().stream().mapToInt(PublicKeyCipher::pooled),
            elGamal.values().stream().mapToInt(ElGamalEncryptor::pooled))
        .min()
        .orElse(0);
  }

  /** Forgets the ciphers, and the precomputed randomness, of every other key set. */
  public void retain(Set<Long> keySets) {
    publicKeys.keySet().removeIf(id -> !keySets.contains(id.key().keySet()));
    Stream.of(deterministic, elGamal)
        .forEach(ciphers -> ciphers.keySet().removeIf(id -> !keySets.contains(id.keySet())));
    Stream.of(ordered, searchable)
        .forEach(ciphers -> ciphers.keySet().removeIf(id -> !keySets.contains(id.keySet())));
  }

  PublicKeyCipher publicKey(HeldKeys keys, Column.Packed column) {
    return publicKeys.computeIfAbsent(
        new PackedId(new KeyId(keys.id(), column.key()), column.totalBits()),
        absent -> PublicKeyCipher.of(column, keys.get(column.key()).reveal()));
  }

  AesSiv deterministic(HeldKeys keys, KeyFamily family) {
    return deterministic.computeIfAbsent(
        new KeyId(keys.id(), family), absent -> new AesSiv(keys.get(family)));
  }

  ElGamalEncryptor elGamal(HeldKeys keys, KeyFamily family) {
    return elGamal.computeIfAbsent(
        new KeyId(keys.id(), family),
        absent -> new ElGamalEncryptor(ElGamalPublicKey.parse(keys.get(family).reveal())));
  }

  OrderCipher ordered(HeldKeys keys, Column.Single column) {
    return ordered.computeIfAbsent(
        new SingleId(keys.id(), column), absent -> new OrderCipher(keys.get(column.key()), column));
  }

  SearchCipher searchable(HeldKeys keys, Column.Single column) {
    return searchable.computeIfAbsent(
        new SingleId(keys.id(), column),
        absent -> new SearchCipher(keys.get(column.key()), column));
  }

  long contractId(DeviceContract contract) {
    return contractIds.computeIfAbsent(contract, Contracts::id);
  }
}
