package io.secstream.cli.internal.keys;

import static io.secstream.cli.internal.keys.Operator.bundleIn;
import static io.secstream.cli.internal.keys.Operator.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.secstream.cli.internal.command.Call;
import io.secstream.cli.internal.device.Link;
import io.secstream.cli.internal.device.LinuxDevice;
import io.secstream.cli.internal.embedded.EmbeddedCluster;
import io.secstream.device.DeviceClient;
import io.secstream.keymanager.internal.service.KeyStatus;
import io.secstream.protocol.internal.keys.client.IdentityFolder;
import io.secstream.protocol.internal.keys.client.PrivateFiles;
import io.secstream.protocol.internal.keys.client.TokenText;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.Tally;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import java.io.IOException;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The C client for Linux, with a real key manager, Kafka and the embedded engine. */
class LinuxDeviceTest {
  /** In minutes, and on the hour. */
  private static final int IN_A_CENTURY = 100 * 365 * 24 * 60;

  private static EmbeddedCluster cluster;

  @TempDir Path directory;
  private Operator operator;

  @BeforeAll
  static void startCluster(@TempDir Path logs) throws Exception {
    FutureTask<EmbeddedCluster> starting = new FutureTask<>(() -> EmbeddedCluster.start(logs));
    new Thread(starting).start();
    try {
      LinuxDevice.build();
    } finally {
      cluster = starting.get();
    }
  }

  @AfterAll
  static void stopCluster() {
    cluster.close();
  }

  @BeforeEach
  void startServer() throws IOException {
    operator = new Operator(directory, KafkaAccess.at(servers()), cluster::storm).serve();
  }

  @AfterEach
  void stopServer() {
    operator.close();
  }

  @Test
  void eachReadingCountsOnceAcrossRotationsAnOutageAndAKill() throws Exception {
    try (Meters app = new Meters(operator.register(Meters.app(Meters.HOURLY)));
        Link link = new Link()) {
      IdentityFolder mill = enrol("mill");
      DeviceBundle first = bundleIn(mill);
      link.connect(cluster.kafka());
      try (LinuxDevice device = publish(mill, link.address())) {
        device.write(line(1), line(2));
        eventually(() -> assertThat(app.sentBy(first)).hasSize(2));
        operator.keys("rotate", "--wait", "90s").expect(0);
        device.write(line(4));
        eventually(() -> assertThat(app.sentBy(first)).hasSize(3));

        link.loseAnswers();
        device.write(line(8));
        eventually(() -> assertThat(app.sentBy(first)).hasSize(4));
        link.cut();
        device.write(line(16));
        device.write("not JSON").awaitMessage("line 6 is rejected");
        operator.keys("rotate", "--wait", "0s").expect(0);
        eventually(() -> assertThat(bundleIn(mill).keys().epoch()).isEqualTo(3));
        device.write(line(32), "nor this").awaitMessage("line 8 is rejected");

        assertThat(operator.keys("destroy", "default", 2, "--wait", "0s").expect(1).err())
            .contains("may still send under it: mill");
        assertThatThrownBy(() -> operator.open(mill)).hasMessageContaining("another client");
      }

      operator.stopServer();
      link.connect(cluster.kafka());
      Call again = publish(mill, link.address()).write(line(64), line(128), line(256)).finish();
      assertThat(again.expect(0).err()).contains("works on with the keys that it has");
      operator.serve();
      LinuxDevice.run("publish", mill.path(), "--kafka", servers(), "--stream", "offers").expect(0);
      operator.awaitPhases("default", "retired", "retired", "active");

      Tally tally = app.end();
      assertThat(app.rows("hourly")).containsExactly("0 mill 511");
      assertThat(List.of(tally.getReadings(), tally.getUnusable())).containsExactly(9L, 0L);
      List<EncryptedReading> sent = app.sentBy(first);
      assertThat(sent.get(4)).as("the same bytes again").isEqualTo(sent.get(3));
      List<EncryptedReading> distinct = sent.stream().distinct().toList();
      assertThat(distinct)
          .extracting(reading -> List.of(reading.getBoot(), reading.getSequence()))
          .hasSize(9)
          .doesNotHaveDuplicates();
      assertThat(distinct.stream().map(EncryptedReading::getBoot).distinct()).hasSize(4);
      assertThat(distinct.stream().map(EncryptedReading::getKeySet).distinct())
          .extracting(HexFormat.of()::toHexDigits)
          .containsExactlyElementsOf(
              operator.group("default").epochs().stream().map(KeyStatus.Epoch::keySet).toList());
    }
  }

