package io.secstream.runtime.internal.kafka;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import io.secstream.protocol.internal.keys.ingress.IngressKey;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.wire.LogPosition;
import io.secstream.protocol.internal.wire.TableChunk;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Writes keys, tables and marks. Each call returns once Kafka has them. It keeps one producer, so a
 * write that timed out cannot land after a later one. Thread-safe.
 */
public final class AppWriter implements AutoCloseable {
  private final KafkaAccess kafka;
  private @Nullable Producer<byte[], byte[]> producer;

  /** Connects to nothing yet. */
  public AppWriter(KafkaAccess kafka) {
    this.kafka = kafka;
  }

  /** Must return before any device sends under the key set. */
  public void publishKeys(Plan plan, PublicKeySet keys) {
    write(
        Stream.of(record(plan.keysTopic(), 0, keyOf(keys.id()), keys.toBundle())),
        "take " + PublicKeySet.label(keys.id()));
  }

  /** Must return before anything is written to the app's streams. */
  public void publishIngressKey(Plan plan, IngressKey key) {
    write(
        Stream.of(record(plan.keysTopic(), 0, AppTopics.INGRESS.toBytes(), key.toBundle())),
        "take the ingress key");
  }

  public void publishChunks(Plan plan, List<TableChunk> chunks) {
    write(
        chunks.stream()
            .map(
                chunk ->
                    record(plan.tablesTopic(), 0, TableTopic.keyOf(chunk), chunk.toByteArray())),
        "take a table's rows");
  }

  /** Deletes a key set's copies of tables, and its public keys. */
  public void withdraw(Plan plan, long keySet) {
    List<ProducerRecord<byte[], byte[]>> deletions = new ArrayList<>();
    if (!plan.tables().isEmpty()) {
      try (TopicReader reader = new TopicReader(kafka, plan.tablesTopic(), 0)) {
        reader.readToEnd(
            (key, value) -> {
              if (value != null && TableTopic.parse(value).getKeySet() == keySet) {
                deletions.add(record(plan.tablesTopic(), 0, key, null));
              }
            });
      }
    }
    deletions.add(record(plan.keysTopic(), 0, keyOf(keySet), null));
    write(deletions.stream(), "delete " + PublicKeySet.label(keySet));
  }

  public void startClock(Plan plan) {
    write(
        Stream.of(record(plan.keysTopic(), 0, Ticker.START.toBytes(), new byte[0])),
        "start the clock");
  }

  /** Writes a mark to every partition of the devices' streams. */
  public List<LogPosition> markAll(Plan plan, IngressKey key, byte[] mark) {
    return mark(plan, key, mark, AppWriter::partitionsOf);
  }

  /**
   * Writes a tick as {@link #markAll} would, and returns the earliest time that a broker gave it.
   */
  long tick(Plan plan, IngressKey key) {
    return send(plan, key, Envelopes.tick(), AppWriter::partitionsOf).stream()
        .mapToLong(RecordMetadata::timestamp)
        .min()
        .orElseThrow();
  }

  /** Writes a mark to one device's partition of each stream. */
  public List<LogPosition> markDevice(
      Plan plan, IngressKey key, ByteString pseudonym, byte[] mark) {
    return mark(
        plan,
        key,
        mark,
        topic -> IntStream.of(Envelopes.partitionOf(pseudonym, topic.partitions())));
  }

  private List<LogPosition> mark(
      Plan plan, IngressKey key, byte[] mark, Function<Topic, IntStream> partitions) {
    return send(plan, key, mark, partitions).stream()
        .map(
            place ->
                LogPosition.newBuilder()
                    .setTopic(place.topic())
                    .setPartition(place.partition())
                    .setOffset(place.offset())
                    .build())
        .toList();
  }

  private List<RecordMetadata> send(
      Plan plan, IngressKey key, byte[] mark, Function<Topic, IntStream> partitions) {
    return write(
        streamsOf(plan)
            .flatMap(
                topic ->
                    partitions
                        .apply(topic)
                        .mapToObj(
                            partition ->
                                record(topic, partition, null, key.forMarks(topic).tag(mark)))),
        "take a mark");
  }

  public void append(Topic topic, List<byte[]> values) {
    write(values.stream().map(value -> record(topic, 0, null, value)), "write to " + topic.name());
  }

  @Override
  public synchronized void close() {
    if (producer != null) {
      producer.close(Duration.ZERO);
    }
  }

  private List<RecordMetadata> write(Stream<ProducerRecord<byte[], byte[]>> records, String what) {
    List<Future<RecordMetadata>> sent = new ArrayList<>();
    for (ProducerRecord<byte[], byte[]> record : records.toList()) {
      Future<RecordMetadata> next = producer().send(record);
      // With Kafka away each would wait out the same timeout before it failed.
      if (next.isDone()) {
        KafkaCalls.await(next, what);
      }
      sent.add(next);
    }
    return sent.stream().map(each -> KafkaCalls.await(each, what)).toList();
  }

  private synchronized Producer<byte[], byte[]> producer() {
    if (producer == null) {
      producer = kafka.newProducer(Map.of());
    }
    return producer;
  }

  private static IntStream partitionsOf(Topic topic) {
    return IntStream.range(0, topic.partitions());
  }

  private static Stream<Topic> streamsOf(Plan plan) {
    return plan.deviceSources().stream().map(source -> source.contract().topic());
  }

  private static ProducerRecord<byte[], byte[]> record(
      Topic topic, int partition, byte @Nullable [] key, byte @Nullable [] value) {
    return new ProducerRecord<>(topic.name(), partition, key, value);
  }

  private static byte[] keyOf(long keySet) {
    return ByteBuffer.allocate(Long.BYTES).putLong(keySet).array();
  }
}
