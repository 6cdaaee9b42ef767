package io.secstream.crypto.key;

import io.secstream.crypto.internal.key.cache.Frozen;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Encrypts likely values ahead of time under a probabilistic scheme. Each ciphertext is handed out
 * once only, across threads too, and a value that is not ready is encrypted on the spot.
 *
 * <pre>{@code
 * var encryptor = new SpeculativeEncryptor<BigInteger, byte[]>(64, paillier::encrypt);
 * encryptor.speculate(List.of(ZERO, ZERO, ZERO, ONE), 8);  // when idle
 * }</pre>
 *
 * <p>A ready value is faster, so timing reveals whether a plaintext was among the likely ones,
 * which the ciphertext does not. The stock lives in memory only; do not resume one snapshot of a
 * process twice. Thread-safe if the scheme is.
 *
 * @param <P> plaintexts: byte arrays, which are copied, or an immutable type
 * @param <C> ciphertexts
 */
public final class SpeculativeEncryptor<P, C> {
  private final int capacity;
  private final Function<List<P>, List<C>> encryption;

  /** Least recently used first, and no queue is empty. Its lock also guards the count. */
  private final Map<Frozen<P>, Deque<C>> stock = new LinkedHashMap<>(16, 0.75f, true);

  private int ready;

  /**
   * An empty stock for one key.
   *
   * @param capacity the most ciphertexts to hold
   * @param encryption encrypts each value of a batch, in order, with randomness of its own
   */
  public SpeculativeEncryptor(int capacity, Function<List<P>, List<C>> encryption) {
    if (capacity < 1) {
      throw new IllegalArgumentException("A stock holds at least 1 ciphertext, not " + capacity);
    }
    this.capacity = capacity;
    this.encryption = encryption;
  }

  /** A ciphertext that is ready, or else a fresh one. */
  public C encrypt(P plaintext) {
    return encryptAll(List.of(plaintext)).get(0);
  }

  /** Encrypts each value, in order. Those that are not ready go to the scheme as one batch. */
  public List<C> encryptAll(List<P> plaintexts) {
    List<Optional<C>> taken = new ArrayList<>();
    List<P> missing = new ArrayList<>();
    for (P plaintext : plaintexts) {
      Optional<C> ciphertext = take(new Frozen<>(plaintext));
      taken.add(ciphertext);
      if (ciphertext.isEmpty()) {
        missing.add(plaintext);
      }
    }
    Iterator<C> fresh = encryptNow(missing).iterator();
    return taken.stream().map(ciphertext -> ciphertext.orElseGet(fresh::next)).toList();
  }

  /**
   * One slice of speculation: makes at most {@code limit} of the ciphertexts that are missing. If
   * room is short, it drops the least recently used of those no longer asked for. Call it when
   * there is time to spare, until it returns 0.
   *
   * @param likely most likely first, each value as often as it should be ready; those beyond the
   *     capacity are ignored
   * @return how many ciphertexts it made
   */
  public int speculate(List<P> likely, int limit) {
    if (limit < 0) {
      throw new IllegalArgumentException("A slice cannot have " + limit + " encryptions");
    }
    List<Frozen<P>> wishes = likely.stream().limit(capacity).map(Frozen::new).toList();
    Map<Frozen<P>, Integer> wanted = new HashMap<>();
    List<Frozen<P>> missing = new ArrayList<>();
    synchronized (stock) {
      for (Frozen<P> plaintext : wishes) {
        Deque<C> queue = stock.get(plaintext);
        int copy = wanted.merge(plaintext, 1, Integer::sum);
        if ((queue == null || queue.size() < copy) && missing.size() < limit) {
          missing.add(plaintext);
        }
      }
    }
    List<C> made = encryptNow(missing.stream().map(Frozen::get).toList());
    synchronized (stock) {
      for (int i = 0; i < made.size(); i++) {
        stock.computeIfAbsent(missing.get(i), plaintext -> new ArrayDeque<>()).add(made.get(i));
      }
      ready += made.size();
      makeRoom(wanted);
    }
    return made.size();
  }

  /** How many ciphertexts are ready. */
  public int size() {
    synchronized (stock) {
      return ready;
    }
  }

  private Optional<C> take(Frozen<P> plaintext) {
    synchronized (stock) {
      Deque<C> queue = stock.get(plaintext);
      if (queue == null) {
        return Optional.empty();
      }
      if (queue.size() == 1) {
        stock.remove(plaintext);
      }
      ready--;
      return Optional.of(queue.remove());
    }
  }

  /** No more than the capacity is wanted, so dropping only the unwanted is always enough. */
  private void makeRoom(Map<Frozen<P>, Integer> wanted) {
    Iterator<Map.Entry<Frozen<P>, Deque<C>>> entries = stock.entrySet().iterator();
    while (ready > capacity) {
      Map.Entry<Frozen<P>, Deque<C>> entry = entries.next();
      Deque<C> queue = entry.getValue();
      while (ready > capacity && queue.size() > wanted.getOrDefault(entry.getKey(), 0)) {
        queue.remove();
        ready--;
      }
      if (queue.isEmpty()) {
        entries.remove();
      }
    }
  }

  private List<C> encryptNow(List<P> plaintexts) {
    List<C> ciphertexts = plaintexts.isEmpty() ? List.of() : encryption.apply(plaintexts);
    if (ciphertexts.size() != plaintexts.size()) {
      throw new IllegalStateException(
          "The scheme gave %d ciphertexts for %d plaintexts"
              .formatted(ciphertexts.size(), plaintexts.size()));
    }
    return ciphertexts;
  }
}
