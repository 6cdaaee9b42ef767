package io.secstream.cli.internal.keys;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.MessageLite;
import io.secstream.cli.internal.embedded.EmbeddedKafka;
import io.secstream.cli.internal.run.Deployment;
import io.secstream.protocol.internal.keys.client.IdentityFolder;
import io.secstream.protocol.internal.keys.client.KeyClient;
import io.secstream.protocol.internal.keys.client.KeyServiceException;
import io.secstream.protocol.internal.keys.client.KeyServiceException.Reason;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.keys.secret.TrustedBundle;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import io.secstream.runtime.internal.trusted.KeyFeed;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A key server of each test's own with one app, on the Kafka of {@link KeyServerTest}. */
abstract class KeyServerFixture {
  static EmbeddedKafka kafka;

  @TempDir Path directory;
  Operator operator;
  Deployment app;

  @BeforeEach
  void startServer() throws IOException {
    operator = newOperator(directory).serve();
    app = operator.register(appFile());
  }

  String appFile() {
    return Meters.app(Meters.HOURLY);
  }

  @AfterEach
  void stopServer() {
    operator.close();
  }

  static Operator newOperator(Path folder) throws IOException {
    return new Operator(folder, KafkaAccess.at(kafka.bootstrapServers()), () -> null);
  }

  /** Nothing listens on the port of a broker's address once a socket of ours has let it go. */
  static KafkaAccess unreachableKafka() throws IOException {
    try (var free = new java.net.ServerSocket(0, 1, java.net.InetAddress.getLoopbackAddress())) {
      return new KafkaAccess(
          Map.of(
              "bootstrap.servers",
              "127.0.0.1:" + free.getLocalPort(),
              "max.block.ms",
              "200",
              "request.timeout.ms",
              "200",
              "default.api.timeout.ms",
              "200"));
    }
  }

  <Q extends MessageLite> void assertRefused(
      IdentityFolder caller, Route<Q, ?> route, Q request, Reason reason) {
    assertThatThrownBy(() -> new KeyClient(caller, operator.url).call(route, request))
        .isInstanceOfSatisfying(
            KeyServiceException.class,
            e -> assertThat(e.reason()).as(e.getMessage()).isEqualTo(reason));
  }

  TrustedBundle trustedKeys() {
    return new KeyFeed(operator.identity("trusted"), operator.url, app.plan().app()).current();
  }

  static List<X509Certificate> certificatesIn(IdentityFolder folder) throws Exception {
    String pem = Files.readString(folder.path().resolve("identity.pem"));
    return CertificateFactory.getInstance("X.509")
        .generateCertificates(
            new ByteArrayInputStream(
                pem.substring(pem.indexOf("-----BEGIN CERTIFICATE")).getBytes(UTF_8)))
        .stream()
        .map(X509Certificate.class::cast)
        .toList();
  }
}
