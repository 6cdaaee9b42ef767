package io.secstream.cli.internal.command;

import static io.secstream.cli.internal.command.Background.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.ByteString;
import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.cli.internal.run.Arrangement;
import io.secstream.cli.internal.run.Deployment;
import io.secstream.cli.internal.run.Upgrader;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.device.internal.Outgoing;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.Envelope;
import io.secstream.runtime.internal.kafka.AppTopics;
import io.secstream.runtime.internal.kafka.AppWriter;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import io.secstream.runtime.internal.kafka.KeySetUses;
import io.secstream.runtime.internal.kafka.TopicReader;
import io.secstream.runtime.internal.storm.TierTopology;
import io.secstream.runtime.internal.storm.trusted.TrustedTopology;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.Jedis;

/** The operator's commands, on one site whose Kafka wants SASL. */
class OperationsTest {
  private static final String QUERIES =
      """
      queries:
        hourly: SELECT meter, SUM(kw) AS total FROM readings GROUP BY FLOOR(ts TO HOUR), meter
        large: SELECT meter, SUM(kw) AS total FROM readings GROUP BY FLOOR(ts TO HOUR), meter HAVING SUM(kw) > 5
      """;

  @TempDir static Path siteDirectory;
  private static GuardedSite guarded;

  @TempDir Path directory;

  @BeforeAll
  static void start() throws IOException, InterruptedException {
    guarded = new GuardedSite(siteDirectory);
  }

  @AfterAll
  static void stop() {
    guarded.close();
  }

  @Test
  void everySinkGetsEachRevisionOnceHoweverItIsInterrupted() throws Exception {
    try (Meters app = new Meters(guarded.site, directory, "name: sinks\n" + QUERIES)) {
      startWithTrustedLoginOfItsOwn(app.deployment);
      app.send("home-7", "09:10", 6);
      app.send("home-7", "10:10", 7);
      app.send("shop", "10:20", 1);
      app.watermark("11:00");
      assertThat(call("results", "sinks", "--query", "large", "--key", "home-7").expect(0).out())
          .contains("7.00");
      Path files = directory.resolve("files");
      try (Background following = background("results", "sinks", "--follow", "--out", files)) {
        await(() -> textOf(files.resolve("hourly.jsonl")), "shop");
        await(() -> textOf(files.resolve("large.jsonl")), "7.00");
        assertThat(call("results", "sinks", "--follow", "--out", files).expect(2).err())
            .contains("another 'results");
      }
      Files.writeString(files.resolve("hourly.jsonl"), "{\"cut off by a cra", APPEND);
      for (String store : List.of("redis", "kafka")) {
        assertThat(call("results", "sinks", "--to", store).expect(0).out())
            .startsWith("Delivered 5 revisions");
      }

      try (Background feeding = background("results", "sinks", "--to", "redis", "--follow");
          Jedis redis = new Jedis(guarded.redisUrl())) {
        String bookmark = "secstream:sinks:results";
        await(() -> redis.clientList(), "cmd=get");
        redis.del(redis.keys(bookmark + "*").toArray(String[]::new));
        await(() -> redis.keys(bookmark + ":*").toString(), "shop");
        assertThat(feeding.err()).contains("was emptied");
      }
      try (Background printing = background("results", "sinks", "--follow", "--query", "large")) {
        app.send("home-7", "10:30", -5);
        await(printing::out, "withdrawn");
        assertThat(
                call("results", "sinks", "--query", "large", "--key", "home-7", "--json")
                    .expect(0)
                    .out())
            .as("the log's withdrawal uncovers the hour before, which Redis has")
            .isEqualToIgnoringNewLines(
                "{\"query\":\"large\",\"window_start\":\"2025-01-06T09:00:00Z\",\"key\":[\"home-7\"],\"revision\":0,"
                    + "\"values\":{\"meter\":\"home-7\",\"total\":6.00}}");
        app.end();
        assertThat(printing.end().expect(0).out()).hasLineCount(3);
      }
      for (String store : List.of("redis", "kafka")) {
        assertThat(call("results", "sinks", "--to", store, "--follow").expect(0).out())
            .startsWith("Delivered 2 revisions");
      }
      call("results", "sinks", "--follow", "--out", files).expect(0);
      List<String> all = call("results", "sinks", "--json").expect(0).out().lines().toList();
      assertThat(all).hasSize(7);
      assertThat(
              (textOf(files.resolve("hourly.jsonl")) + textOf(files.resolve("large.jsonl")))
                  .lines())
          .containsExactlyInAnyOrderElementsOf(all);
      assertThat(deliveredToKafka("sinks")).isEqualTo(all);
      try (Jedis redis = new Jedis(guarded.redisUrl())) {
        assertThat(redis.zrange("secstream:sinks:results:large:[\"home-7\"]", 0, -1))
            .singleElement()
            .asString()
            .contains("6.00");
        assertThat(redis.zrange("secstream:sinks:results:hourly:[\"home-7\"]", -1, -1))
            .singleElement()
            .asString()
            .contains("2.00");
        redis.set("secstream:sinks:results", "an-earlier-topic:1");
      }
      assertThat(call("results", "sinks", "--to", "redis").expect(2).err()).contains("another app");
      assertThat(call("results", "sinks", "--query", "hourly", "--key", "nobody").expect(1).err())
          .contains("no row");
      assertThat(call("results", "sinks", "--query", "hourli").expect(2).err()).contains("hourly");

      Path leaking =
          guarded.write(
              siteDirectory.resolve("leaking.yaml"),
              guarded.site.kafka(),
              guarded.access("vault", "two"));
      assertThat(Call.of("results", "sinks", "--to", "kafka", "--config", leaking).expect(2).err())
          .contains("the cloud's Kafka");
      assertThat(call("trusted", "sinks").expect(2).err()).contains("--trusted-apart");
    }
  }

