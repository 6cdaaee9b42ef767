package io.secstream.runtime.internal.table;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;

/** A map that forgets what was used longest ago. It is for what can be loaded again. */
public final class Recent<K, V> {
  private final int capacity;
  private final Map<K, V> entries = new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);

  public Recent(int capacity) {
    this.capacity = capacity;
  }

  public V get(K key, Supplier<V> load) {
    V value = entries.get(key);
    if (value == null) {
      value = load.get();
      entries.put(key, value);
      if (entries.size() > capacity) {
        entries.remove(entries.keySet().iterator().next());
      }
    }
    return value;
  }
}
