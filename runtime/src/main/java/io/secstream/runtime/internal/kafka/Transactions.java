package io.secstream.runtime.internal.kafka;

import io.secstream.protocol.internal.plan.Lineage;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Stage;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.runtime.internal.stage.Outbox;
import java.time.Duration;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The Kafka transactions of one partition of a stage. Starting them fences off any earlier holder
 * of the partition, and settles what that left open.
 */
final class Transactions implements AutoCloseable {
  private final Producer<byte[], byte[]> producer;
  private final ConsumerGroupMetadata group;
  private final TopicPartition input;
  private final Outbox outbox;

  private final String version;

  /** What a committed offset says of the plan that committed it. */
  static String versionNote(Plan plan) {
    return plan.version() == Lineage.FIRST_VERSION ? "" : "version " + plan.version();
  }

  Transactions(KafkaAccess kafka, Plan plan, Stage stage, int partition) {
    version = versionNote(plan);
    String groupId = KafkaAccess.groupOf(plan.app(), stage.name());
    try (var member = kafka.newConsumer(Map.of(ConsumerConfig.GROUP_ID_CONFIG, groupId))) {
      group = member.groupMetadata();
    }
    input = new TopicPartition(stage.input().name(), partition);
    producer =
        kafka.newProducer(
            Map.of(
                ProducerConfig.TRANSACTIONAL_ID_CONFIG,
                groupId + "." + partition,
                // A commit flushes at once, so lingering only fills batches and delays nothing.
                ProducerConfig.LINGER_MS_CONFIG,
                50,
                ProducerConfig.BATCH_SIZE_CONFIG,
                256 * 1024,
                ProducerConfig.RETRY_BACKOFF_MS_CONFIG,
                5));
    outbox = new ProducerOutbox(producer, plan.stateTopic(stage), partition);
    try {
      producer.initTransactions();
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** Commits what {@code writes} writes, with the input offset if there is one, or throws. */
  void commit(Consumer<Outbox> writes, OptionalLong nextOffset) {
    producer.beginTransaction();
    writes.accept(outbox);
    nextOffset.ifPresent(
        offset ->
            producer.sendOffsetsToTransaction(
                Map.of(input, new OffsetAndMetadata(offset, version)), group));
    producer.commitTransaction();
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }

  /** A send that fails also fails its transaction's commit, so none is awaited. */
  private record ProducerOutbox(Producer<byte[], byte[]> producer, Topic stateTopic, int partition)
      implements Outbox {
    @Override
    public void send(Topic topic, int toPartition, byte[] value) {
      var unused = producer.send(new ProducerRecord<>(topic.name(), toPartition, null, value));
    }

    @Override
    public void store(byte[] key, byte @Nullable [] value) {
      var unused = producer.send(new ProducerRecord<>(stateTopic.name(), partition, key, value));
    }
  }
}
