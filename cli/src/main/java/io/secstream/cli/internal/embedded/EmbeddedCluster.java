package io.secstream.cli.internal.embedded;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.slf4j.LoggerFactory;

/** Kafka and Storm in this JVM. Clusters in different directories can run side by side. */
public final class EmbeddedCluster implements AutoCloseable {
  private final EmbeddedKafka kafka;
  private final EmbeddedStorm storm;

  private EmbeddedCluster(EmbeddedKafka kafka, EmbeddedStorm storm) {
    this.kafka = kafka;
    this.storm = storm;
  }

  /**
   * Starts both at once, in the subdirectories {@code kafka} and {@code storm}.
   *
   * @throws ClusterException if either cannot start; the other is then stopped
   */
  public static EmbeddedCluster start(Path directory) {
    LoggerFactory.getLogger(EmbeddedCluster.class).info("Starting a cluster in {}", directory);
    var kafka = new AtomicReference<EmbeddedKafka>();
    var storm = new AtomicReference<EmbeddedStorm>();
    try {
      Concurrently.run(
          List.of(
              () -> kafka.set(EmbeddedKafka.start(directory.resolve("kafka"))),
              () -> storm.set(EmbeddedStorm.start(directory.resolve("storm")))));
    } catch (RuntimeException e) {
      try (EmbeddedKafka startedKafka = kafka.get();
          EmbeddedStorm startedStorm = storm.get()) {
        throw e;
      }
    }
    return new EmbeddedCluster(requireNonNull(kafka.get()), requireNonNull(storm.get()));
  }

  public EmbeddedKafka kafka() {
    return kafka;
  }

  public EmbeddedStorm storm() {
    return storm;
  }

  /** Stops the workers first, so that their Kafka clients close against a live broker. */
  @Override
  public void close() {
    try {
      storm.stopWorkers();
    } finally {
      Concurrently.run(List.of(storm::close, kafka::close));
    }
  }
}
