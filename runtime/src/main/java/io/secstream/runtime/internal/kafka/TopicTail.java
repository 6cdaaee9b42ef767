package io.secstream.runtime.internal.kafka;

import static java.util.Objects.requireNonNull;

import io.secstream.protocol.internal.plan.Topic;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Samples the newest records of a topic, however fast it grows. Not thread-safe. */
public final class TopicTail implements AutoCloseable {
  /** A topic with more has enough records in these. */
  private static final int MOST_PARTITIONS = 16;

  private static final int FETCH_BYTES = 64 * 1024;
  private static final Duration POLL = Duration.ofMillis(50);
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final KafkaConsumer<byte[], ByteBuffer> consumer;
  private final List<TopicPartition> partitions;
  private final Map<TopicPartition, Long> sampledUpTo = new HashMap<>();

  public TopicTail(KafkaAccess kafka, Topic topic) {
    partitions =
        IntStream.range(0, Math.min(topic.partitions(), MOST_PARTITIONS))
            .mapToObj(number -> new TopicPartition(topic.name(), number))
            .toList();
    consumer =
        kafka.newConsumer(
            Map.of(
                ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG,
                FETCH_BYTES,
                ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                (int) POLL.toMillis()));
    consumer.assign(partitions);
  }

  /**
   * Those within so many offsets of each partition's end that no earlier call gave, oldest first.
   */
  public List<TopicReader.Entry> next(int offsets) {
    Map<TopicPartition, Long> oldest = consumer.beginningOffsets(partitions);
    Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
    ends.forEach(
        (partition, end) -> {
          long unseen =
              Math.max(
                  requireNonNull(oldest.get(partition)), sampledUpTo.getOrDefault(partition, 0L));
          consumer.seek(partition, Math.max(unseen, end - offsets));
        });
    sampledUpTo.putAll(ends);

    List<TopicReader.Entry> entries = new ArrayList<>();
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (isBehind(ends) && System.nanoTime() - deadline < 0) {
      for (ConsumerRecord<byte[], ByteBuffer> record : consumer.poll(POLL)) {
        if (record.offset() < requireNonNull(ends.get(partitions.get(record.partition())))) {
          entries.add(TopicReader.entryOf(record));
        }
      }
    }
    entries.sort(Comparator.comparingLong(TopicReader.Entry::timeMillis));
    return entries;
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }

  private boolean isBehind(Map<TopicPartition, Long> ends) {
    return ends.entrySet().stream()
        .anyMatch(end -> consumer.position(end.getKey()) < end.getValue());
  }
}
