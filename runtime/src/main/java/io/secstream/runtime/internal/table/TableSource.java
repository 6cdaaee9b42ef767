package io.secstream.runtime.internal.table;

import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import io.secstream.protocol.internal.wire.TableChunk;
import io.secstream.protocol.internal.wire.TableRow;
import io.secstream.runtime.internal.stage.StageException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;

/** Where a stage finds the encrypted rows of tables. */
public interface TableSource {
  /** All chunks of an edition, under every key set. This may take a round trip. */
  List<TableChunk> fetch(String table, long edition);

  /**
   * The rows of an edition under a key set or, if none is given, under any that has them all.
   *
   * @throws StageException if some are missing
   */
  default List<TableRow> rows(String table, long edition, OptionalLong keySet) {
    Map<Long, Map<Integer, TableChunk>> byKeySet = new LinkedHashMap<>();
    for (TableChunk chunk : fetch(table, edition)) {
      if (chunk.getKeySet() == keySet.orElse(chunk.getKeySet())) {
        Map<Integer, TableChunk> chunks =
            byKeySet.computeIfAbsent(chunk.getKeySet(), absent -> new TreeMap<>());
        chunks.put(chunk.getNumber(), chunk);
        if (chunks.size() == chunk.getChunks()) {
          return chunks.values().stream().flatMap(each -> each.getRowsList().stream()).toList();
        }
      }
    }
    throw new StageException(
        "table '%s' is not whole in Kafka%s; publish it again"
            .formatted(
                table, keySet.isEmpty() ? "" : " under " + PublicKeySet.label(keySet.getAsLong())));
  }
}
