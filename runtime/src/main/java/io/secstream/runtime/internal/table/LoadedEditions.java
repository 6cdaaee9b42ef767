package io.secstream.runtime.internal.table;

import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * What has been built from editions of tables. An edition is dropped once two later ones of its
 * table have been loaded; a correction that still needs it loads it again.
 */
public final class LoadedEditions<K, V> {
  private static final int BUILDS_KEPT = 256;

  private final Map<String, NavigableMap<Long, Recent<K, V>>> byTable = new HashMap<>();

  public V get(String table, long edition, K build, Supplier<V> load) {
    NavigableMap<Long, Recent<K, V>> editions =
        byTable.computeIfAbsent(table, absent -> new TreeMap<>());
    if (!editions.isEmpty() && edition > editions.lastKey()) {
      editions.headMap(editions.lastKey()).clear();
    }
    return editions
        .computeIfAbsent(edition, absent -> new Recent<>(BUILDS_KEPT))
        .get(build, load::get);
  }
}
