package io.secstream.cli.internal.keys;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.cli.internal.embedded.EmbeddedCluster;
import io.secstream.device.DeviceClient;
import io.secstream.protocol.internal.keys.client.IdentityFolder;
import io.secstream.protocol.internal.keys.client.KeyServiceException;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.wire.Tally;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The key server's process dies in each phase, and the next one goes on from there. */
class ServerCrashTest {
  private static final String BILLED =
      """
        billed: |
          SELECT SUM(r.kw * p.price) AS amount
          FROM TABLE(TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '1' HOUR)) AS r
          JOIN prices AS p ON r.meter = p.meter
          GROUP BY r.window_start, r.window_end
      """;

  @TempDir Path directory;

  private Operator operator;

  @Test
  @Tag("long")
  void aServerKilledInEachPhaseResumesAndLosesNoKey() throws Exception {
    try (EmbeddedCluster cluster = EmbeddedCluster.start(directory.resolve("cluster"));
        Operator started =
            new Operator(
                    directory, KafkaAccess.at(cluster.kafka().bootstrapServers()), cluster::storm)
                .serve();
        Meters app = new Meters(started.register(Meters.app(BILLED)))) {
      operator = started;
      app.price("mill", 2);
      IdentityFolder mill = operator.enrol("mill");
      DeviceBundle stolen = app.deployment.enrol("stolen", "readings");
      send(mill, 1);

      // Prepare: with the secret stored, with the public keys out, and with the tables out.
      dieAfter("appendToLedger", () -> operator.keys("rotate").expect(1));
      dieAfter("publishKeys", () -> {});
      dieAfter("publishTable", () -> {});
      operator.serve();
      operator.awaitPhases("default", "retiring", "active");

      // Activate and retire: a device has switched, and the cloud has been told.
      dieAfter("markAll", () -> sendUntilRetired(mill, 20));
      operator.serve();
      operator.awaitPhases("default", "retired", "active");

      dieAfter(
          "announceTable",
          () ->
              assertThatThrownBy(() -> app.price("mill", 3))
                  .isInstanceOf(KeyServiceException.class));
      dieAfter("markDevice", () -> operator.keys("revoke", "stolen").expect(1));
      operator.serve();
      operator.awaitPhases("default", "retired", "retiring", "active");
      send(mill, 300);
      app.send(Meters.encrypt(stolen, 1, 7));

      // Destroy: with the secret gone, and its public keys too.
      dieAfter("withdraw", () -> operator.keys("destroy", "default", 1, "--wait", "90s").expect(1));
      operator.serve();
      assertThat(operator.phases("default")).startsWith("destroyed").hasSize(3);

      app.deployment.stop();
      app.deployment.start();
      Tally tally = app.end();
      assertThat(app.rows("billed")).containsExactly(Integer.toString(21 * 2 + 300 * 3));
      assertThat(List.of(tally.getReadings(), tally.getUnusable())).containsExactly(3L, 1L);
      assertThat(
              operator
                  .keys("audit")
                  .expect(0)
                  .out()
                  .lines()
                  .filter(line -> line.contains(" prepare ")))
          .hasSize(3);
    }
  }

  private void send(IdentityFolder device, int kw) throws IOException {
    try (DeviceClient client = operator.open(device)) {
      client.publish("readings", Meters.reading("mill", 1, kw));
    }
  }

  private void sendUntilRetired(IdentityFolder device, int kw) {
    try (DeviceClient client = operator.open(device)) {
      Operator.eventually(() -> assertThat(Operator.bundleIn(device).keys().epoch()).isEqualTo(2));
      Operator.eventually(() -> operator.keys("status").expect(1));
      client.publish("readings", Meters.reading("mill", 1, kw));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void dieAfter(String step, Runnable work) throws IOException, InterruptedException {
    operator.stopServer();
    Process server =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Djava.io.tmpdir=" + directory,
                "-cp",
                System.getProperty("java.class.path"),
                DyingKeyServer.class.getName(),
                operator.folder.toString(),
                Integer.toString(operator.url.getPort()),
                operator.kafka.settings().get("bootstrap.servers"),
                step)
            .redirectErrorStream(true)
            .start();
    try (BufferedReader output =
        new BufferedReader(new InputStreamReader(server.getInputStream(), UTF_8))) {
      String first = output.readLine();
      work.run();
      assertThat(server.waitFor(90, TimeUnit.SECONDS)).as("reaches " + step).isTrue();
      assertThat(server.exitValue()).as(first).isEqualTo(DyingKeyServer.STATUS);
    } finally {
      server.destroyForcibly().waitFor();
    }
  }
}
