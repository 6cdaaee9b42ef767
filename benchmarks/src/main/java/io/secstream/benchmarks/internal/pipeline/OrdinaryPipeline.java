package io.secstream.benchmarks.internal.pipeline;

import static java.util.Objects.requireNonNull;

import io.secstream.benchmarks.internal.harness.Testbed;
import io.secstream.cli.internal.embedded.EmbeddedCluster;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import io.secstream.runtime.internal.kafka.TopicReader;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.storm.generated.StormTopology;

/** Runs the {@link OrdinaryTopology} between two topics of its own. */
final class OrdinaryPipeline implements Pipeline {
  private final String name;
  private final EmbeddedCluster cluster;
  private final Topic input;
  private final TopicReader results;

  OrdinaryPipeline(String name, MeterQuery query, Testbed testbed, OrdinaryTopology.Aim aim) {
    this.name = name;
    cluster = testbed.cluster();
    input = new Topic(name + ".readings", PARTITIONS);
    Topic output = new Topic(name + ".results", 1);
    String servers = cluster.kafka().bootstrapServers();
    testbed.createTopics(List.of(input, output));
    StormTopology topology = OrdinaryTopology.build(query, servers, input.name(), output.name());
    cluster.storm().submit(name, OrdinaryTopology.config(aim), topology);
    results = new TopicReader(KafkaAccess.at(servers), output, 0);
  }

  @Override
  public ProducerRecord<byte[], byte[]> reading(int meter, long timeMillis, int level) {
    PlainRecord reading =
        new PlainRecord(timeMillis, MeterLoad.watts(meter, level), MeterLoad.name(meter));
    return record(meter % PARTITIONS, reading);
  }

  @Override
  public List<ProducerRecord<byte[], byte[]>> watermark(long epochMillis) {
    return IntStream.range(0, PARTITIONS)
        .mapToObj(partition -> record(partition, PlainRecord.watermark(epochMillis)))
        .toList();
  }

  @Override
  public void poll(Duration wait, Consumer<Sum> sums) {
    results.poll(wait, (key, value) -> sums.accept(SumBolt.parseResult(requireNonNull(value))));
  }

  @Override
  public void close() {
    results.close();
    cluster.storm().kill(name);
  }

  private ProducerRecord<byte[], byte[]> record(int partition, PlainRecord plain) {
    return new ProducerRecord<>(input.name(), partition, null, plain.toBytes());
  }
}
