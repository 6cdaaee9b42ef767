package io.secstream.topologies.internal.smartmeter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.api.Grouping;
import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.compiler.internal.TopologyCompiler;
import io.secstream.crypto.internal.key.ShortKeys;
import io.secstream.device.internal.Draft;
import io.secstream.device.internal.Fleet;
import io.secstream.keymanager.internal.KeyManager;
import io.secstream.keymanager.internal.KeySet;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.wire.SetAside;
import io.secstream.protocol.internal.wire.Tally;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An app that was stopped in mid-window, with work waiting in every topic, ends exactly. */
class StoredAppTest {
  private static final Path VERSION_1 = Path.of("src/test/resources/golden/v1");

  /** What this release stores. A new format version is pinned by copying this folder. */
  private static final Path CURRENT = Path.of("target/stored-app");

  private static final List<MeterReading> READINGS =
      List.of(
          reading("a", "16:55:00", "0.125"),
          reading("b", "17:01:30", "1000.000"),
          reading("a", "17:12:00", "2.500"),
          reading("b", "17:13:00", "0.001"),
          reading("a", "17:21:00", "7.000"),
          reading("b", "17:22:00", "0.000"),
          reading("a", "17:23:00", "3.333"),
          reading("b", "18:00:00", "4.750"));

  @Test
  void appStoredInVersionOneResumes() throws IOException {
    assertEndsExactly(StoredApp.read(VERSION_1));
  }

  @Test
  void appStoredByThisReleaseResumes() throws IOException {
    stoppedMidway().write(CURRENT);

    assertEndsExactly(StoredApp.read(CURRENT));
  }

  @Test
  void newerStateStopsTheStageAndAsksForAnUpgrade(@TempDir Path folder) throws IOException {
    StoredApp app = StoredApp.read(VERSION_1);
    app.write(folder);
    Path state =
        folder.resolve(
            app.plan().stateTopic(app.plan().stagesIn(Tier.CLOUD).get(0)).name() + ".hex");
    Files.writeString(state, Files.readString(state).replace(" 0801", " 0802"));

    assertThatThrownBy(() -> StoredApp.read(folder).run(Tier.CLOUD))
        .hasMessageContaining("upgrade SecStream");
  }

  @Test
  void newerEnvelopeIsKeptWholeOnTheSideTopic() throws IOException {
    StoredApp app = StoredApp.read(VERSION_1);
    Topic stream = app.plan().source("readings").contract().topic();
    byte[] newer = app.values(stream).get(0);
    newer[1] = 2;
    app.append(stream, newer);
    app.run(Tier.CLOUD);

    List<byte[]> side = app.values(app.plan().sideTopic());
    SetAside last = SetAside.parseFrom(side.get(side.size() - 1));
    assertThat(last.getDetail()).contains("format version 2", "upgrade SecStream");
    assertThat(last.getRecord().toByteArray()).isEqualTo(newer);
  }

  private static void assertEndsExactly(StoredApp app) {
    app.mark(app.plan().source("readings").contract().topic(), Envelopes.end());
    app.run(Tier.CLOUD);
    app.run(Tier.TRUSTED);
    Map<String, List<Result>> results =
        Map.of("hourly", new ArrayList<>(), "last_hour", new ArrayList<>());
    Tally tally = app.results(result -> results.get(result.node()).add(result));

    StoredResults.assertHourly(results.get("hourly"), READINGS);
    StoredResults.assertLastHour(results.get("last_hour"), READINGS);
    assertThat(List.of(tally.getReadings(), tally.getDuplicates(), tally.getUnusable()))
        .containsExactly(8L, 1L, 1L);
  }

  private static StoredApp stoppedMidway() {
    Plan plan =
        TopologyCompiler.compile(topology(), CompileOptions.defaults().withPartitions(1)).plan();
    KeyManager keys = new KeyManager(plan, seed -> ShortKeys.paillier(seed, 512));
    KeySet keySet = keys.newEpoch("north");
    StoredApp app = new StoredApp(plan, keys.forTrustedTier());
    app.append(plan.keysTopic(), keys.forCloud(keySet).toBundle());
    DeviceContract contract = plan.source("readings").contract();
    Fleet fleet = new Fleet((device, stream) -> keys.forDevice(device, List.of(stream), keySet));
    List<byte[]> envelopes =
        Draft.encrypt(
                READINGS.stream()
                    .map(each -> Map.of("meter", each.meter(), "ts", each.time(), "kw", each.kw()))
                    .map(each -> fleet.draft(contract, contract.inFieldOrder(each)))
                    .toList())
            .stream()
            .map(each -> each.envelope().toByteArray())
            .toList();
    Consumer<byte[]> send = record -> app.append(contract.topic(), record);

    envelopes.subList(0, 4).forEach(send);
    send.accept("no envelope".getBytes(UTF_8));
    app.mark(contract.topic(), Envelopes.watermark(at("17:10:00").toEpochMilli()));
    app.run(Tier.CLOUD);
    app.run(Tier.TRUSTED);
    envelopes.subList(4, 6).forEach(send);
    app.mark(contract.topic(), Envelopes.watermark(at("17:20:00").toEpochMilli()));
    app.run(Tier.CLOUD);
    // The first of these is a repeat, which only the stored state can tell.
    envelopes.subList(5, 8).forEach(send);
    return app;
  }

  /** The app of the golden files, whose plan names the class of its vertex. */
  private static SecTopology topology() {
    return SecTopology.builder("smart-meter").stream(
            StreamSchema.builder("readings")
                .device(Field.string("meter").withSensitivity(Sensitivity.LOW))
                .time(Field.timestamp("ts"))
                .field(Field.decimal("kw", 3).withRange(0, 1000))
                .lateness(Duration.ofMinutes(5))
                .build())
        .query(
            "hourly",
            """
            SELECT window_start, COUNT(*) AS n, SUM(kw) AS total, AVG(kw) AS mean_kw
            FROM TABLE(TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '1' HOUR))
            GROUP BY window_start, window_end
            """)
        .vertex("last_hour", SlidingGroupSum.class, Grouping.fields("readings", "meter"))
        .build();
  }

  private static MeterReading reading(String meter, String time, String kw) {
    return new MeterReading(meter, at(time), new BigDecimal(kw));
  }

  private static Instant at(String time) {
    return Instant.parse("2025-01-06T" + time + "Z");
  }
}
