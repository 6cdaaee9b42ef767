package io.secstream.cli.internal.keys;

import static io.secstream.cli.internal.keys.Meters.reading;
import static io.secstream.cli.internal.keys.Operator.bundleIn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.cli.internal.embedded.EmbeddedCluster;
import io.secstream.cli.internal.intake.Reading;
import io.secstream.cli.internal.run.Deployment;
import io.secstream.cli.internal.run.Player;
import io.secstream.cli.internal.run.Rotation;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.crypto.key.AesSiv;
import io.secstream.device.DeviceClient;
import io.secstream.device.internal.Outgoing;
import io.secstream.keymanager.internal.service.KeyStatus;
import io.secstream.protocol.internal.keys.client.IdentityFolder;
import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.wire.AppClock;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.Tally;
import io.secstream.runtime.internal.kafka.AppTopics;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Enrolled devices, the real key server and the embedded engine, across rotations. */
class RotationOnStormTest {
  private static final String SLIDING =
      """
        sliding: |
          SELECT window_start, meter, SUM(kw) AS total, COUNT(*) AS n
          FROM TABLE(HOP(TABLE readings, DESCRIPTOR(ts), INTERVAL '10' MINUTE, INTERVAL '1' HOUR))
          GROUP BY window_start, window_end, meter
      """;

  private static EmbeddedCluster cluster;

  private Operator operator;

  @BeforeAll
  static void startCluster(@TempDir Path directory) {
    cluster = EmbeddedCluster.start(directory);
  }

  @AfterAll
  static void stopCluster() {
    cluster.close();
  }

  @BeforeEach
  void startServer(@TempDir Path directory) throws IOException {
    operator =
        new Operator(directory, KafkaAccess.at(cluster.kafka().bootstrapServers()), cluster::storm)
            .serve();
  }

  @AfterEach
  void stopServer() {
    operator.close();
  }

  @Test
  void aSlidingWindowAcrossThreeRotationsIsExactThoughADeviceMissesTwo() throws IOException {
    try (Meters app = new Meters(operator.register(Meters.app(SLIDING)))) {
      IdentityFolder mill = operator.enrol("mill");
      IdentityFolder barn = operator.enrol("barn");
      Map<String, int[]> kw =
          Map.of("mill", new int[] {1, 20, -300, 4}, "barn", new int[] {7, -80, 900, 6});
      Outgoing[] buffered =
          IntStream.range(0, 2)
              .mapToObj(i -> Meters.encrypt(bundleIn(barn), 10 * i, kw.get("barn")[i]))
              .toArray(Outgoing[]::new);
      try (DeviceClient online = operator.open(mill)) {
        for (int i = 0; i < 2; i++) {
          online.publish("readings", reading("mill", 10 * i, kw.get("mill")[i]));
          assertThat(operator.keys("rotate", "--wait", "0s").expect(0).out())
              .contains("epoch " + (i + 2));
          Operator.eventually(
              () ->
                  assertThat(operator.group("default").stragglers())
                      .extracting(KeyStatus.Straggler::device)
                      .containsExactly("barn"));
        }
        operator.awaitPhases("default", "retiring", "retired", "active");
        assertThat(operator.keys("destroy", "default", 1).expect(1).err())
            .contains("1 device that may still send under it: barn");

        app.send(buffered);
        try (DeviceClient back = operator.open(barn)) {
          for (int i = 2; i < 4; i++) {
            online.publish("readings", reading("mill", 10 * i, kw.get("mill")[i]));
            back.publish("readings", reading("barn", 10 * i, kw.get("barn")[i]));
            if (i == 2) {
              assertThat(operator.keys("rotate", "--wait", "90s").expect(0).err()).isEmpty();
            }
          }
        }
      }
      Tally tally = app.end();

      List<String> expected = new ArrayList<>();
      for (int start = -50; start <= 30; start += 10) {
        int[] steps =
            IntStream.range(Math.max(0, start / 10), Math.min(4, start / 10 + 6)).toArray();
        for (String meter : kw.keySet()) {
          expected.add(
              start
                  + " "
                  + meter
                  + " "
                  + IntStream.of(steps).map(i -> kw.get(meter)[i]).sum()
                  + " "
                  + steps.length);
        }
      }
      assertThat(app.rows("sliding")).containsExactlyInAnyOrderElementsOf(expected);
      assertThat(List.of(tally.getReadings(), tally.getUnusable())).containsExactly(8L, 0L);
      assertThat(app.sentBy(bundleIn(mill)))
          .extracting(sent -> HexFormat.of().toHexDigits(sent.getKeySet()))
          .containsExactlyElementsOf(
              operator.group("default").epochs().stream().map(KeyStatus.Epoch::keySet).toList());
      operator.awaitPhases("default", "retired", "retired", "retired", "active");
    }
  }

