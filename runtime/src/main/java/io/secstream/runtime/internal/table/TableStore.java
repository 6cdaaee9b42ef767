package io.secstream.runtime.internal.table;

import io.secstream.protocol.internal.wire.TableRow;
import io.secstream.runtime.internal.state.ByteKey;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Where the cloud keeps encrypted tables by their join keys. It belongs to one thread. */
public interface TableStore {
  /** One edition under one key set, by some of its columns. It never changes. */
  record Index(String table, long edition, long keySet, List<Integer> keyColumns) {}

  /** The rows that have a key. {@code whole} gives the index, should the store not hold it. */
  List<TableRow> find(Index index, ByteKey key, Supplier<Map<ByteKey, List<TableRow>>> whole);

  default void close() {}

  static TableStore inMemory() {
    LoadedEditions<Index, Map<ByteKey, List<TableRow>>> indexes = new LoadedEditions<>();
    return (index, key, whole) ->
        indexes.get(index.table(), index.edition(), index, whole).getOrDefault(key, List.of());
  }
}
