package io.secstream.cli.internal.keys;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A real broker on loopback, under the ACL that docs/gateway.md prints. */
final class Mosquitto implements AutoCloseable {
  static final String PASSWORD = "for-tests-only";

  /** Debian puts it where only root's path looks. */
  private static final Path DEBIANS = Path.of("/usr/sbin/mosquitto");

  final int port;
  final int tlsPort;
  final Path certificate;
  private final Path directory;
  private Process process;

  Mosquitto(Path folder, Collection<String> users) throws IOException, InterruptedException {
    directory = Files.createDirectories(folder);
    certificate = directory.resolve("broker.pem");
    try (ServerSocket first = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        ServerSocket second = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = first.getLocalPort();
      tlsPort = second.getLocalPort();
    }
    Programs.run(
        directory,
        (Object[])
            ("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=broker"
                    + " -addext subjectAltName=IP:127.0.0.1 -keyout broker.key -out broker.pem")
                .split(" ", -1));
    Files.write(
        directory.resolve("passwords"),
        Stream.concat(Stream.of("gateway"), users.stream())
            .map(user -> user + ":" + PASSWORD)
            .toList());
    Programs.run(directory, "mosquitto_passwd", "-U", directory.resolve("passwords"));
    Matcher acl =
        Pattern.compile("(?s)```text\n(# /etc/mosquitto/acl.+?)```")
            .matcher(Files.readString(Path.of("../docs/gateway.md")));
    assertThat(acl.find()).isTrue();
    Files.writeString(directory.resolve("acl"), acl.group(1));
    Files.writeString(
        directory.resolve("mosquitto.conf"),
        """
        user %s
        allow_anonymous false
        password_file passwords
        acl_file acl
        set_tcp_nodelay true
        listener %d 127.0.0.1
        use_username_as_clientid true
        listener %d 127.0.0.1
        certfile broker.pem
        keyfile broker.key
        """
            .formatted(System.getProperty("user.name"), port, tlsPort));
    start();
  }

  void start() throws IOException {
    Path log = directory.resolve("mosquitto.log");
    process =
        Programs.start(log, Files.exists(DEBIANS) ? DEBIANS : "mosquitto", "-c", "mosquitto.conf");
    Operator.eventually(() -> assertThat(Programs.textOf(log)).containsPattern("running|Error"));
    assertThat(Programs.textOf(log)).contains("running");
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }
}
