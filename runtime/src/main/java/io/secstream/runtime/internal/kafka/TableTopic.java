package io.secstream.runtime.internal.kafka;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.wire.TableChunk;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.table.TableSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The topic that holds an app's encrypted tables. Any other store of them is built from it. */
public record TableTopic(KafkaAccess kafka, Plan plan) implements TableSource {

  @Override
  public List<TableChunk> fetch(String table, long edition) {
    ByteString wanted = prefix(table, edition).build().toByteString();
    // An edition that was written again after a crash is shuffled anew, so only the last counts.
    Map<ByteString, byte[]> latest = new LinkedHashMap<>();
    try (TopicReader reader = new TopicReader(kafka, plan.tablesTopic(), 0)) {
      reader.readToEnd(
          (key, value) -> {
            if (key != null && ByteString.copyFrom(key).startsWith(wanted)) {
              latest.compute(ByteString.copyFrom(key), (same, old) -> value);
            }
          });
    }
    return latest.values().stream().map(TableTopic::parse).toList();
  }

  static TableChunk parse(byte[] value) {
    return Format.TABLE.parse(value, TableChunk.parser(), TableChunk::getVersion);
  }

  static byte[] keyOf(TableChunk chunk) {
    return prefix(chunk.getTable(), chunk.getEdition())
        .add(chunk.getKeySet())
        .add(chunk.getNumber())
        .build()
        .toBytes();
  }

  private static ByteKey.Builder prefix(String table, long edition) {
    return new ByteKey.Builder().add(table).add(edition);
  }
}
