package io.secstream.benchmarks.internal.pipeline;

import io.secstream.benchmarks.internal.harness.StreamRecords;
import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.cli.internal.run.Deployment;
import io.secstream.cli.internal.run.ResultReader;
import io.secstream.cli.internal.run.Site;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.device.internal.Draft;
import io.secstream.device.internal.Fleet;
import io.secstream.device.internal.Outgoing;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.keys.ingress.TagKey;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.wire.EncryptedReading;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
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
    LoadedApp app = LoadedApp.of(query.topology(name), options);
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
    return StreamRecords.watermark(contract.topic(), deployment.ingressKey(), epochMillis);
  }

  @Override
  public void poll(Duration wait, Consumer<HourlySum> sums) {
    results.poll(wait, result -> sums.accept(HourlySum.of(result)));
  }

  @Override
  public void close() {
    results.close();
    deployment.stop();
    site.close();
  }

  private List<Pooled> encryptEveryLevel(MeterLoad load) {

    List<Draft> drafts = new ArrayList<>();
    for (int meter = 0; meter < load.meters(); meter++) {
      for (int level = 0; level < MeterLoad.LEVELS; level++) {
        drafts.add(draft(meter, level, 0));
      }
    }
    return Draft.encrypt(drafts).stream()
        .map(StreamRecords::readingIn)
        .map(reading -> new Pooled(reading, deployment.ingressKey().forSenderOf(contract, reading)))
        .toList();
  }

  private Draft draft(int meter, int level, int minute) {
    Map<String, Object> reading = MeterLoad.reading(meter, minute, MeterLoad.watts(meter, level));
    return fleet.draft(contract, contract.inFieldOrder(reading));
  }

  private ProducerRecord<byte[], byte[]> record(int partition, byte[] envelope) {
    return new ProducerRecord<>(contract.topic().name(), partition, null, envelope);
  }
}