  @Test
  void copiesOfTheTrustedTierShareItsPartitionsAndTakeOver() throws Exception {
    try (Meters app = new Meters(guarded.site, directory, "name: apart\n" + QUERIES);
        Background exporter = background("status", "--serve", "0")) {
      Arrangement apart = new Arrangement(true, 2);
      apart.store(guarded.site.kafka(), "apart");
      app.deployment.start(apart);
      assertThat(guarded.site.storm().state("apart-trusted")).isEmpty();
      assertThat(call("status").expect(0).out()).contains("no copy runs");
      app.send("home-7", "10:10", 1);

      try (Background second = background("trusted", "apart", "--serve", "0")) {
        try (Background first = background("trusted", "apart")) {
          await(() -> second.get("/metrics"), "secstream_copy_partitions{app=\"apart\"} 1.0");
          await(first::err, "This copy runs");
          app.send("home-7", "10:20", 2);
          app.watermark("10:30");
          assertThat(call("results", "apart", "--json").expect(0).err()).isEmpty();
          assertThat(first.err()).doesNotContain("held up");
        }
        await(() -> second.get("/metrics"), "secstream_copy_partitions{app=\"apart\"} 2.0");
        app.send("home-7", "10:40", 4);
        app.watermark("11:00");
        assertThat(call("results", "apart", "--json").expect(0).out())
            .hasLineCount(2)
            .contains("\"total\":7.00");

        app.reportCloudFailure("the disk is full");
        assertThat(call("results", "apart").expect(1).err()).contains("held up: the disk is full");
        assertThat(call("status", "--json").out()).contains("\"failure\" : \"the disk is full\"");
        assertThat(await(() -> exporter.get("/health"), "app apart needs"))
            .startsWith("503")
            .doesNotContain("disk");
        app.watermark("11:01");
        assertThat(call("results", "apart").expect(0).err())
            .contains("recovered from: the disk is full");
        assertThat(await(() -> exporter.get("/metrics"), "secstream_held_up{app=\"apart\"} 0.0"))
            .contains(
                "secstream_readings_total{app=\"apart\"} 3.0",
                "secstream_workers{app=\"apart\",tier=\"trusted\"} 1.0",
                "secstream_key_age_seconds{app=\"apart\"")
            .doesNotContain("home-7");
        assertThat(second.get("/health")).isEqualTo("200 ok\n");
        assertThat(second.err()).doesNotContain("held up");
      }
    }
  }

