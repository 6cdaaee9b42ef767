package io.secstream.cli.internal.keys;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.cli.internal.command.Call;
import io.secstream.cli.internal.embedded.StormEngine;
import io.secstream.cli.internal.run.Deployment;
import io.secstream.cli.internal.run.Site;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.device.DeviceClient;
import io.secstream.keymanager.internal.server.KeyServer;
import io.secstream.keymanager.internal.service.KeyStatus;
import io.secstream.keymanager.internal.service.StoreFolder;
import io.secstream.protocol.internal.history.HistoryAddress;
import io.secstream.protocol.internal.keys.client.IdentityFolder;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A key manager beside an embedded cluster, worked through the {@code keys} commands. */
final class Operator implements AutoCloseable {
  final Path folder;
  final KafkaAccess kafka;
  final URI url;
  final Site site;
  private final Path config;
  private LocalKeyManager server;
  private HistoryAddress history;

  Operator(Path directory, KafkaAccess kafka, Supplier<StormEngine> storm) throws IOException {
    this.folder = directory.resolve("keys");
    this.kafka = kafka;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      url = URI.create("https://127.0.0.1:" + free.getLocalPort());
    }
    config =
        Files.writeString(
            Files.createDirectories(directory).resolve("cluster.yaml"),
            "kafka: {bootstrap.servers: '%s'}\nkeys: {url: '%s', master_key_file: keys/master.key}\n"
                .formatted(kafka.settings().get("bootstrap.servers"), url));
    keys("init").expect(0);
    site = new Site(kafka, storm, null, url, identity("operator"), identity("trusted"));
  }

  /** Call it before the server starts. */
  void useHistory(HistoryAddress address) throws IOException {
    history = address;
    Files.writeString(
        config, "history: {url: '" + address.url() + "'}\n", StandardOpenOption.APPEND);
  }

  Operator serve() {
    return serve(kafka, StoreFolder.CERTIFICATE_LIFETIME);
  }

  Operator serve(KafkaAccess reached, Duration certificateLifetime) {
    server =
        new LocalKeyManager(
            folder,
            reached,
            new KeyServer.Settings(url, "127.0.0.1", certificateLifetime, history));
    return this;
  }

  void stopServer() {
    if (server != null) {
      server.close();
      server = null;
    }
  }

  Call keys(Object... arguments) {
    return run("keys", arguments);
  }

  Call share(Object... arguments) {
    return run("share", arguments);
  }

  private Call run(String command, Object... arguments) {
    return Call.of(
        Stream.of(List.of(command), List.of(arguments), List.of("--config", config))
            .flatMap(List::stream)
            .toArray());
  }

  Deployment register(String yaml) throws IOException {
    Path file = Files.writeString(config.resolveSibling("app.yaml"), yaml);
    return Deployment.forFiles(LoadedApp.load(file.toString(), CompileOptions.defaults()), site);
  }

  String token(String device, Object... options) {
    return keys(Stream.concat(Stream.of("enrol", device), Stream.of(options)).toArray())
        .expect(0)
        .out()
        .strip();
  }

  /** Returns the new device's folder. */
  IdentityFolder enrol(String device, Object... options) throws IOException {
    Path own = Files.createTempDirectory(folder.getParent(), device);
    DeviceClient.enrol(token(device, options), own);
    return new IdentityFolder(own);
  }

  DeviceClient open(IdentityFolder device) throws IOException {
    return DeviceClient.open(device.path(), kafka.settings());
  }

  IdentityFolder identity(String name) {
    return new IdentityFolder(folder.resolve(name));
  }

  KeyStatus status() {
    return KeyStatus.parse(keys("status", "--json").expect(0).out());
  }

  KeyStatus.Group group(String name) {
    return status().apps().get(0).groups().stream()
        .filter(group -> group.name().equals(name))
        .findAny()
        .orElseThrow();
  }

  List<String> phases(String group) {
    return group(group).epochs().stream().map(KeyStatus.Epoch::phase).toList();
  }

  void awaitPhases(String group, String... phases) {
    eventually(() -> assertThat(phases(group)).containsExactly(phases));
  }

  static DeviceBundle bundleIn(IdentityFolder device) {
    try {
      return DeviceBundle.parse(SecretBytes.copyOf(Files.readAllBytes(device.bundleFile())));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void eventually(Runnable check) {
    long deadline = System.nanoTime() + Duration.ofSeconds(90).toNanos();
    while (true) {
      try {
        check.run();
        return;
      } catch (AssertionError e) {
        if (System.nanoTime() - deadline > 0) {
          throw e;
        }
        java.util.concurrent.locks.LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
      }
    }
  }

  @Override
  public void close() {
    stopServer();
  }
}
