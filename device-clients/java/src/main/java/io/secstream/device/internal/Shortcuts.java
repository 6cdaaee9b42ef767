package io.secstream.device.internal;

import io.secstream.crypto.key.DeterministicCache;
import io.secstream.protocol.internal.codec.PackedForms;
import io.secstream.protocol.internal.codec.SingleForms;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.value.Value;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * What a device remembers or guesses under one bundle, so that a repeated value costs less: a cache
 * for each deterministic column, and ciphertexts made ahead for each public-key one. The columns of
 * a kind have equal shares of its budget.
 */
public final class Shortcuts {
  static final Shortcuts NONE = new Shortcuts(List.of(), 0, 0);

  /** The objects and map entries around each value. */
  private static final int ENTRY_BYTES = 256;

  private final long bytesPerCache;
  private final long bytesPerStock;
  private final List<DeterministicCache<Value, byte[]>> caches = new CopyOnWriteArrayList<>();
  private final List<Speculation> speculations = new CopyOnWriteArrayList<>();

  public Shortcuts(List<DeviceContract> contracts, long cacheBytes, long speculationBytes) {
    bytesPerCache =
        cacheBytes / columns(contracts, scheme -> scheme == Scheme.DET || scheme == Scheme.ORE);
    bytesPerStock =
        speculationBytes
            / columns(contracts, scheme -> scheme.isPaillier() || scheme == Scheme.EC_ELGAMAL);
  }

  /** Makes at most so many likely ciphertexts for each column, and says whether it made any. */
  public boolean speculate(int slice) {
    int made = 0;
    for (Speculation speculation : speculations) {
      made += speculation.speculate(slice);
    }
    return made > 0;
  }

  int cached() {
    return caches.stream().mapToInt(DeterministicCache::size).sum();
  }

  int speculated() {
    return speculations.stream().mapToInt(Speculation::ready).sum();
  }

  Function<Value, byte[]> cached(
      Column.Single column,
      Function<Value, byte[]> encryption,
      Function<byte[], Value> decryption) {
    // As a Java string, text may take twice the bytes of its ciphertext.
    int capacity =
        capacity(bytesPerCache, 3L * SingleForms.maxBytes(column, column.key().scheme()));
    if (capacity == 0) {
      return encryption;
    }
    DeterministicCache<Value, byte[]> cache =
        new DeterministicCache<>(capacity, encryption, decryption);
    caches.add(cache);
    return cache::encrypt;
  }

  PublicKeyCipher speculating(Column.Packed column, PublicKeyCipher cipher) {
    int capacity =
        capacity(
            bytesPerStock,
            PackedForms.widthBytes(column, column.key().scheme())
                + 2L * column.totalBits() / Byte.SIZE);
    if (capacity == 0) {
      return cipher;
    }
    Speculation speculation = new Speculation(capacity, cipher);
    speculations.add(speculation);
    return cipher.encryptingBy(speculation::encrypt);
  }

  private static int capacity(long budgetBytes, long valueBytes) {
    return (int) Math.min(Integer.MAX_VALUE, budgetBytes / (valueBytes + ENTRY_BYTES));
  }

  private static long columns(List<DeviceContract> contracts, Predicate<Scheme> wanted) {
    return Math.max(
        1,
        contracts.stream()
            .flatMap(contract -> contract.columns().stream().map(contract::schemeInForce))
            .filter(wanted)
            .count());
  }
}
