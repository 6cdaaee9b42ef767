package io.secstream.cli.internal.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.secstream.cli.internal.terminal.ProcessEnd;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import kafka.server.BrokerServer;
import kafka.server.ControllerServer;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.server.SharedServer;
import kafka.server.StandardFaultHandlerFactory;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.internals.Exit;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.Feature;
import org.apache.kafka.server.common.MetadataVersion;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A real Kafka broker and its KRaft controller in this JVM, on loopback.
 *
 * <p>It takes transactions and records of up to 8 MiB, never expires a record, and creates no topic
 * unasked. Started on the directory of an earlier broker, it serves that broker's log.
 */
public final class EmbeddedKafka implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(EmbeddedKafka.class);

  static {
    // A broker that cannot write halts the JVM, without a word and without any clean-up.
    Exit.setHaltProcedure(
        (status, message) ->
            ProcessEnd.abort(
                "Kafka cannot go on, most often for lack of disk space; free some, or move its files with TMPDIR or --keep"));
  }

  private final BrokerSettings settings;
  private final ControllerServer controller;
  private final BrokerServer broker;
  private final AtomicBoolean closed = new AtomicBoolean();

  /** Assembles what KafkaRaftServer would, which cannot be given sockets that are already bound. */
  private EmbeddedKafka(Path logs, BrokerSockets sockets, Map<String, String> further) {
    settings = new BrokerSettings(logs, sockets.broker(), sockets.controller());
    Map<String, Object> all = settings.toMap();
    all.putAll(further);
    var config = new KafkaConfig(all, false);
    var stored = KafkaRaftServer.initializeLogDirs(config, LOG, "");
    var shared =
        new SharedServer(
            config,
            stored._1(),
            Time.SYSTEM,
            new Metrics(),
            CompletableFuture.completedFuture(Map.of(BrokerSettings.NODE_ID, sockets.controller())),
            List.of(),
            new StandardFaultHandlerFactory(),
            sockets);
    controller = new ControllerServer(shared, KafkaRaftServer.configSchema(), stored._2());
    broker = new BrokerServer(shared);
  }

  /**
   * Returns once a transaction can begin.
   *
   * @throws ClusterException if the broker cannot start
   */
  public static EmbeddedKafka start(Path directory) {
    return start(directory, 0, 0);
  }

  /** As {@link #start(Path)}, on these ports. */
  public static EmbeddedKafka start(Path directory, int brokerPort, int controllerPort) {
    return start(directory, brokerPort, controllerPort, Map.of(), Map.of());
  }

  /**
   * As {@link #start(Path)}, with further settings, and those that a client then needs to log in.
   */
  public static EmbeddedKafka start(
      Path directory, Map<String, String> further, Map<String, String> login) {
    return start(directory, 0, 0, further, login);
  }

  private static EmbeddedKafka start(
      Path directory,
      int brokerPort,
      int controllerPort,
      Map<String, String> further,
      Map<String, String> login) {
    Path logs = directory.toAbsolutePath();
    if (logs.toString().contains(",")) {
      throw new ClusterException(
          "cannot start Kafka in " + logs + ": Kafka splits paths at commas; use one without");
    }
    try {
      format(logs);
      var sockets = new BrokerSockets(brokerPort, controllerPort);
      try {
        return new EmbeddedKafka(logs, sockets, further).launch(login);
      } catch (Exception e) {
        sockets.close();
        throw e;
      }
    } catch (Exception e) {
      throw new ClusterException("cannot start Kafka in " + logs, e);
    }
  }

  /** Returns the broker's address, as {@code host:port}. */
  public String bootstrapServers() {
    return settings.brokerAddress();
  }

  /** Stops the broker, leaving its log complete on disk. */
  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      broker.shutdown();
      controller.shutdown();
      deleteMetadataIndexes();
    }
  }

  /** Kafka trims the other indexes, but leaves these at 10 MiB each. A start rebuilds them. */
  private void deleteMetadataIndexes() {
    Path metadata = settings.logs().resolve("__cluster_metadata-0");
    try (var indexes = Files.newDirectoryStream(metadata, "*.{index,timeindex}")) {
      for (Path index : indexes) {
        Files.delete(index);
      }
    } catch (IOException e) {
      LOG.warn("Left the indexes in {}", metadata, e);
    }
  }

  private static void format(Path logs) throws Exception {
    if (Files.exists(Files.createDirectories(logs).resolve("meta.properties"))) {
      return;
    }
    new Formatter()
        .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
        .setClusterId(Uuid.randomUuid().toString())
        .setNodeId(BrokerSettings.NODE_ID)
        .setControllerListenerName(BrokerSettings.CONTROLLER_LISTENER)
        .setSupportedFeatures(Feature.PRODUCTION_FEATURES)
        .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
        .setMetadataLogDirectory(logs.toString())
        .addDirectory(logs.toString())
        .run();
  }

  private EmbeddedKafka launch(Map<String, String> login)
      throws ExecutionException, InterruptedException {
    try {
      controller.startup();
      broker.startup();
      awaitCoordinators(login);
      return this;
    } catch (Exception e) {
      close();
      throw e;
    }
  }

  /** Kafka makes a coordinator's topic on first use, while the client backs off and retries. */
  private void awaitCoordinators(Map<String, String> login)
      throws ExecutionException, InterruptedException {
    Map<String, Object> client = new HashMap<>(login);
    client.put(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG, bootstrapServers());
    client.put(AdminClientConfig.RETRY_BACKOFF_MS_CONFIG, 20);
    client.put(AdminClientConfig.RETRY_BACKOFF_MAX_MS_CONFIG, 20);
    client.put(AdminClientConfig.METRIC_REPORTER_CLASSES_CONFIG, "");
    try (Admin admin = Admin.create(client)) {
      var transactions = admin.fenceProducers(List.of("secstream-startup")).all();
      var groups = admin.listConsumerGroupOffsets("secstream-startup").all();
      transactions.get();
      groups.get();
    }
  }
}