  @Test
  void joinsAndConstantsHoldWithARotationAndAMoveBetweenTheirHalves() throws IOException {
    String queries =
        """
          settled: |
            SELECT d.meter, d.total * o.total AS amount
            FROM (SELECT window_start, meter, SUM(kw) AS total
                  FROM TABLE(TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '1' HOUR))
                  GROUP BY window_start, window_end, meter) AS d
            JOIN (SELECT window_start, meter, SUM(kw) AS total
                  FROM TABLE(TUMBLE(TABLE offers, DESCRIPTOR(ts), INTERVAL '1' HOUR))
                  GROUP BY window_start, window_end, meter) AS o
              ON d.window_start = o.window_start AND d.meter = o.meter
          billed: |
            SELECT SUM(r.kw * p.price) AS amount
            FROM TABLE(TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '1' HOUR)) AS r
            JOIN prices AS p ON r.meter = p.meter
            WHERE r.meter = 'mill'
            GROUP BY r.window_start, r.window_end
        """;
    try (Meters app = new Meters(operator.register(Meters.app(queries)));
        DeviceClient mill = operator.open(operator.enrol("mill"))) {
      app.price("mill", 10);
      mill.publish("readings", reading("mill", 1, 3));
      operator.keys("rotate", "default", "--wait", "90s").expect(0);
      mill.publish("offers", reading("mill", 2, 7));
      mill.publish("readings", reading("mill", 3, 20));
      operator.keys("move", "mill", "--group", "north").expect(0);
      operator.awaitPhases("default", "retired", "retired", "active");
      mill.publish("readings", reading("mill", 4, 100));
      mill.flush();

      assertThat(app.end().getKeySetsCount()).isEqualTo(3);
      assertThat(app.rows("settled")).containsExactly("mill 861");
      assertThat(app.rows("billed")).containsExactly("1230");
      assertThat(operator.group("north").epochs().get(0).devices()).isEqualTo(1);
    }
  }

  @Test
  void aRevokedDevicesBundleOpensNothingSentAfterTheCutAndItsRecordsDoNotCount()
      throws IOException {
    try (Meters app = new Meters(operator.register(Meters.app(Meters.HOURLY)))) {
      IdentityFolder stolen = operator.enrol("stolen");
      IdentityFolder mill = operator.enrol("mill");
      operator.enrol("far", "--group", "south");
      DeviceBundle loot = bundleIn(stolen);
      try (DeviceClient thief = operator.open(stolen);
          DeviceClient neighbour = operator.open(mill)) {
        thief.publish("readings", reading("stolen", 1, 5));
        thief.flush();
        neighbour.publish("readings", reading("mill", 1, 1));

        assertThat(operator.keys("revoke", "stolen", "--wait", "90s").expect(0).out())
            .contains("offset", "epoch 2");

        neighbour.publish("readings", reading("mill", 2, 2));
        Operator.eventually(
            () ->
                assertThatThrownBy(() -> thief.publish("nowhere", Map.of()))
                    .hasMessageContaining("has been revoked"));
      }
      app.send(Meters.encrypt(loot, 3, 50));
      assertThatThrownBy(() -> operator.open(stolen)).isInstanceOf(IllegalStateException.class);
      assertThat(bundleIn(stolen)).isEqualTo(loot);
      assertThat(app.sentBy(bundleIn(mill)))
          .extracting(sent -> opens(loot, sent))
          .containsExactly(true, false);
      assertThat(bundleIn(mill).keys().material().values())
          .doesNotContainAnyElementsOf(loot.keys().material().values());
      assertThat(operator.phases("south")).containsExactly("active");

      assertThat(operator.keys("enrol", "stolen").expect(2).err()).contains("--replace");
      try (DeviceClient replacement = operator.open(operator.enrol("stolen", "--replace"))) {
        replacement.publish("readings", reading("stolen", 4, 600));
      }
      app.send(Meters.encrypt(loot, 5, 70));

      assertThat(app.end().getUnusable()).isEqualTo(2);
      assertThat(app.rows("hourly")).containsExactlyInAnyOrder("0 mill 3", "0 stolen 605");
    }
  }

