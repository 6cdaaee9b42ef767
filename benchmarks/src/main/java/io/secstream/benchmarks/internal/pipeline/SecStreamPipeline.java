package io.secstream.benchmarks.internal.pipeline;

import io.secstream.benchmarks.internal.harness.StreamRecords;
import io.secstream.benchmarks.internal.harness.Testbed;
import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.cli.internal.run.Deployment;
import io.secstream.cli.internal.run.ResultReader;
import io.secstream.cli.internal.run.Site;
import io.secstream.device.internal.Draft;
import io.secstream.device.internal.SharedCiphers;
import io.secstream.device.internal.StreamEncryptor;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.keys.ingress.TagKey;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.Enrollee;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The query as a SecStream app, deployed just as {@code secstream run} deploys one. */
final class SecStreamPipeline implements Pipeline {
  private final MeterQuery query;
  private final Site site;
  private final Deployment deployment;
  private final DeviceContract contract;
  private final ResultReader results;
  private final List<Meter> meters;

  /** SAHE's masks depend on the sequence number, so its ciphertexts cannot be sent again. */
  private final boolean pooled;

  SecStreamPipeline(LoadedApp app, MeterQuery query, MeterLoad load, Testbed testbed) {
    this.query = query;
    site = Site.embedded(testbed.cluster(), testbed.trustedDirectory(app.plan().app()), null);
    deployment = Deployment.forFiles(app, site);
    deployment.start();
    contract = app.plan().source("readings").contract();
    pooled = app.options().additive() != Scheme.SAHE;
    SharedCiphers ciphers = new SharedCiphers();
    List<Enrollee> names =
        IntStream.range(0, load.meters())
            .mapToObj(meter -> Enrollee.newBuilder().setName(MeterLoad.name(meter)).build())
            .toList();
    meters =
        deployment.bundlesOf(names).stream()
            .map(bundle -> new Meter(bundle.orElseThrow(), ciphers))
            .toList();
    results = deployment.results();
  }

  @Override
  public ProducerRecord<byte[], byte[]> reading(int meter, long timeMillis, int level) {
    Meter sender = meters.get(meter);
    return pooled
        ? sender.fromPool(meter, timeMillis, level)
        : StreamRecords.of(Draft.encrypt(List.of(sender.draft(meter, timeMillis, level))).get(0));
  }

  @Override
  public List<ProducerRecord<byte[], byte[]>> watermark(long epochMillis) {
    return StreamRecords.watermark(contract.topic(), deployment.ingressKey(), epochMillis);
  }

  @Override
  public void poll(Duration wait, Consumer<Sum> sums) {
    results.poll(wait, result -> sums.accept(query.read(result)));
  }

  @Override
  public void close() {
    results.close();
    deployment.stop();
    site.close();
  }

  private final class Meter {
    private final StreamEncryptor encryptor;
    private final Value name;
    private final TagKey tagKey;

    /** Its reading at each level and at the price of {@link #poolCents}. */
    private List<EncryptedReading.Builder> pool = List.of();

    private long poolCents;
    private long sequence;

    Meter(DeviceBundle bundle, SharedCiphers ciphers) {
      encryptor = new StreamEncryptor(bundle, contract, ciphers);
      name = Value.from(bundle.name());
      tagKey = bundle.tagKey(contract.stream());
    }

    Draft draft(int meter, long timeMillis, int level) {
      Value kw =
          new Value.Decimal(BigDecimal.valueOf(MeterLoad.watts(meter, level), MeterLoad.KW_SCALE));
      return encryptor.draft(List.of(name, new Value.Time(timeMillis), kw));
    }

    ProducerRecord<byte[], byte[]> fromPool(int meter, long timeMillis, int level) {
      if (poolCents != query.amountOf(timeMillis, 1)) {
        poolCents = query.amountOf(timeMillis, 1);
        List<Draft> drafts =
            IntStream.range(0, MeterLoad.LEVELS)
                .mapToObj(each -> draft(meter, timeMillis, each))
                .toList();
        pool =
            Draft.encrypt(drafts).stream()
                .map(sent -> StreamRecords.readingIn(sent).toBuilder())
                .toList();
      }
      EncryptedReading.Builder reading =
          pool.get(level)
              .setSequence(sequence++)
              .setPaneStartMillis(contract.paneStartMillis(timeMillis));
      return new ProducerRecord<>(
          contract.topic().name(),
          Envelopes.partitionOf(reading.getDevice(), PARTITIONS),
          null,
          tagKey.tag(Envelopes.reading(reading)));
    }
  }
}
