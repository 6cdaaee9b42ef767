package io.secstream.yahoo.internal.app;

import io.secstream.benchmarks.internal.harness.StreamRecords;
import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.cli.internal.results.Delivery;
import io.secstream.cli.internal.run.Deployment;
import io.secstream.cli.internal.run.ResultReader;
import io.secstream.cli.internal.run.Site;
import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.device.internal.Draft;
import io.secstream.device.internal.Fleet;
import io.secstream.device.internal.Outgoing;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.keys.ingress.TagKey;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.AppClock;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.schema.Sensitivity;
import io.secstream.yahoo.internal.workload.AdEvent;
import io.secstream.yahoo.internal.workload.Pipeline;
import io.secstream.yahoo.internal.workload.Venue;
import io.secstream.yahoo.internal.workload.Workload;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;

/**
 * The {@link AdApp}, deployed as {@code submit --clock live} does, with its results delivered as by
 * {@code results --follow}.
 */
public final class AppPipeline implements Pipeline {
  /** An event as its user's device encrypted it, to be sent under new sequence numbers. */
  private record Encrypted(EncryptedReading.Builder reading, TagKey key, int user, int partition) {}

  private final Site site;
  private final Deployment deployment;
  private final DeviceContract contract;
  private final List<Encrypted> pool = new ArrayList<>();
  private final long[] nextSequences = new long[Workload.USERS];
  private final Thread delivery;
  private volatile @Nullable RuntimeException failure;

  public AppPipeline(Venue venue, boolean plaintext) {
    LoadedApp app =
        LoadedApp.of(
            AdApp.named(venue.name(), venue.window(), Sensitivity.LOW),
            CompileOptions.defaults().withPartitions(PARTITIONS).withPlaintext(plaintext));
    AdApp.requireCloudWorksOnCiphertexts(app.plan());
    contract = app.plan().contract(AdApp.EVENTS);
    site =
        Site.embedded(
            venue.testbed().cluster(),
            venue.testbed().trustedDirectory(venue.name()),
            venue.cloudRedis());
    try {
      deployment = Deployment.register(app, site, AppClock.LIVE, List.of());
      deployment.publish(AdApp.ADS, rowsOf(venue.workload()), Long.MIN_VALUE);
      deployment.start();
      encrypt(venue.workload().pool());
    } catch (RuntimeException e) {
      site.close();
      throw e;
    }
    delivery = new Thread(() -> deliver(venue.trustedRedis()), "delivery");
    delivery.start();
  }

  @Override
  public ProducerRecord<byte[], byte[]> record(int event, long timeMillis) {
    Encrypted encrypted = pool.get(event);
    encrypted
        .reading()
        .setSequence(nextSequences[encrypted.user()]++)
        .setPaneStartMillis(contract.paneStartMillis(timeMillis));
    return new ProducerRecord<>(
        contract.topic().name(),
        encrypted.partition(),
        null,
        encrypted.key().tag(Envelopes.reading(encrypted.reading())));
  }

  @Override
  public void requireWorking() {
    RuntimeException known = failure;
    if (known != null) {
      throw known;
    }
  }

  @Override
  public void close() {
    try (site) {
      delivery.interrupt();
      delivery.join();
      deployment.stop();
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }

  private static List<List<Value>> rowsOf(Workload workload) {
    return workload.campaignOfAd().entrySet().stream()
        .map(ad -> List.<Value>of(new Value.Text(ad.getKey()), new Value.Text(ad.getValue())))
        .toList();
  }

  private void encrypt(List<AdEvent> events) {
    Fleet fleet = new Fleet(deployment::enrol);
    Instant now = Instant.ofEpochMilli(System.currentTimeMillis());
    List<Outgoing> sent =
        Draft.encrypt(
            events.stream()
                .map(event -> fleet.draft(contract, contract.inFieldOrder(event.fields(now))))
                .toList());
    Map<Integer, TagKey> keys = new HashMap<>();
    for (int i = 0; i < events.size(); i++) {
      EncryptedReading reading = StreamRecords.readingIn(sent.get(i));
      int user = events.get(i).user();
      TagKey key =
          keys.computeIfAbsent(
              user, first -> deployment.ingressKey().forSenderOf(contract, reading));
      pool.add(new Encrypted(reading.toBuilder(), key, user, sent.get(i).partition()));
    }
  }

  private void deliver(URI redis) {
    try (ResultReader reader = deployment.results()) {
      new Delivery(
              site.kafka(),
              reader,
              /* follow= */ true,
              warning -> failure = new RunFailedException(warning))
          .to(() -> new CountSink(redis));
    } catch (InterruptedException | InterruptException e) {
      // The pipeline is being closed.
    } catch (RuntimeException e) {
      failure = e;
    }
  }
}