  @Test
  void anEpochIsDestroyedOnlyOnceNothingNeedsItAndOpenTotalsStayExact() throws IOException {
    String total =
        """
          total: {emit: every 1d, sql: 'SELECT SUM(r.kw * p.price) FROM readings AS r JOIN prices AS p ON r.meter = p.meter'}
        """;
    try (Meters app = new Meters(operator.register(Meters.app(Meters.HOURLY + total)))) {
      app.price("mill", 2);
      DeviceBundle first = app.deployment.enrol("mill", "readings");
      app.advanceTo(60);
      app.send(Meters.encrypt(first, 59, 9));
      assertThat(operator.keys("destroy", "default", 1).expect(2).err())
          .contains("rotate the group first");
      Path backup = operator.folder.resolveSibling("monday.db");
      operator.keys("backup", backup).expect(0);

      app.deployment.stop();
      app.send(Meters.encrypt(first, 61, 30));
      operator.keys("rotate").expect(0);
      assertThat(operator.keys("destroy", "default", 1, "--wait", "0s").expect(1).err())
          .contains("has not processed");
      app.deployment.start();
      assertThat(operator.keys("destroy", "--retired", "--wait", "90s").expect(1).err())
          .contains("late readings")
          .doesNotContain("has not processed");
      assertThat(operator.phases("default")).containsExactly("retired", "active");

      assertThat(operator.keys("destroy", "default", 1, "--abandon-late").expect(0).out())
          .contains("replaced the wrapping key", backup.toString());
      assertThat(new AppTopics(operator.kafka, app.deployment.plan()).publicKeys())
          .extracting(PublicKeySet::id)
          .hasSize(1)
          .doesNotContain(first.keys().id());

      app.deployment.stop();
      app.send(
          Meters.encrypt(first, 62, 1),
          Meters.encrypt(app.deployment.enrol("mill", "readings"), 63, 400));
      app.deployment.start();
      assertThat(app.end().getUnusable()).isEqualTo(1);
      assertThat(app.rows("hourly")).containsExactly("60 mill 430");
      assertThat(app.rows("total")).containsExactly("878");
    }
  }

  @Test
  void anEpochThatARestoreHasLostHoldsUpNeitherTheStreamNorItsTables() throws IOException {
    String billed =
        """
          billed: |
            SELECT SUM(r.kw * p.price) AS amount
            FROM TABLE(TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '1' HOUR)) AS r
            JOIN prices AS p ON r.meter = p.meter
            GROUP BY r.window_start, r.window_end
        """;
    try (Meters app = new Meters(operator.register(Meters.app(billed)))) {
      Path backup = operator.folder.resolveSibling("backup.db");
      operator.keys("backup", backup).expect(0);
      operator.keys("rotate").expect(0);
      app.price("mill", 2);
      DeviceBundle lost = app.deployment.enrol("mill", "readings");
      app.send(Meters.encrypt(lost, 1, 5));
      app.deployment.stop();
      operator.stopServer();
      Files.delete(operator.folder.resolve("store/keys.db"));
      operator.keys("restore", backup).expect(0);
      operator.serve();
      app.deployment.start();

      app.price("mill", 3);
      app.send(Meters.encrypt(lost, 61, 7));
      operator.awaitPhases("default", "retired", "lost", "active");
      app.send(Meters.encrypt(app.deployment.enrol("mill", "readings"), 62, 100));

      assertThat(app.end().getUnusable()).isEqualTo(1);
      assertThat(app.rows("billed")).containsExactly("failed", "300");
    }
  }