  @Test
  void badLinesAFullBufferAndARevocationAreNamed() throws Exception {
    try (Meters app = new Meters(operator.register(Meters.app(Meters.HOURLY)));
        Link down = new Link()) {
      IdentityFolder mill = enrol("mill");
      Call mixed =
          publish(mill, servers())
              .write(
                  "{\"ts\": 1736121600, \"kw\": 2.49999999999999999999999999}",
                  "{\"kW\": 1}",
                  "{\"kw\": 1001}",
                  "",
                  "{\"kw\": 1, \"kw\": 2}",
                  "{\"meter\": \"barn\"}",
                  "{\"ts\": \"2025-02-30T00:00:00Z\"}",
                  "[" + "1,".repeat(1 << 20) + "1]",
                  line(5))
              .finish();
      assertThat(mixed.expect(3).err())
          .contains(
              "line 2 is rejected: the stream has no field 'kW'; it has meter, ts, kw",
              "line 3 is rejected: field 'kw'",
              "line 5 is rejected: it gives a field twice",
              "line 6 is rejected: field 'meter'",
              "line 7 is rejected: field 'ts'",
              "line 8 is rejected: it is longer",
              "readings taken: 2; lines rejected: 6");

      Call full =
          publish(mill, down.address(), "--buffer", "32K", "--wait", "0s")
              .write(Collections.nCopies(100, line(1)).toArray(String[]::new))
              .finish();
      int buffered = linesBeforeTheStop(full);

      try (LinuxDevice device = publish(mill, down.address(), "-X", "message.timeout.ms=1500")) {
        device.awaitMessage("Message timed out");
        down.connect(cluster.kafka());
        eventually(
            () -> assertThat(app.sentBy(bundleIn(mill)).stream().distinct()).hasSize(2 + buffered));
        operator.keys("revoke", "mill").expect(0);
        assertThat(device.awaitExit().expect(1).err()).contains("device 'mill' has been revoked");
      }

      Instant now = Instant.now();
      LinuxDevice.startProgram(
              "linux_late_clock", enrol("barn").path(), servers(), now.toEpochMilli())
          .finish()
          .expect(0);
      app.end();
      assertThat(app.rows("hourly"))
          .contains("0 mill " + (7 + buffered))
          .filteredOn(row -> row.contains("barn"))
          .satisfies(
              rows ->
                  assertThat(
                          rows.stream()
                              .mapToInt(row -> Integer.parseInt(row.split(" ", 3)[2]))
                              .sum())
                      .isEqualTo(321));
    }
  }

  @Test
  void anOpenEnvelopeOutlastsAFullBufferAndASignal() throws Exception {
    String packing =
        Meters.app(Meters.HOURLY).replaceFirst("lateness: 0s", "lateness: 0s\n    pack: 3");
    try (Meters app = new Meters(operator.register(packing));
        Link down = new Link()) {
      IdentityFolder mill = enrol("mill");
      // No timer ends an hour of the future, so each line's envelope stays open until the next.
      String[] hours =
          IntStream.range(0, 100)
              .mapToObj(hour -> lineAt(IN_A_CENTURY + 60 * hour, 1))
              .toArray(String[]::new);
      Call full =
          publish(mill, down.address(), "--buffer", "32K", "--wait", "0s").write(hours).finish();
      assertThat(full.expect(1).err()).doesNotContain("lost");
      int buffered = linesBeforeTheStop(full);

      try (LinuxDevice device = publish(mill, servers())) {
        device.write(lineAt(IN_A_CENTURY, 20), lineAt(IN_A_CENTURY, 300), "not JSON");
        device.awaitMessage("line 3 is rejected");
        assertThat(device.terminate().expect(3).err()).contains("ends the input after line 3");
      }

      assertThat(app.end().getReadings()).isEqualTo(buffered + 2);
      assertThat(app.rows("hourly")).hasSize(buffered).contains(IN_A_CENTURY + " mill 321");
    }
  }