  @Test
  void aReplayCountsAReadingOnceForEachQueryAndNeverARevokedOne() throws Exception {
    String yaml =
        """
        name: priced
        tables:
          tariffs:
            fields:
              meter: {type: string, sensitivity: low, unique: true}
              plan:  {type: string, sensitivity: low}
        queries:
          all: SELECT SUM(kw) AS total FROM readings GROUP BY FLOOR(ts TO HOUR)
          joined: SELECT SUM(kw) AS total FROM readings JOIN tariffs USING (meter) GROUP BY FLOOR(ts TO HOUR), plan
        """;
    try (Meters app = new Meters(guarded.site, directory, yaml);
        AppWriter writer = new AppWriter(guarded.site.kafka())) {
      Plan plan = app.deployment.plan();
      List<Outgoing> keyless = app.reading("home-7", "10:05", 1);
      PublicKeySet keys = new AppTopics(guarded.site.kafka(), plan).publicKeys().get(0);
      writer.withdraw(plan, keys.id());
      app.deployment.start();
      app.send(keyless);
      await(() -> call("inspect", "priced", "side").expect(0).out(), "reason: UNKNOWN_KEY_SET");
      writer.publishKeys(plan, keys);
      app.deployment.stop();
      app.deployment.start();
      List<Outgoing> tableless = app.reading("home-7", "10:10", 2);
      app.send(tableless);
      app.send("thief", "10:15", 4);
      app.send("home-7", "08:00", 8);
      app.watermark("10:30");
      writer.append(plan.contract("readings").topic(), List.of(new byte[] {1, 2, 3}));
      call("results", "priced").expect(0);
      assertThat(new KeySetUses(guarded.site.kafka(), plan, keys.id(), List.of()).lateReadings())
          .isEqualTo(3);
      assertThat(call("replay", "priced").expect(3).out())
          .contains(
              "5 side records",
              "3  still waiting for a table",
              "1  can never count where",
              "1  can never count: undecodable");

      // What is owed must outlast a restart.
      app.deployment.stop();
      app.deployment.start();
      List<List<Value>> rows =
          Stream.of("home-7", "thief")
              .map(meter -> List.of(Value.from(meter), Value.from("flat")))
              .toList();
      app.deployment.publish("tariffs", rows, Long.MIN_VALUE);
      ByteString thief = app.reading("thief", "10:16", 0).get(0).envelope();
      ByteString pseudonym = Envelope.parseFrom(thief).getReading().getDevice();
      writer.markDevice(plan, app.deployment.ingressKey(), pseudonym, Envelopes.cut(pseudonym));
      assertThat(call("replay", "priced").expect(3).out())
          .contains("2  now counted, once", "1  can never count: revoked");
      assertThat(new KeySetUses(guarded.site.kafka(), plan, keys.id(), List.of()).lateReadings())
          .isZero();
      app.send(tableless);
      app.send(keyless);
      app.end();
      assertThat(
              call("results", "priced", "--json")
                  .expect(0)
                  .out()
                  .lines()
                  .filter(line -> line.contains("T10:00")))
          .satisfiesExactlyInAnyOrder(
              all -> assertThat(all).contains("\"all\"", "\"total\":7.00"),
              joined -> assertThat(joined).contains("\"joined\"", "\"total\":3.00"));

      Path keylessConfig = directory.resolve("kafka-only.yaml");
      new ObjectMapper()
          .writeValue(keylessConfig.toFile(), Map.of("kafka", guarded.site.kafka().settings()));
      for (String line :
          Call.of("inspect", "priced", "--json", "--config", keylessConfig)
              .expect(0)
              .out()
              .lines()
              .toList()) {
        String topic = new ObjectMapper().readTree(line).get("topic").asText();
        assertThat(Call.of("inspect", "priced", topic, "--config", keylessConfig).expect(0).out())
            .as(topic)
            .startsWith("partition 0")
            .doesNotContain("home-7", "flat");
      }
      assertThat(call("inspect", "priced", "side", "--offset", 0, "--limit", 1, "--json").out())
          .hasLineCount(1)
          .contains("UNKNOWN_KEY_SET", HexFormat.of().toHexDigits(keys.id()));
      assertThat(call("inspect", "priced", "side", "--limit", 1, "--json").out())
          .hasLineCount(1)
          .contains("REVOKED");
      assertThat(call("inspect", "priced", "sied").expect(2).err()).contains("side");
      call("inspect", "priced", "side", "--partition", 1).expect(2);
      call("inspect", "priced", "--offset", 0).expect(2);

      deleteRecordsOf(plan.sideTopic());
      assertThat(call("replay", "priced").expect(3).err()).contains("Kafka deleted");
    }
  }