  @Test
  void devicesAndWorkersGoOnWhileTheServerIsDown() throws IOException {
    try (Meters app = new Meters(operator.register(Meters.app(Meters.HOURLY)))) {
      IdentityFolder mill = operator.enrol("mill");
      app.advanceTo(0);
      operator.stopServer();
      try (DeviceClient device = operator.open(mill)) {
        device.publish("readings", reading("mill", 1, 4));
        device.flush();
        app.advanceTo(60);
        assertThat(app.rows("hourly")).containsExactly("0 mill 4");

        app.deployment.stop();
        app.deployment.start();
        device.publish("readings", reading("mill", 61, 5));
        operator.serve();
        operator.keys("rotate", "--wait", "90s").expect(0);
        device.publish("readings", reading("mill", 62, 60));
      }
      assertThat(app.end().getKeySetsCount()).isEqualTo(2);
      assertThat(app.rows("hourly")).containsExactly("0 mill 4", "60 mill 65");
    }
  }

  @Test
  void aDevicesVertexStateFollowsItAndLetsTheEpochBeDestroyed() throws IOException {
    LoadedApp totals = LoadedApp.of(RunningTotal.topology(), CompileOptions.defaults());
    try (Meters app = new Meters(Deployment.forFiles(totals, operator.site))) {
      try (DeviceClient mill = operator.open(operator.enrol("mill"));
          DeviceClient barn = operator.open(operator.enrol("barn"))) {
        mill.publish("readings", reading("mill", 1, 1));
        barn.publish("readings", reading("barn", 1, -7));
        operator.keys("rotate", "--wait", "90s").expect(0);
        mill.publish("readings", reading("mill", 2, 20));
        operator.keys("destroy", "default", 1, "--wait", "90s").expect(0);
        barn.publish("readings", reading("barn", 3, 300));
      }
      app.end();
      assertThat(app.rows("totals"))
          .containsExactlyInAnyOrder("mill 1", "mill 21", "barn -7", "barn 293");
    }
  }

  @Test
  void kafkasClockClosesWindowsOnceADeviceHasEnrolled() throws IOException {
    Path file =
        Files.writeString(
            operator.folder.resolveSibling("live.yaml"),
            Meters.app(
                Meters.HOURLY
                    .replace("HOUR", "SECOND")
                    .replace("window_start, meter, SUM", "meter, SUM")));
    try (Meters app =
        new Meters(
            Deployment.register(
                LoadedApp.load(file.toString(), CompileOptions.defaults()),
                operator.site,
                AppClock.AUTO,
                List.of()))) {
      assertThat(operator.status().apps().get(0).live()).isFalse();
      try (DeviceClient mill = operator.open(operator.enrol("mill"))) {
        mill.publish(
            "readings", Map.of("meter", "mill", "ts", Instant.now().plusSeconds(5), "kw", 8));
      }
      app.awaitRow("hourly", "mill 8");
    }
  }

