package io.secstream.runtime.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.secstream.protocol.internal.plan.Topic;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * A compacted topic of finished rows, each batch committed together with a bookmark. Opening it
 * fences off any other writer.
 */
public final class DeliveryTopic implements AutoCloseable {
  private static final String BOOKMARK = "delivered";

  private final KafkaAccess kafka;
  private final Topic rows;
  private final Topic bookmarks;
  private final Producer<byte[], byte[]> producer;

  public DeliveryTopic(KafkaAccess kafka, String app) {
    this.kafka = kafka;
    rows = new Topic(Topic.prefix(app) + "rows", 1);
    bookmarks = new Topic(rows.name() + ".bookmark", 1);
    KafkaCalls.createIfMissing(kafka, rows, KafkaCalls.COMPACTED);
    KafkaCalls.createIfMissing(kafka, bookmarks, KafkaCalls.COMPACTED);
    producer = kafka.newProducer(Map.of(ProducerConfig.TRANSACTIONAL_ID_CONFIG, rows.name()));
    try {
      producer.initTransactions();
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  public String name() {
    return rows.name();
  }

  public Optional<String> bookmark() {
    // Up to the very end: a reader's own idea of it stops short of a commit that is being settled.
    AtomicReference<byte @Nullable []> last = new AtomicReference<>();
    try (Admin admin = kafka.newAdmin();
        TopicReader reader = new TopicReader(kafka, bookmarks, 0)) {
      TopicPartition partition = new TopicPartition(bookmarks.name(), 0);
      long end =
          KafkaCalls.await(
                  admin
                      .listOffsets(Map.of(partition, OffsetSpec.latest()))
                      .partitionResult(partition),
                  "say where " + bookmarks.name() + " ends")
              .offset();
      reader.readUpTo(end, (key, value) -> last.set(value));
    }
    return Optional.ofNullable(last.get()).map(value -> new String(value, UTF_8));
  }

  /** Writes all of the keys with their values and the bookmark, or none. */
  public void commit(List<Map.Entry<String, String>> records, String bookmark) {
    producer.beginTransaction();
    records.forEach(record -> send(rows, record.getKey(), record.getValue()));
    send(bookmarks, BOOKMARK, bookmark);
    producer.commitTransaction();
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }

  /** A send that fails also fails its transaction's commit. */
  private void send(Topic topic, String key, String value) {
    var unused =
        producer.send(
            new ProducerRecord<>(topic.name(), key.getBytes(UTF_8), value.getBytes(UTF_8)));
  }
}
