package io.secstream.runtime.internal.table;

import java.util.LinkedHashMap;
import java.util.Map;

/** A map that forgets what was used longest ago. It is for what can be loaded again. */
public final class Recent<K, V> {
  /** Makes a value that is not there. */
  public interface Loader<V, E extends Exception> {
    V load() throws E;
  }

  private final int capacity;
  private final Map<K, V> entries = new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);

  public Recent(int capacity) {
    this.capacity = capacity;
  }

  public <E extends Exception> V get(K key, Loader<V, E> loader) throws E {
    V value = entries.get(key);
    if (value == null) {
      value = loader.load();
      entries.put(key, value);
      if (entries.size() > capacity) {
        entries.remove(entries.keySet().iterator().next());
      }
    }
    return value;
  }

  public void clear() {
    entries.clear();
  }
}