  @Test
  void itKnowsItsKeyManagerAloneAndRenewsUnderANewAuthority() throws Exception {
    operator.register(Meters.app(Meters.HOURLY));
    String token = operator.token("mill");
    IdentityFolder mill = new IdentityFolder(directory.resolve("devices/mill"));
    String foreign =
        TokenText.write(
            TokenText.read(token).toBuilder().setAuthority(ByteString.copyFrom(new byte[32])));
    assertThat(LinuxDevice.run("enrol", foreign, mill.path()).expect(2).err())
        .contains("is not the key manager of this certificate or token");
    assertThat(LinuxDevice.run("enrol", token.substring(0, 60), mill.path()).expect(2).err())
        .contains("cut off or damaged");

    operator.keys("replace", "authority").expect(0);
    LinuxDevice.start("enrol", "-", mill.path()).write(token).finish().expect(0);
    assertThat(LinuxDevice.run("enrol", token, directory.resolve("copy")).expect(2).err())
        .contains("the token has been spent");
    assertThat(PrivateFiles.isExposed(mill.path())).isFalse();
    assertThat(PrivateFiles.isExposed(mill.bundleFile())).isFalse();

    List<X509Certificate> before = KeyServerFixture.certificatesIn(mill);
    operator.keys("replace", "authority").expect(0);
    publish(mill, servers()).finish().expect(0);
    assertThat(KeyServerFixture.certificatesIn(mill)).doesNotContainAnyElementsOf(before);
    assertThat(publish(mill, servers()).finish().expect(0).err()).doesNotContain("works on");
    try (DeviceClient java = operator.open(mill)) {
      assertThatThrownBy(() -> operator.open(mill)).hasMessageContaining("another client");
      assertThat(publish(mill, servers()).finish().expect(1).err()).contains("another client");
    }
    assertThat(LinuxDevice.run("enrol", token, mill.path()).expect(0).err())
        .contains("no token is spent");

    IdentityFolder fromJava = operator.enrol("barn");
    assertThat(publish(fromJava, servers()).finish().expect(0).err()).doesNotContain("works on");
    assertThat(LinuxDevice.run("publish", mill.path(), "--kafka", servers()).expect(2).err())
        .contains("name one of this device's streams");
    assertThat(publish(mill, servers(), "-X", "lingr.ms=1").finish().expect(2).err())
        .contains("lingr.ms");
  }

  private IdentityFolder enrol(String name) throws Exception {
    Path folder = directory.resolve(name);
    LinuxDevice.run("enrol", operator.token(name), folder).expect(0);
    return new IdentityFolder(folder);
  }

  private static LinuxDevice publish(IdentityFolder device, String kafka, Object... options)
      throws Exception {
    return LinuxDevice.start(
        Stream.concat(
                Stream.of("publish", device.path(), "--kafka", kafka, "--stream", "readings"),
                Stream.concat(Stream.of("--pool", "8K"), Stream.of(options)))
            .toArray());
  }

  private static int linesBeforeTheStop(Call full) {
    Matcher stop =
        Pattern.compile("stopped at line (\\d+): the buffer .* full").matcher(full.err());
    assertThat(stop.find()).as(full.expect(1).err()).isTrue();
    return Integer.parseInt(stop.group(1)) - 1;
  }

  private static String line(int kw) {
    return lineAt(1, kw);
  }

  private static String lineAt(int minute, int kw) {
    return "{\"ts\": \"%s\", \"kw\": %d}".formatted(Meters.minute(minute), kw);
  }

  private static String servers() {
    return cluster.kafka().bootstrapServers();
  }
}
