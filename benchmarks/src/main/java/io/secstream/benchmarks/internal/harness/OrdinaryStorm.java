package io.secstream.benchmarks.internal.harness;

import io.secstream.scheduler.TierScheduler;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.storm.Config;
import org.apache.storm.kafka.spout.FirstPollOffsetStrategy;
import org.apache.storm.kafka.spout.KafkaSpoutConfig;

/** The settings that a careful user would give a plaintext topology that reads Kafka. */
public final class OrdinaryStorm {
  private static final int MAX_PENDING_TUPLES = 4000;
  private static final int RECORDS_PER_POLL = 1000;
  private static final int FETCH_BYTES = 4 * 1024 * 1024;
  private static final int OFFSET_COMMIT_MILLIS = 200;

  private OrdinaryStorm() {}

  /**
   * One worker in the cloud, with acking.
   *
   * @param shortWaits how often an idle bolt looks again before it sleeps
   */
  public static Config config(int tuplesPerHandover, int shortWaits) {
    Config config = new Config();
    config.put(TierScheduler.TIER_KEY, "cloud");
    config.setNumWorkers(1);
    config.setNumAckers(1);
    config.setMaxSpoutPending(MAX_PENDING_TUPLES);
    config.put(Config.TOPOLOGY_PRODUCER_BATCH_SIZE, tuplesPerHandover);
    config.put(Config.TOPOLOGY_BOLT_WAIT_PROGRESSIVE_LEVEL2_COUNT, shortWaits);
    return config;
  }

  /** For the stock spout, which then reads a topic's committed records from its start. */
  public static KafkaSpoutConfig.Builder<byte[], byte[]> spoutConfig(String servers, String topic) {
    return new KafkaSpoutConfig.Builder<byte[], byte[]>(servers, topic)
        .setProp(ConsumerConfig.KEY_DESERIALIZER_CLASS_CONFIG, ByteArrayDeserializer.class)
        .setProp(ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG, ByteArrayDeserializer.class)
        .setProp(ConsumerConfig.GROUP_ID_CONFIG, topic)
        .setProp(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed")
        .setProp(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, RECORDS_PER_POLL)
        .setProp(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, FETCH_BYTES)
        .setProp(ConsumerConfig.RECEIVE_BUFFER_CONFIG, -1)
        .setFirstPollOffsetStrategy(FirstPollOffsetStrategy.EARLIEST)
        .setOffsetCommitPeriodMs(OFFSET_COMMIT_MILLIS);
  }
}
