package io.secstream.yahoo.internal.storm;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.secstream.benchmarks.internal.harness.OrdinaryStorm;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.yahoo.internal.workload.Pipeline;
import io.secstream.yahoo.internal.workload.Venue;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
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
        .submit(
            venue.name(),
            OrdinaryStorm.config(tuning.tuplesPerHandover, tuning.shortWaits),
            builder.createTopology());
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

  private KafkaSpoutConfig<byte[], byte[]> spoutConfig(Tuning tuning) {
    return OrdinaryStorm.spoutConfig(
            venue.testbed().cluster().kafka().bootstrapServers(), venue.name())
        .setPollTimeoutMs(tuning.pollMillis)
        .setRecordTranslator(new ViewTranslator())
        .build();
  }
}
