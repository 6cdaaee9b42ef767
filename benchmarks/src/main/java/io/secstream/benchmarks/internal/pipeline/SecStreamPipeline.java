package io.secstream.benchmarks.internal.pipeline;

import com.google.protobuf.ByteString;
import io.secstream.api.SecTopology;
import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.cli.internal.console.RunFailedException;
import io.secstream.cli.internal.run.Deployment;
import io.secstream.cli.internal.run.ResultReader;
import io.secstream.cli.internal.run.Site;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.device.internal.Draft;
import io.secstream.device.internal.Fleet;
import io.secstream.device.internal.Outgoing;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.keys.ingress.TagKey;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.Envelope;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The query as a SecStream app, deployed just as {@code secstream run} deploys one. */
final class SecStreamPipeline implements Pipeline {
  private final Site site;
  private final Deployment deployment;
  private final DeviceContract contract;
  private final ResultReader results;

  private final Fleet fleet;

  /**
   * Each meter's reading at each level, sent again and again under new sequence numbers. SAHE's
   * masks depend on those, so it has no pool.
   */
  private final List<Pooled> pool;

  private record Pooled(EncryptedReading reading, TagKey key) {}

  SecStreamPipeline(
      String name, SumQuery query, MeterLoad load, CompileOptions options, Arena arena) {
    LoadedApp app = LoadedApp.of(topology(name, query), options);
    site = Site.embedded(arena.cluster(), arena.trustedDirectory(name), null);
    deployment = Deployment.forFiles(app, site);
    contract = app.plan().source("readings").contract();
    fleet = new Fleet(deployment::enrol);
    pool = options.additive() == Scheme.SAHE ? List.of() : encryptEveryLevel(load);
    deployment.start();
    results = deployment.results();
  }

  @Override
  public ProducerRecord<byte[], byte[]> reading(int meter, int minute) {
    int level = MeterLoad.level(meter, minute);
    if (pool.isEmpty()) {
      Outgoing fresh = Draft.encrypt(List.of(draft(meter, level, minute))).get(0);
      return record(fresh.partition(), fresh.envelope().toByteArray());
    }
    Pooled pooled = pool.get(meter * MeterLoad.LEVELS + level);
    EncryptedReading.Builder reading =
        pooled.reading().toBuilder()
            .setSequence(minute)
            .setPaneStartMillis(contract.paneStartMillis(MeterLoad.timeMillis(minute)));
    return record(
        Envelopes.partitionOf(reading.getDevice(), PARTITIONS),
        pooled.key().tag(Envelopes.reading(reading)));
  }

  @Override
  public List<ProducerRecord<byte[], byte[]>> watermark(long epochMillis) {
    return IntStream.range(0, PARTITIONS)
        .mapToObj(
            partition ->
                record(
                    partition,
                    deployment
                        .ingressKey()
                        .forMarks(contract.topic())
                        .tag(Envelopes.watermark(epochMillis))))
        .toList();
  }

  @Override
  public void poll(Duration wait, Consumer<HourlySum> sums) {
    results.poll(wait, result -> sums.accept(toSum(result)));
  }

  @Override
  public void close() {
    results.close();
    deployment.stop();
    site.close();
  }

  private static SecTopology topology(String name, SumQuery query) {
    StreamSchema readings =
        StreamSchema.builder("readings")
            .device(Field.string("meter").withSensitivity(Sensitivity.LOW))
            .time(Field.timestamp("ts"))
            .field(Field.decimal("kw", MeterLoad.KW_SCALE).withRange(0, 1000))
            .lateness(Duration.ZERO)
            .build();
    String key = query == SumQuery.PER_METER ? ", meter" : "";
    String sql =
        """
        SELECT SUM(kw) AS total, window_start%s
        FROM TABLE(TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '1' HOUR))
        GROUP BY window_start, window_end%s
        """
            .formatted(key, key);
    return SecTopology.builder(name).stream(readings).query("hourly", sql).build();
  }

  private List<Pooled> encryptEveryLevel(MeterLoad load) {

    List<Draft> drafts = new ArrayList<>();
    for (int meter = 0; meter < load.meters(); meter++) {
      for (int level = 0; level < MeterLoad.LEVELS; level++) {
        drafts.add(draft(meter, level, 0));
      }
    }
    return Draft.encrypt(drafts).stream()
        .map(sent -> readingIn(sent.envelope()))
        .map(reading -> new Pooled(reading, deployment.ingressKey().forSenderOf(contract, reading)))
        .toList();
  }

  private Draft draft(int meter, int level, int minute) {
    BigDecimal kw = BigDecimal.valueOf(MeterLoad.watts(meter, level), MeterLoad.KW_SCALE);
    Instant time = Instant.ofEpochMilli(MeterLoad.timeMillis(minute));
    Map<String, Object> reading = Map.of("meter", MeterLoad.name(meter), "ts", time, "kw", kw);
    return fleet.draft(contract, contract.inFieldOrder(reading));
  }

  private static EncryptedReading readingIn(ByteString envelope) {
    return Format.ENVELOPE
        .parse(envelope.toByteArray(), Envelope.parser(), Envelope::getVersion)
        .getReading();
  }

  private ProducerRecord<byte[], byte[]> record(int partition, byte[] envelope) {
    return new ProducerRecord<>(contract.topic().name(), partition, null, envelope);
  }

  private static HourlySum toSum(Result result) {
    if (result.failure() != null) {
      throw new RunFailedException("a result failed: " + result.failure());
    }
    BigDecimal kw = ((Value.Decimal) result.values().get(0)).value();
    return new HourlySum(
        result.windowStartMillis(),
        result.key().isEmpty() ? HourlySum.ALL_METERS : ((Value.Text) result.key().get(0)).value(),
        kw.movePointRight(MeterLoad.KW_SCALE).longValueExact());
  }
}
