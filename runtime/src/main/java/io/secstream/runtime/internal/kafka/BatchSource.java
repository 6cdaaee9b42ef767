package io.secstream.runtime.internal.kafka;

import static java.util.Objects.requireNonNull;

import io.secstream.protocol.internal.plan.Topic;
import io.secstream.runtime.internal.stage.Batch;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;

/** Reads some partitions of a stage's input as batches. Not thread-safe. */
public final class BatchSource implements AutoCloseable {
  /** About as much as stays in the processor's cache while a bolt works on it. */
  private static final int MAX_BATCH_RECORDS = 1000;

  private static final int FETCH_BYTES = 4 * 1024 * 1024;

  /**
   * Transaction markers take offsets too, so a reader that has everything can still lag by a few.
   */
  private static final long BACKLOG_RECORDS = 100;

  private static final ByteBuffer NO_VALUE = ByteBuffer.allocate(0);

  private final KafkaConsumer<byte[], ByteBuffer> consumer;
  private final KafkaAccess kafka;
  private final String group;
  private final Topic topic;
  private final Map<Integer, Long> nextOffsets = new TreeMap<>();
  private final Set<Integer> afterLoss = new HashSet<>();

  public BatchSource(
      KafkaAccess kafka, String app, String stage, Topic topic, List<Integer> partitions) {
    this.topic = topic;
    this.kafka = kafka;
    this.group = KafkaAccess.groupOf(app, stage);
    this.consumer =
        kafka.newConsumer(
            Map.of(
                ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
                MAX_BATCH_RECORDS,
                ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG,
                FETCH_BYTES,
                ConsumerConfig.RECEIVE_BUFFER_CONFIG,
                -1));
    consumer.assign(partitions.stream().map(this::partition).toList());
  }

  /**
   * Goes back to the last commit. That offset only saves time: the stage's own state says where it
   * stands, so if Kafka has forgotten the group, reading starts at zero and nothing counts twice.
   */
  public void rewind(int partition) {
    // A consumer would wait until a dead worker's transaction ends, which only its successor's
    // first batch brings about before the timeout.
    try (Admin admin = kafka.newAdmin()) {
      OffsetAndMetadata committed =
          KafkaCalls.await(
                  admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata(),
                  "say how far " + group + " has read")
              .get(partition(partition));
      seek(partition, committed == null ? 0 : committed.offset());
    } catch (KafkaException e) {
      throw e.getCause() instanceof RetriableException outage ? outage : e;
    }
  }

  /** A batch for each partition that has new records, after waiting at most this long for any. */
  public List<Batch> poll(Duration wait) {
    try {
      ConsumerRecords<byte[], ByteBuffer> records = consumer.poll(wait);
      return records.partitions().stream()
          .map(partition -> batch(partition.partition(), records.records(partition)))
          .toList();
    } catch (OffsetOutOfRangeException e) {
      consumer
          .beginningOffsets(e.partitions())
          .forEach((lost, oldest) -> seek(lost.partition(), oldest));
      e.partitions().forEach(lost -> afterLoss.add(lost.partition()));
      return e.partitions().stream().map(lost -> emptyBatch(lost.partition())).toList();
    }
  }

  /** A batch without records, which tells the stage how far reading has got. */
  public Batch emptyBatch(int partition) {
    return batch(partition, List.of());
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }

  private Batch batch(int partition, List<ConsumerRecord<byte[], ByteBuffer>> records) {
    int valueBytes = 0;
    for (ConsumerRecord<byte[], ByteBuffer> record : records) {
      valueBytes += valueOf(record).remaining();
    }
    Batch.Builder batch = new Batch.Builder(records.size(), valueBytes);
    for (ConsumerRecord<byte[], ByteBuffer> record : records) {
      batch.add(record.offset(), record.timestamp(), valueOf(record));
    }
    long next = consumer.position(partition(partition));
    long from = requireNonNull(nextOffsets.put(partition, next));
    return batch.build(partition, from, next, place(partition, records.isEmpty()));
  }

  private Batch.Place place(int partition, boolean empty) {
    if (afterLoss.remove(partition)) {
      return Batch.Place.OLDEST_KEPT;
    }
    return !empty && consumer.currentLag(partition(partition)).orElse(0) > BACKLOG_RECORDS
        ? Batch.Place.BACKLOG
        : Batch.Place.LATEST;
  }

  private void seek(int partition, long offset) {
    consumer.seek(partition(partition), offset);
    nextOffsets.put(partition, offset);
  }

  private TopicPartition partition(int number) {
    return new TopicPartition(topic.name(), number);
  }

  private static ByteBuffer valueOf(ConsumerRecord<byte[], ByteBuffer> record) {
    return record.value() == null ? NO_VALUE : record.value();
  }
}