  @Test
  void readingsBufferedAtAPowerCutHoldTheirKeySetAndAllCountOnce() throws IOException {
    try (Meters app = new Meters(operator.register(Meters.app(Meters.HOURLY)))) {
      IdentityFolder before = operator.enrol("mill");
      IdentityFolder mill = new IdentityFolder(before.path().resolveSibling("after-the-cut"));
      Map<String, String> offline = KeyServerFixture.unreachableKafka().settings();
      DeviceClient first = DeviceClient.open(before.path(), offline);
      for (int i = 0; i < 3; i++) {
        first.publish("readings", reading("mill", 1, 5));
      }
      // What the disk has at this moment, and half of a further record.
      PathUtils.copyDirectory(before.path(), mill.path());
      Path segment = mill.path().resolve("buffer/0000000000000000.segment");
      byte[] buffered = Files.readAllBytes(segment);
      Files.write(segment, Arrays.copyOf(buffered, 100), StandardOpenOption.APPEND);
      assertThatThrownBy(first::close).hasMessageContainingAll("3 envelopes", "stays on disk");

      operator.keys("rotate", "--wait", "0s").expect(0);
      for (int boots = 0; boots < 2; boots++) {
        DeviceClient cutOff = DeviceClient.open(mill.path(), offline);
        Operator.eventually(() -> assertThat(bundleIn(mill).keys().epoch()).isEqualTo(2));
        assertThatThrownBy(cutOff::close).hasMessageContaining("3 envelopes");
      }
      assertThat(operator.keys("destroy", "default", 1).expect(1).err())
          .contains("may still send under it: mill");

      try (DeviceClient back = operator.open(mill)) {
        for (int i = 0; i < 3; i++) {
          back.publish("readings", reading("mill", 1, 5));
        }
        operator.awaitPhases("default", "retired", "active");
      }

      assertThat(app.end()).returns(6L, Tally::getReadings).returns(0L, Tally::getDuplicates);
      assertThat(app.rows("hourly")).containsExactly("0 mill 30");
      List<EncryptedReading> sent = app.sentBy(bundleIn(mill));
      assertThat(sent)
          .extracting(EncryptedReading::getSequence)
          .containsExactly(0L, 1L, 2L, 0L, 1L, 2L);
      assertThat(sent)
          .extracting(EncryptedReading::getBoot, EncryptedReading::getSequence)
          .doesNotHaveDuplicates();
      assertThat(sent).extracting(EncryptedReading::getColumnsList).doesNotHaveDuplicates();
      assertThat(sent.subList(0, 3))
          .allSatisfy(each -> assertThat(buffered).containsSequence(each.toByteArray()));
    }
  }

  @Test
  void playedDevicesSendTheirOpenEnvelopesBeforeEachWatermarkAndRotation() throws IOException {
    String yaml =
        Meters.app(Meters.HOURLY).replace("lateness: 0s", "lateness: 0s\n    aggregate: 30m");
    try (Meters app = new Meters(operator.register(yaml))) {
      DeviceContract contract = app.deployment.plan().contract("readings");
      List<Reading> readings = new ArrayList<>();
      for (int minute = 0; minute < 120; minute += 10) {
        for (String meter : minute < 50 ? List.of("mill", "barn") : List.of("mill")) {
          readings.add(
              new Reading(
                  contract,
                  Meters.minute(minute).toEpochMilli(),
                  contract.inFieldOrder(reading(meter, minute, minute - 20))));
        }
      }

      new Player(app.deployment, new Rotation(1, 15), List.of(contract))
          .play(readings.iterator(), sent -> {});

      assertThat(app.end()).returns(17L, Tally::getReadings).returns(0L, Tally::getLate);
      assertThat(app.rows("hourly"))
          .containsExactlyInAnyOrder("0 mill 30", "0 barn 0", "60 mill 390");
    }
  }

  /** Whether any key of the bundle opens the reading's one comparable column. */
  private static boolean opens(DeviceBundle bundle, EncryptedReading reading) {
    return bundle.keys().material().entrySet().stream()
        .filter(key -> key.getKey().scheme() == Scheme.DET)
        .anyMatch(
            key ->
                reading.getColumnsList().stream()
                    .anyMatch(
                        column ->
                            catchThrowable(
                                    () ->
                                        new AesSiv(key.getValue())
                                            .decrypt(column.toByteArray(), new byte[0]))
                                == null));
  }
}
