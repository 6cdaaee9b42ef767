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
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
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

  /** A record with its place. */
  public record Entry(
      long offset, long timeMillis, @Nullable ByteString key, @Nullable ByteString value) {}

  private final KafkaConsumer<byte[], ByteBuffer> consumer;
  private final TopicPartition partition;
  private long offset = -1;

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

  /** The first offset that Kafka still has. */
  public long oldest() {
    return requireNonNull(consumer.beginningOffsets(List.of(partition)).get(partition));
  }

  /** The offset after all that is committed. */
  public long end() {
    return requireNonNull(consumer.endOffsets(List.of(partition)).get(partition));
  }

  /** The next offset to be read. */
  public long position() {
    return consumer.position(partition);
  }

  public void seek(long offset) {
    consumer.seek(partition, offset);
  }

  /** Reads all that was committed before this call. */
  public void readToEnd(Visitor visitor) {
    readUpTo(end(), visitor);
  }

  /**
   * Hands on the records from one offset to before another, for as long as the visitor returns
   * true.
   */
  public void scan(long from, long end, Predicate<Entry> visitor) {
    seek(from);
    repeatUpTo(
        end,
        () -> {
          for (ConsumerRecord<byte[], ByteBuffer> record : consumer.poll(POLL)) {
            if (record.offset() >= end || !visitor.test(entryOf(record))) {
              return false;
            }
          }
          return true;
        });
  }

  /** Reads at least up to an offset, waiting for any transaction that is open before it. */
  void readUpTo(long end, Visitor visitor) {
    repeatUpTo(
        end,
        () -> {
          poll(POLL, visitor);
          return true;
        });
  }

  /** Reads what is there, waiting at most this long for something. */
  public void poll(Duration wait, Visitor visitor) {
    for (ConsumerRecord<byte[], ByteBuffer> record : consumer.poll(wait)) {
      offset = record.offset();
      ByteBuffer value = record.value();
      visitor.accept(record.key(), value == null ? null : ByteString.copyFrom(value).toByteArray());
    }
  }

  /** That of the record that a visitor was last given. */
  long offset() {
    return offset;
  }

  @Override
  public void close() {
    consumer.close();
  }

  private void repeatUpTo(long end, BooleanSupplier read) {
    long lastProgressNanos = System.nanoTime();
    for (long reached = position(); reached < end && read.getAsBoolean(); ) {
      if (position() > reached) {
        reached = position();
        lastProgressNanos = System.nanoTime();
      } else if (System.nanoTime() - lastProgressNanos > PATIENCE.toNanos()) {
        throw new TimeoutException("Kafka gives no more of " + partition);
      }
    }
  }

  static Entry entryOf(ConsumerRecord<byte[], ByteBuffer> record) {
    return new Entry(
        record.offset(),
        record.timestamp(),
        record.key() == null ? null : ByteString.copyFrom(record.key()),
        record.value() == null ? null : ByteString.copyFrom(record.value()));
  }
}
