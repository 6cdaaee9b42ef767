package io.secstream.yahoo.internal.storm;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.scheduler.TierScheduler;
import io.secstream.yahoo.internal.workload.Pipeline;
import io.secstream.yahoo.internal.workload.Venue;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.storm.Config;
import org.apache.storm.kafka.spout.FirstPollOffsetStrategy;
import org.apache.storm.kafka.spout.KafkaSpout;
import org.apache.storm.kafka.spout.KafkaSpoutConfig;
import org.apache.storm.topology.TopologyBuilder;
import redis.clients.jedis.Jedis;

/**
 * The benchmark as a careful Storm user would write it for plaintext: the stock Kafka spout, JSON,
 * acking, and Yahoo's five bolts fused into the spout and one. It drops no repeats, and a crash
 * loses the counts of up to a second.
 */
public final class StormPipeline implements Pipeline {
  private static final String SPOUT = "views";
  private static final int MAX_PENDING_TUPLES = 4000;
  private static final int RECORDS_PER_POLL = 1000;
  private static final int FETCH_BYTES = 4 * 1024 * 1024;
  private static final int OFFSET_COMMIT_MILLIS = 200;

  /** Holds the place of the time, which has as many digits until the year 2286. */
  private static final String NO_TIME = "0".repeat(13);

  private static final int BYTES_AFTER_TIME = "\"}".length();

  private final Venue venue;
  private final List<byte[]> texts;

  public StormPipeline(Venue venue, Tuning tuning) {
    this.venue = venue;
    ObjectMapper json = new ObjectMapper();
    texts =
        venue.workload().pool().stream()
            .map(event -> json.valueToTree(event.fields(NO_TIME)).toString().getBytes(UTF_8))
            .toList();
    try (Jedis redis = new Jedis(venue.cloudRedis())) {
      venue.workload().campaignOfAd().forEach(redis::set);
    }
    venue.testbed().createTopics(List.of(new Topic(venue.name(), PARTITIONS)));
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout(SPOUT, new KafkaSpout<>(spoutConfig(tuning)), PARTITIONS);
    // One task keeps up with both spouts, and a second would only add a second phase of writes.
    builder
        .setBolt(
            "counts",
            new CampaignCountBolt(venue.cloudRedis(), venue.trustedRedis(), venue.window()))
        .globalGrouping(SPOUT);
    venue
        .testbed()
        .cluster()
        .storm()
        .submit(venue.name(), config(tuning), builder.createTopology());
  }

  @Override
  public ProducerRecord<byte[], byte[]> record(int event, long timeMillis) {
    byte[] text = texts.get(event).clone();
    int digit = text.length - BYTES_AFTER_TIME;
    for (long rest = timeMillis; rest > 0; rest /= 10) {
      text[--digit] = (byte) ('0' + rest % 10);
    }
    int partition = venue.workload().pool().get(event).user() % PARTITIONS;
    return new ProducerRecord<>(venue.name(), partition, null, text);
  }

  @Override
  public void close() {
    venue.testbed().cluster().storm().kill(venue.name());
  }

  private static Config config(Tuning tuning) {
    Config config = new Config();
    config.put(TierScheduler.TIER_KEY, "cloud");
    config.setNumWorkers(1);
    config.setNumAckers(1);
    config.setMaxSpoutPending(MAX_PENDING_TUPLES);
    config.put(Config.TOPOLOGY_PRODUCER_BATCH_SIZE, tuning.tuplesPerHandover);
    return config;
  }

  private KafkaSpoutConfig<byte[], byte[]> spoutConfig(Tuning tuning) {
    return new KafkaSpoutConfig.Builder<byte[], byte[]>(
            venue.testbed().cluster().kafka().bootstrapServers(), venue.name())
        .setProp(ConsumerConfig.KEY_DESERIALIZER_CLASS_CONFIG, ByteArrayDeserializer.class)
        .setProp(ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG, ByteArrayDeserializer.class)
        .setProp(ConsumerConfig.GROUP_ID_CONFIG, venue.name())
        .setProp(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed")
        .setProp(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, RECORDS_PER_POLL)
        .setProp(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, FETCH_BYTES)
        .setProp(ConsumerConfig.RECEIVE_BUFFER_CONFIG, -1)
        .setFirstPollOffsetStrategy(FirstPollOffsetStrategy.EARLIEST)
        .setOffsetCommitPeriodMs(OFFSET_COMMIT_MILLIS)
        .setPollTimeoutMs(tuning.pollMillis)
        .setRecordTranslator(new ViewTranslator())
        .build();
  }
}
