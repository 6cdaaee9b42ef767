package io.secstream.cli.internal.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.api.SecTopology;
import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.cli.internal.embedded.EmbeddedCluster;
import io.secstream.cli.internal.run.Deployment;
import io.secstream.cli.internal.run.ResultReader;
import io.secstream.cli.internal.run.Site;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.device.internal.Draft;
import io.secstream.device.internal.Fleet;
import io.secstream.device.internal.Outgoing;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.Tally;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Hourly sums of seeded readings on a real cluster, with the right answers kept beside them. */
final class RunningApp implements AutoCloseable {
  static final int METERS = 6;
  static final int MINUTES_PER_HOUR = 60;
  private static final String HOURLY =
      """
      SELECT window_start, meter, SUM(watts) AS total
      FROM TABLE(TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '1' HOUR))
      GROUP BY window_start, window_end, meter
      """;

  private record Sum(long hourMillis, String meter, long watts) {}

  final Deployment deployment;
  private final Site site;
  private final DeviceContract contract;
  private final Fleet fleet;
  private final ResultReader reader;
  private final KafkaProducer<byte[], byte[]> producer;
  private final Random random = new Random(1);
  private final Map<List<Object>, Sum> expected = new HashMap<>();
  private final List<Sum> results = new ArrayList<>();
  private int minute;

  RunningApp(String name, EmbeddedCluster cluster, Path trustedDirectory) {
    StreamSchema readings =
        StreamSchema.builder("readings")
            .device(Field.string("meter").withSensitivity(Sensitivity.LOW))
            .time(Field.timestamp("ts"))
            .field(Field.decimal("watts", 0).withRange(-5000, 5000))
            .lateness(Duration.ZERO)
            .build();
    SecTopology topology =
        SecTopology.builder(name).stream(readings).query("hourly", HOURLY).build();
    site = Site.embedded(cluster, trustedDirectory, null);
    deployment = Deployment.forFiles(LoadedApp.of(topology, CompileOptions.defaults()), site);
    contract = deployment.plan().source("readings").contract();
    fleet = new Fleet(deployment::enrol);
    reader = deployment.results();
    producer =
        new KafkaProducer<>(
            Map.of("bootstrap.servers", cluster.kafka().bootstrapServers()),
            new ByteArraySerializer(),
            new ByteArraySerializer());
  }

  String inputTopic() {
    return contract.topic().name();
  }

  /** Sends every meter's next minutes, then their watermark, and returns the readings. */
  List<Outgoing> play(int minutes) {
    List<Draft> drafts = new ArrayList<>();
    for (int end = minute + minutes; minute < end; minute++) {
      Instant time = Instant.ofEpochSecond(60L * minute);
      long hour = time.truncatedTo(ChronoUnit.HOURS).toEpochMilli();
      for (int meter = 0; meter < METERS; meter++) {
        Sum one = new Sum(hour, "meter-" + meter, random.nextInt(-5000, 5001));
        expected.merge(
            List.of(hour, one.meter()),
            one,
            (a, b) -> new Sum(hour, a.meter(), a.watts() + b.watts()));
        Map<String, Object> reading =
            Map.of("meter", one.meter(), "ts", time, "watts", one.watts());
        drafts.add(fleet.draft(contract, contract.inFieldOrder(reading)));
      }
    }
    List<Outgoing> readings = Draft.encrypt(drafts);
    send(readings);
    send(
        Outgoing.everyPartition(
            contract.topic(), deployment.ingressKey(), Envelopes.watermark(60_000L * minute)));
    return readings;
  }

  void send(List<Outgoing> records) {
    List<Future<?>> sent = new ArrayList<>();
    for (Outgoing record : records) {
      byte[] envelope = record.envelope().toByteArray();
      sent.add(
          producer.send(new ProducerRecord<>(record.topic(), record.partition(), null, envelope)));
    }
    producer.flush();
    assertThat(sent).allSatisfy(future -> assertThat(future).succeedsWithin(Duration.ZERO));
  }

  /** Waits for the result of every hour that the watermark has closed. */
  void awaitClosedHours() {
    reader.readUntil(() -> results.size() >= minute / MINUTES_PER_HOUR * METERS, this::take);
  }

  /**
   * Ends the stream, requires each sum to have come right and just once, and returns the counts.
   */
  Tally endAndCheck() {
    send(Outgoing.everyPartition(contract.topic(), deployment.ingressKey(), Envelopes.end()));
    reader.readUntil(reader::hasEnded, this::take);
    assertThat(results).containsExactlyInAnyOrderElementsOf(expected.values());
    assertThat(reader.tally().getReadings()).isEqualTo((long) minute * METERS);
    return reader.tally();
  }

  @Override
  public void close() {
    producer.close();
    reader.close();
    deployment.stop();
    site.close();
  }

  private void take(Result result) {
    assertThat(result.failure()).isNull();
    results.add(
        new Sum(
            result.windowStartMillis(),
            ((Value.Text) result.values().get(1)).value(),
            ((Value.Decimal) result.values().get(2)).value().longValueExact()));
  }
}
