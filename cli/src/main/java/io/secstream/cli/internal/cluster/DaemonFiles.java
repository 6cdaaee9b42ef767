package io.secstream.cli.internal.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.secstream.protocol.internal.keys.client.PrivateFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;

/** Writes a daemon's own configuration files. */
record DaemonFiles(ClusterLayout layout, Endpoints endpoints) {
  private static final String SIGNERS = "signers.pem";

  /** Storm finds these by their folders. */
  void storm(Daemon daemon) throws IOException {
    PrivateFiles.writeText(
        layout.confOf(daemon).resolve("storm.yaml"),
        Yaml.of(new StormSettings(layout, endpoints).of(daemon)));
    if (daemon.isSupervisor()) {
      copyResource("worker.xml", layout.folderOf(daemon).resolve("log4j2"));
    }
  }

  Path logging(Daemon daemon) throws IOException {
    return copyResource("daemon.xml", layout.confOf(daemon));
  }

  Path zooKeeper() throws IOException {
    var settings = new Properties();
    settings.setProperty("dataDir", layout.dataOf(Daemon.ZOOKEEPER).toString());
    settings.setProperty("clientPortAddress", Endpoints.HOST);
    settings.setProperty("clientPort", String.valueOf(endpoints.port(Daemon.ZOOKEEPER)));
    // A session may last twenty ticks.
    settings.setProperty("tickTime", String.valueOf(StormSettings.TIMEOUT_SECONDS * 1000 / 20));
    settings.setProperty("maxClientCnxns", "0");
    settings.setProperty("preAllocSize", "256");
    settings.setProperty("admin.enableServer", "false");
    Path file = Files.createDirectories(layout.confOf(Daemon.ZOOKEEPER)).resolve("zoo.cfg");
    try (OutputStream out = Files.newOutputStream(file)) {
      settings.store(out, null);
    }
    return file;
  }

  /** The cloud's holds only what workers can build again; the trusted one must lose nothing. */
  Path redis(Daemon daemon) throws IOException {
    return PrivateFiles.writeText(
        layout.confOf(daemon).resolve("redis.conf"),
        """
        bind %s
        port %s
        requirepass %s
        save ""
        appendonly %s
        """
            .formatted(
                Endpoints.HOST,
                endpoints.port(daemon),
                endpoints.password(daemon),
                daemon.isTrusted() ? "yes" : "no"));
  }

  /** It names nothing in the trusted folder. */
  Path history() throws IOException {
    Map<String, String> history = new TreeMap<>();
    history.put("url", endpoints.historyUrl());
    history.put("database", "../data/history.db");
    history.put("signers", SIGNERS);
    return PrivateFiles.writeText(
        layout.confOf(Daemon.HISTORY).resolve("history.yaml"),
        Yaml.of(
            new TreeMap<>(
                Map.of(
                    "kafka",
                    Map.of("bootstrap.servers", endpoints.kafkaAddress()),
                    "history",
                    history))));
  }

  /** They are public keys. */
  void historySigners() throws IOException {
    PrivateFiles.writeText(
        layout.confOf(Daemon.HISTORY).resolve(SIGNERS), Files.readString(layout.signers()));
  }

  private static Path copyResource(String name, Path folder) throws IOException {
    try (InputStream resource = requireNonNull(DaemonFiles.class.getResourceAsStream(name))) {
      return PrivateFiles.writeText(
          folder.resolve(name), new String(resource.readAllBytes(), UTF_8));
    }
  }
}
