package io.secstream.cli.internal.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.Feature;
import org.apache.kafka.server.common.MetadataVersion;

/**
 * A real Kafka broker and its KRaft controller in this JVM, on loopback.
 *
 * <p>It takes transactions and records of up to 8 MiB, never expires a record, and creates no topic
 * unasked. Started on the directory of an earlier broker, it serves that broker's log.
 */
public final class EmbeddedKafka implements AutoCloseable {
  private static final int PORT_ATTEMPTS = 10;

  private final KafkaRaftServer server;
  private final String bootstrapServers;
  private final AtomicBoolean closed = new AtomicBoolean();

  private EmbeddedKafka(KafkaRaftServer server, String bootstrapServers) {
    this.server = server;
    this.bootstrapServers = bootstrapServers;
  }

  /**
   * Returns once a transaction can begin.
   *
   * @throws ClusterException if the broker cannot start
   */
  public static EmbeddedKafka start(Path directory) {
    return start(directory, EmbeddedKafka::freePort);
  }

  static EmbeddedKafka start(Path directory, Callable<Integer> ports) {
    Path logs = directory.toAbsolutePath();
    if (logs.toString().contains(",")) {
      throw new ClusterException(
          "cannot start Kafka in " + logs + ": Kafka splits paths at commas; use one without");
    }
    try {
      format(logs);
      for (int attempt = 1; ; attempt++) {
        try {
          return launch(new BrokerSettings(logs, ports.call(), ports.call()));
        } catch (RuntimeException e) {
          // A port that was free a moment ago may have gone to another process.
          if (attempt == PORT_ATTEMPTS || !isPortTaken(e)) {
            throw e;
          }
        }
      }
    } catch (Exception e) {
      throw new ClusterException("cannot start Kafka in " + logs, e);
    }
  }

  /** Returns the broker's address, as {@code host:port}. */
  public String bootstrapServers() {
    return bootstrapServers;
  }

  /** Stops the broker, leaving its log complete on disk. */
  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      server.shutdown();
      server.awaitShutdown();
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

  private static EmbeddedKafka launch(BrokerSettings settings)
      throws ExecutionException, InterruptedException {
    var server = new KafkaRaftServer(new KafkaConfig(settings.toMap(), false), Time.SYSTEM);
    var kafka = new EmbeddedKafka(server, settings.brokerAddress());
    try {
      server.startup();
      kafka.awaitCoordinators();
      return kafka;
    } catch (Exception e) {
      kafka.close();
      throw e;
    }
  }

  /** Kafka makes a coordinator's topic on first use, while the client backs off and retries. */
  private void awaitCoordinators() throws ExecutionException, InterruptedException {
    try (Admin admin =
        Admin.create(
            Map.of(
                AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG,
                bootstrapServers,
                AdminClientConfig.RETRY_BACKOFF_MS_CONFIG,
                20,
                AdminClientConfig.RETRY_BACKOFF_MAX_MS_CONFIG,
                20,
                AdminClientConfig.METRIC_REPORTER_CLASSES_CONFIG,
                ""))) {
      var transactions = admin.fenceProducers(List.of("secstream-startup")).all();
      var groups = admin.listConsumerGroupOffsets("secstream-startup").all();
      transactions.get();
      groups.get();
    }
  }

  static int freePort() throws IOException {
    try (var socket = new ServerSocket()) {
      socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      return socket.getLocalPort();
    }
  }

  private static boolean isPortTaken(Throwable failure) {
    Throwable cause = failure.getCause();
    return failure instanceof BindException || (cause != null && isPortTaken(cause));
  }
}
