package io.secstream.cli.internal.cluster;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.api.SecTopology;
import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.cli.internal.run.Deployment;
import io.secstream.cli.internal.run.ResultReader;
import io.secstream.cli.internal.run.Site;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.device.internal.Draft;
import io.secstream.device.internal.Fleet;
import io.secstream.device.internal.KafkaTransport;
import io.secstream.device.internal.Outgoing;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.result.Result;
import io.secstream.runtime.internal.storm.TierTopology;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Sums of seeded readings for each meter and hour, with the right answers kept beside them. */
final class MeterSums implements AutoCloseable {
  private final Random random = new Random(1);
  private final List<String> expected = new ArrayList<>();
  private final List<String> results = new ArrayList<>();
  private final Deployment deployment;
  private final DeviceContract contract;
  private final Fleet fleet;
  private final KafkaTransport transport;
  private final ResultReader reader;
  private int hour;

  MeterSums(Site site) {
    StreamSchema readings =
        StreamSchema.builder("readings")
            .device(Field.string("meter").withSensitivity(Sensitivity.LOW))
            .time(Field.timestamp("ts"))
            .field(Field.decimal("watts", 0).withRange(-5000, 5000))
            .lateness(Duration.ZERO)
            .build();
    String hourly =
        """
        SELECT meter, SUM(watts) AS total
        FROM TABLE(TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '1' HOUR))
        GROUP BY window_start, window_end, meter
        """;
    SecTopology topology =
        SecTopology.builder("sums").stream(readings).query("hourly", hourly).build();
    deployment = Deployment.forFiles(LoadedApp.of(topology, CompileOptions.defaults()), site);
    contract = deployment.plan().source("readings").contract();
    fleet = new Fleet(deployment::enrol);
    transport = new KafkaTransport(site.kafka().settings());
    reader = deployment.results();
  }

  List<TierTopology> topologies() {
    return deployment.topologies();
  }

  /** Sends the next hour, and requires every sum so far to have come right and just once. */
  void playAndCheckAnHour() throws IOException {
    Instant start = Instant.EPOCH.plus(Duration.ofHours(hour++));
    List<Draft> drafts = new ArrayList<>();
    for (String meter : List.of("planted-bakery", "planted-mill")) {
      int total = 0;
      for (int minute = 0; minute < 20; minute++) {
        int watts = random.nextInt(-5000, 5001);
        total += watts;
        Map<String, Object> reading =
            Map.of("meter", meter, "ts", start.plusSeconds(60L * minute), "watts", watts);
        drafts.add(fleet.draft(contract, contract.inFieldOrder(reading)));
      }
      expected.add(start.toEpochMilli() + " " + meter + " " + total);
    }
    Draft.encrypt(drafts).forEach(transport::send);
    long end = start.plus(Duration.ofHours(1)).toEpochMilli();
    Outgoing.everyPartition(contract.topic(), deployment.ingressKey(), Envelopes.watermark(end))
        .forEach(transport::send);
    transport.flush();

    long deadline = System.nanoTime() + Duration.ofSeconds(150).toNanos();
    while (results.size() < expected.size() && System.nanoTime() - deadline < 0) {
      reader.poll(Duration.ofMillis(100), this::take);
    }
    assertThat(results).containsExactlyInAnyOrderElementsOf(expected);
  }

  @Override
  public void close() {
    transport.close();
    reader.close();
  }

  private void take(Result result) {
    results.add(
        result.windowStartMillis()
            + result.values().stream()
                .map(value -> " " + value.toText(ZoneOffset.UTC))
                .collect(joining()));
  }
}
