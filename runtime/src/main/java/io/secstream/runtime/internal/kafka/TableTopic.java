package io.secstream.runtime.internal.kafka;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Source;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.wire.TableChunk;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.table.TableSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The topic that holds an app's encrypted tables. Any other store of them is built from it. */
public record TableTopic(KafkaAccess kafka, Plan plan) implements TableSource {
  /**
   * Returns once Kafka has the chunks and, after them, the mark in every partition of each stream.
   */
  public void publish(List<TableChunk> chunks, byte[] mark) {
    try (Producer<byte[], byte[]> producer = kafka.newProducer(Map.of())) {
      List<Future<?>> sent = new ArrayList<>();
      for (TableChunk chunk : chunks) {
        byte[] key =
            prefix(chunk.getTable(), chunk.getEdition())
                .add(chunk.getKeySet())
                .add(chunk.getNumber())
                .build()
                .toBytes();
        sent.add(
            producer.send(
                new ProducerRecord<>(plan.tablesTopic().name(), 0, key, chunk.toByteArray())));
      }
      sent.forEach(each -> AppTopics.await(each, "take a table's rows"));
      for (Source source : plan.deviceSources()) {
        Topic topic = source.contract().topic();
        for (int partition = 0; partition < topic.partitions(); partition++) {
          sent.add(producer.send(new ProducerRecord<>(topic.name(), partition, null, mark)));
        }
      }
      sent.forEach(each -> AppTopics.await(each, "announce a table"));
    }
  }

  @Override
  public List<TableChunk> fetch(String table, long edition) {
    ByteString wanted = prefix(table, edition).build().toByteString();
    List<TableChunk> chunks = new ArrayList<>();
    try (TopicReader reader = new TopicReader(kafka, plan.tablesTopic(), 0)) {
      reader.readToEnd(
          (key, value) -> {
            if (key != null && value != null && ByteString.copyFrom(key).startsWith(wanted)) {
              chunks.add(Format.TABLE.parse(value, TableChunk.parser(), TableChunk::getVersion));
            }
          });
    }
    return chunks;
  }

  private static ByteKey.Builder prefix(String table, long edition) {
    return new ByteKey.Builder().add(table).add(edition);
  }
}
