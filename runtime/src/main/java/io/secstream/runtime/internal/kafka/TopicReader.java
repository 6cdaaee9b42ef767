package io.secstream.runtime.internal.kafka;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.runtime.internal.state.ByteKey;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Reads the committed records of one partition from its beginning. Not thread-safe. */
public final class TopicReader implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(10);
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final Duration FETCH_WAIT = Duration.ofMillis(100);

  /** A cloud stage that meets a new key set stands still until its reader has closed. */
  private static final Duration BRIEF_FETCH_WAIT = Duration.ofMillis(2);

  /** A record's key and value, either of which may be absent. */
  public interface Visitor {
    void accept(byte @Nullable [] key, byte @Nullable [] value);
  }

  private final KafkaConsumer<byte[], ByteBuffer> consumer;
  private final TopicPartition partition;

  /** Starts at an offset or, if Kafka has deleted that, at the oldest. */
  TopicReader(KafkaAccess kafka, Topic topic, int partition, long offset) {
    this(kafka, topic, partition);
    if (offset > consumer.position(this.partition)) {
      consumer.seek(this.partition, offset);
    }
  }

  public TopicReader(KafkaAccess kafka, Topic topic, int partition) {
    this(kafka, topic, partition, FETCH_WAIT);
  }

  private TopicReader(KafkaAccess kafka, Topic topic, int partition, Duration fetchWait) {
    this.partition = new TopicPartition(topic.name(), partition);
    // Closing waits for the fetch under way, so that must be short.
    consumer =
        kafka.newConsumer(
            Map.of(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, (int) fetchWait.toMillis()));
    consumer.assign(List.of(this.partition));
    consumer.seekToBeginning(List.of(this.partition));
  }

  /** The latest value of each key of a compacted topic's partition. */
  public static Map<ByteKey, byte[]> latestValues(KafkaAccess kafka, Topic topic, int partition) {
    Map<ByteKey, byte[]> latest = new LinkedHashMap<>();
    try (TopicReader reader = new TopicReader(kafka, topic, partition, BRIEF_FETCH_WAIT)) {
      reader.readToEnd(
          (key, value) -> latest.compute(ByteKey.of(requireNonNull(key)), (same, old) -> value));
    }
    return latest;
  }

  /** Reads all that was committed before this call. */
  public void readToEnd(Visitor visitor) {
    readUpTo(requireNonNull(consumer.endOffsets(List.of(partition)).get(partition)), visitor);
  }

  /** Reads at least up to an offset, waiting for any transaction that is open before it. */
  void readUpTo(long end, Visitor visitor) {
    long lastProgressNanos = System.nanoTime();
    for (long position = consumer.position(partition); position < end; ) {
      poll(POLL, visitor);
      if (consumer.position(partition) > position) {
        position = consumer.position(partition);
        lastProgressNanos = System.nanoTime();
      } else if (System.nanoTime() - lastProgressNanos > PATIENCE.toNanos()) {
        throw new TimeoutException("Kafka gives no more of " + partition);
      }
    }
  }

  /** Reads what is there, waiting at most this long for something. */
  public void poll(Duration wait, Visitor visitor) {
    for (ConsumerRecord<byte[], ByteBuffer> record : consumer.poll(wait)) {
      ByteBuffer value = record.value();
      visitor.accept(record.key(), value == null ? null : ByteString.copyFrom(value).toByteArray());
    }
  }

  @Override
  public void close() {
    consumer.close();
  }
}