  @Test
  void anUpgradeCatchesUpFromKafkaAndTakesReadingsUnderBothContracts() throws Exception {
    String first =
        "name: grown\nqueries:\n  hourly: SELECT SUM(kw) AS total FROM readings GROUP BY FLOOR(ts TO HOUR)\n";
    String second =
        first + "  daily: SELECT SUM(kw) AS total FROM readings GROUP BY FLOOR(ts TO DAY)\n";
    String third = second.replaceFirst("total", "total, MAX(kw) AS peak");
    try (Meters app = new Meters(guarded.site, directory, first)) {
      app.deployment.start();
      app.send("home-7", "09:10", 1);
      app.watermark("10:00");
      app.send("home-7", "10:10", 2);
      assertThat(call("results", "grown").expect(0).out()).contains("1.00");
      Path file = Meters.write(directory, second);
      assertThat(call("upgrade", file, "--from", "earliest", "--dry-run").expect(0).out())
          .contains(
              "goes on, and keeps its state",
              "begins with the first reading",
              "Devices keep their contract");
      assertThat(call("publish", file, "--end").expect(2).err())
          .contains("run 'secstream upgrade'");
      assertThat(upgrader(file, OptionalLong.of(Long.MIN_VALUE)).apply(false)).isTrue();
      call("results", "grown").expect(0);

      Meters.write(directory, third);
      assertThat(call("upgrade", file, "--dry-run").expect(0).out())
          .contains(
              "its earlier form gives the windows before 2025-01-06T11:00:00Z",
              "Devices need a new contract");
      upgrader(file, OptionalLong.empty()).apply(false);
      app.send("home-7", "10:20", 4);
      Path csv =
          Files.writeString(
              directory.resolve("in.csv"),
              "meter,ts,kw\nshop,2025-01-06T10:30Z,8\nshop,2025-01-06T11:30Z,16\n");
      call("publish", file, "--input", "readings=" + csv, "--end").expect(0);

      Path out = directory.resolve("out");
      call("results", "grown", "--out", out).expect(0);
      assertThat(Files.readAllLines(out.resolve("hourly.csv")))
          .containsExactly("total,peak", "1.00,", "14.00,", "16.00,16.00");
      assertThat(Files.readAllLines(out.resolve("daily.csv"))).containsExactly("total", "31.00");
    }
  }

  @Test
  void anUpgradeKnowsOfOpenWindowsWhoseReadingsAndResultsHaveExpired() throws Exception {
    String daily =
        "name: expired\nqueries:\n  daily: SELECT SUM(kw) AS total FROM readings GROUP BY FLOOR(ts TO DAY)\n";
    try (Meters app = new Meters(guarded.site, directory, daily);
        Admin admin = guarded.site.kafka().newAdmin()) {
      app.deployment.start();
      app.watermark("00:00");
      app.send("home-7", "09:10", 1);
      call("results", "expired").expect(0);
      app.deployment.stop();
      RecordsToDelete all = RecordsToDelete.beforeOffset(-1);
      admin
          .deleteRecords(
              Map.of(
                  new TopicPartition("secstream.expired.stream.readings", 0), all,
                  new TopicPartition("secstream.expired.stream.readings", 1), all,
                  new TopicPartition("secstream.expired.results", 0), all))
          .all()
          .get();

      Path changed = Meters.write(directory, daily.replace("SUM", "AVG"));
      assertThat(upgrader(changed, OptionalLong.empty()).upgrade().fates().get(0).outcome())
          .isEqualTo("its earlier form gives the windows before 2025-01-07T00:00:00Z");
    }
  }

