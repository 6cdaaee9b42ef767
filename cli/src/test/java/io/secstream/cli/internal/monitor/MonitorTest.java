package io.secstream.cli.internal.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.cli.internal.embedded.ClusterException;
import io.secstream.cli.internal.embedded.StormEngine;
import io.secstream.cli.internal.keys.LocalKeyManager;
import io.secstream.cli.internal.run.Site;
import io.secstream.keymanager.internal.server.KeyServer;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MonitorTest {
  @Test
  void aSiteWithoutAppsIsNotHealthyWhileItsServersAreAway(@TempDir Path keys) throws IOException {
    try (var silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      var kafka =
          new KafkaAccess(
              Map.of(
                  "bootstrap.servers",
                  "127.0.0.1:" + silent.getLocalPort(),
                  "max.block.ms",
                  "200",
                  "request.timeout.ms",
                  "200",
                  "default.api.timeout.ms",
                  "200"));
      Supplier<StormEngine> storm =
          () -> {
            throw new ClusterException("no leading Nimbus answers");
          };
      try (var keyManager =
              new LocalKeyManager(keys.resolve("keys"), kafka, KeyServer.Settings.onLoopback(0));
          var site =
              new Site(
                  kafka,
                  storm,
                  null,
                  keyManager.url(),
                  keyManager.operator(),
                  keyManager.trusted())) {
        assertThat(Samples.ofSite(site).problems())
            .containsExactly("kafka does not answer", "nimbus does not answer");
      }
    }
  }

  @Test
  void callersThatFallSilentKeepNobodyWaiting() throws IOException {
    List<Socket> silent = new ArrayList<>();
    try (var server = new MonitorServer(MonitorServer.parseAddress("0"), Sample::new)) {
      URI health = URI.create(server.announcement().replaceAll(".* ", "") + "/health");
      for (int i = 0; i < 8; i++) {
        silent.add(new Socket(health.getHost(), health.getPort()));
        silent.get(i).getOutputStream().write('G');
      }
      var call = (HttpURLConnection) health.toURL().openConnection();
      call.setReadTimeout(8000);
      assertThat(call.getResponseCode()).isEqualTo(200);
    } finally {
      for (Socket socket : silent) {
        socket.close();
      }
    }
  }
}
