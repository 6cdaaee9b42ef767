package io.secstream.crypto.key;

import io.secstream.crypto.internal.key.cache.Frozen;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Remembers the most recently used plaintext and ciphertext pairs of a deterministic scheme, and
 * answers both directions from them.
 *
 * <pre>{@code
 * var cache = new DeterministicCache<BigInteger, byte[]>(1000, ope::encrypt, ope::decrypt);
 * }</pre>
 *
 * <p>Never put a probabilistic scheme behind it, which would then show repeats: see {@link
 * SpeculativeEncryptor}. A hit is faster than a miss, so timing reveals whether a value was used
 * lately or was speculated on. It holds plaintexts, so guard it like the key. Thread-safe.
 *
 * @param <P> plaintexts: byte arrays, which are copied, or an immutable type
 * @param <C> ciphertexts, likewise
 */
public final class DeterministicCache<P, C> {
  private final int capacity;
  private final Function<P, C> encryption;
  private final Function<C, P> decryption;

  /**
   * Least recently used first. Its lock guards both maps, and is never held while a scheme runs.
   */
  private final Map<Frozen<P>, Frozen<C>> ciphertexts = new LinkedHashMap<>(16, 0.75f, true);

  private final Map<Frozen<C>, Frozen<P>> plaintexts = new HashMap<>();

  /**
   * An empty cache for one key, and one tweak or one value of associated data.
   *
   * @param capacity the most pairs to hold
   * @param decryption the exact inverse of the encryption
   */
  public DeterministicCache(int capacity, Function<P, C> encryption, Function<C, P> decryption) {
    if (capacity < 1) {
      throw new IllegalArgumentException("A cache holds at least 1 pair, not " + capacity);
    }
    this.capacity = capacity;
    this.encryption = encryption;
    this.decryption = decryption;
  }

  /** The ciphertext, from the cache or else from the scheme. */
  public C encrypt(P plaintext) {
    Frozen<P> key = new Frozen<>(plaintext);
    Frozen<C> known;
    synchronized (ciphertexts) {
      known = ciphertexts.get(key);
    }
    return known == null ? encryptAndKeep(key) : known.get();
  }

  /** The plaintext, from the cache or else from the scheme. */
  public P decrypt(C ciphertext) {
    Frozen<C> key = new Frozen<>(ciphertext);
    synchronized (ciphertexts) {
      Frozen<P> known = plaintexts.get(key);
      if (known != null) {
        ciphertexts.put(known, key);
        return known.get();
      }
    }
    P plaintext = decryption.apply(key.get());
    keep(new Frozen<>(plaintext), key);
    return plaintext;
  }

  /**
   * One slice of speculation: encrypts at most {@code limit} of the likely values that are missing.
   * The others count as used. Call it when there is time to spare, until it returns 0.
   *
   * @param likely most likely first; those beyond the capacity are ignored
   * @return how many values it encrypted
   */
  public int speculate(List<P> likely, int limit) {
    if (limit < 0) {
      throw new IllegalArgumentException("A slice cannot have " + limit + " encryptions");
    }
    List<Frozen<P>> missing = new ArrayList<>();
    List<Frozen<P>> wanted = likely.stream().map(Frozen::new).distinct().limit(capacity).toList();
    synchronized (ciphertexts) {
      for (Frozen<P> plaintext : wanted) {
        // Looking one up also saves it from being evicted by the rest.
        if (ciphertexts.get(plaintext) == null && missing.size() < limit) {
          missing.add(plaintext);
        }
      }
    }
    missing.forEach(this::encryptAndKeep);
    return missing.size();
  }

  /** How many pairs it holds. */
  public int size() {
    synchronized (ciphertexts) {
      return ciphertexts.size();
    }
  }

  private C encryptAndKeep(Frozen<P> plaintext) {
    C ciphertext = encryption.apply(plaintext.get());
    keep(plaintext, new Frozen<>(ciphertext));
    return ciphertext;
  }

  private void keep(Frozen<P> plaintext, Frozen<C> ciphertext) {
    synchronized (ciphertexts) {
      Frozen<C> replaced = ciphertexts.put(plaintext, ciphertext);
      if (replaced != null) {
        plaintexts.remove(replaced);
      }
      plaintexts.put(ciphertext, plaintext);
      if (ciphertexts.size() > capacity) {
        Iterator<Frozen<C>> eldest = ciphertexts.values().iterator();
        plaintexts.remove(eldest.next());
        eldest.remove();
      }
    }
  }
}