  @Test
  @Tag("long")
  void anUpgradeToNothingButHistoryMakesItsTopicAndFillsIt() throws Exception {
    try (Meters app = new Meters(guarded.site, directory, "name: kept\n" + QUERIES)) {
      Path file = Meters.write(directory, "name: kept\nhistory:\n  readings: {retention: 9d}\n");
      assertThat(call("inspect", "kept").expect(0).out()).doesNotContain("history");
      assertThat(call("upgrade", file, "--dry-run").expect(0).out())
          .contains("is kept in history for 9d");
      upgrader(file, OptionalLong.empty()).apply(false);
      LoadedApp kept = LoadedApp.load(file.toString(), CompileOptions.defaults());
      Deployment.find(kept, guarded.site).orElseThrow().start();
      Path csv =
          Files.writeString(
              directory.resolve("in.csv"),
              "meter,ts,kw\nshop,2025-01-06T10:30Z,8\nshop,2025-01-06T11:30Z,16\n");
      call("publish", file, "--input", "readings=" + csv, "--end").expect(0);

      assertThat(call("results", "kept", "--json").expect(0).out()).isBlank();
      assertThat(call("status").expect(0).out()).contains(app.deployment.plan().app());
      assertThat(call("inspect", "kept", "history").expect(0).out())
          .contains("shelf: readings", "scheme: SCHEME_PAILLIER")
          .containsOnlyOnce("(2025-01-06T10:00:00Z)")
          .containsOnlyOnce("(2025-01-06T11:00:00Z)")
          .doesNotContain("shop");
    }
  }

  private static Upgrader upgrader(Path file, OptionalLong from) {
    return new Upgrader(
        LoadedApp.load(file.toString(), CompileOptions.defaults()), guarded.site, from);
  }

  /**
   * Nimbus is given a password that does not work, so the trusted tier must use the one in its
   * folder.
   */
  private static void startWithTrustedLoginOfItsOwn(Deployment deployment) {
    deployment.start(new Arrangement(true, 1));
    TierTopology trusted =
        TrustedTopology.of(
            deployment.plan(),
            guarded.keyManager.url(),
            guarded.keyManager.trusted().path(),
            guarded.access("vault", "wrong"),
            null);
    guarded.site.storm().submit(trusted.name(), trusted.config(), trusted.topology());
  }

  /** As retention would. */
  private static void deleteRecordsOf(Topic topic) throws Exception {
    try (Admin admin = guarded.site.kafka().newAdmin()) {
      admin
          .deleteRecords(
              Map.of(new TopicPartition(topic.name(), 0), RecordsToDelete.beforeOffset(-1)))
          .all()
          .get();
    }
  }

  private static List<String> deliveredToKafka(String app) {
    List<String> lines = new ArrayList<>();
    KafkaAccess kafka = KafkaAccess.at(guarded.resultsKafka.bootstrapServers());
    try (TopicReader reader =
        new TopicReader(kafka, new Topic("secstream." + app + ".rows", 1), 0)) {
      reader.readToEnd((key, value) -> lines.add(new String(requireNonNull(value), UTF_8)));
    }
    return lines;
  }

  private static String textOf(Path file) {
    try {
      return Files.exists(file) ? Files.readString(file) : "";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Call call(Object... arguments) {
    return Call.of(configured(arguments));
  }

  private static Background background(Object... arguments) {
    return new Background(configured(arguments));
  }

  private static Object[] configured(Object... arguments) {
    return Stream.concat(Stream.of(arguments), Stream.of("--config", guarded.config)).toArray();
  }
}
