package io.secstream.benchmarks.internal.pipeline;

import io.secstream.benchmarks.internal.harness.OrdinaryStorm;
import java.util.List;
import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.storm.Config;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.kafka.bolt.KafkaBolt;
import org.apache.storm.kafka.spout.KafkaSpout;
import org.apache.storm.kafka.spout.KafkaSpoutConfig;
import org.apache.storm.kafka.spout.KafkaTuple;
import org.apache.storm.kafka.spout.RecordTranslator;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;

/**
 * The query as a careful Storm user would write it for plaintext: the stock Kafka spout and bolt, a
 * tuple for each reading, acking, and sums in memory. It drops no repeats and stores no state.
 */
final class OrdinaryTopology {
  private static final String SPOUT = "readings";
  private static final String SUMS = "sums";
  private static final String MERGE = "merge";

  private OrdinaryTopology() {}

  /** What the baseline is tuned for. Batches and sleeps trade one for the other. */
  enum Aim {
    THROUGHPUT(300, 2),
    LATENCY(1, 1000);

    private final int tuplesPerHandover;

    private final int shortWaits;

    Aim(int tuplesPerHandover, int shortWaits) {
      this.tuplesPerHandover = tuplesPerHandover;
      this.shortWaits = shortWaits;
    }
  }

  static Config config(Aim aim) {
    return OrdinaryStorm.config(aim.tuplesPerHandover, aim.shortWaits);
  }

  static StormTopology build(MeterQuery query, String servers, String input, String output) {
    int tasks = Pipeline.PARTITIONS;
    boolean merges = !query.isPerMeter() || query.ranked != null;
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout(SPOUT, new KafkaSpout<>(spoutConfig(query, servers, input)), tasks);
    follow(SPOUT, builder.setBolt(SUMS, new SumBolt(query, tasks, !merges), tasks));
    if (merges) {
      follow(SUMS, builder.setBolt(MERGE, new SumBolt(query, tasks, true)));
    }
    builder
        .setBolt("results", resultWriter(servers, output))
        .globalGrouping(merges ? MERGE : SUMS, SumBolt.RESULTS);
    return builder.createTopology();
  }

  private static void follow(String source, BoltDeclarer bolt) {
    bolt.fieldsGrouping(source, SumBolt.AMOUNTS, new Fields("meter"))
        .allGrouping(source, SumBolt.WATERMARKS);
  }

  private static KafkaSpoutConfig<byte[], byte[]> spoutConfig(
      MeterQuery query, String servers, String topic) {
    return OrdinaryStorm.spoutConfig(servers, topic)
        // While the spout waits for Kafka, it hands over no tuples that it has already emitted.
        .setPollTimeoutMs(1)
        .setRecordTranslator(new Translator(query))
        .build();
  }

  private static KafkaBolt<byte[], byte[]> resultWriter(String servers, String topic) {
    Properties settings = new Properties();
    settings.put(ProducerConfig.BOOTSTRAP_SERVERS_CONFIG, servers);
    settings.put(ProducerConfig.KEY_SERIALIZER_CLASS_CONFIG, ByteArraySerializer.class);
    settings.put(ProducerConfig.VALUE_SERIALIZER_CLASS_CONFIG, ByteArraySerializer.class);
    settings.put(ProducerConfig.LINGER_MS_CONFIG, 0);
    KafkaBolt<byte[], byte[]> bolt =
        new KafkaBolt<byte[], byte[]>().withProducerProperties(settings).withTopicSelector(topic);
    // An ack from Kafka's own thread would wait in a batch that Storm never flushes, and the spout
    // would then hoard every later offset.
    bolt.setFireAndForget(true);
    return bolt;
  }

  private record Translator(MeterQuery query) implements RecordTranslator<byte[], byte[]> {
    @Override
    public List<Object> apply(ConsumerRecord<byte[], byte[]> record) {
      PlainRecord plain = PlainRecord.parse(record.value());
      return plain.isWatermark()
          ? new KafkaTuple(plain.timeMillis()).routedTo(SumBolt.WATERMARKS)
          : new KafkaTuple(
                  plain.meter(),
                  plain.timeMillis(),
                  query.amountOf(plain.timeMillis(), plain.watts()))
              .routedTo(SumBolt.AMOUNTS);
    }

    @Override
    public Fields getFieldsFor(String stream) {
      return SumBolt.fieldsOf(stream);
    }

    @Override
    public List<String> streams() {
      return List.of(SumBolt.AMOUNTS, SumBolt.WATERMARKS);
    }
  }
}
