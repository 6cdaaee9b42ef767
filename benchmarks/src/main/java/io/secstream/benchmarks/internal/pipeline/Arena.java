package io.secstream.benchmarks.internal.pipeline;

import io.secstream.cli.internal.console.RunFailedException;
import io.secstream.cli.internal.embedded.EmbeddedCluster;
import io.secstream.cli.internal.run.Workspace;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import java.nio.file.Path;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.errors.InterruptException;

/** The embedded Kafka and Storm on which the contestants take turns. */
final class Arena implements AutoCloseable {

  private final Workspace workspace = new Workspace(null);
  private final EmbeddedCluster cluster;
  private final OrdinaryTopology.Aim aim;
  private int trials;

  Arena(OrdinaryTopology.Aim aim) {
    this.aim = aim;
    Path log = workspace.scratch().resolve("benchmark.log");
    cluster = workspace.startCluster(log, log);
  }

  /** Starts a contestant on new topics, and returns what {@code measure} finds of it. */
  <T> T trial(Contestant contestant, SumQuery query, MeterLoad load, Function<Trial, T> measure) {
    String name = "trial-" + ++trials;
    try (Pipeline pipeline = contestant.start(name, query, load, this)) {
      return measure.apply(new Trial(pipeline, query, load, cluster.kafka().bootstrapServers()));
    } finally {
      deleteTopics();
    }
  }

  OrdinaryTopology.Aim aim() {
    return aim;
  }

  EmbeddedCluster cluster() {
    return cluster;
  }

  Path trustedDirectory(String trial) {
    return workspace.trusted().resolve(trial);
  }

  @Override
  public void close() {
    workspace.close();
  }

  /** Each trial's ciphertexts take gigabytes. */
  private void deleteTopics() {
    try (Admin admin = KafkaAccess.at(cluster.kafka().bootstrapServers()).newAdmin()) {
      admin.deleteTopics(admin.listTopics().names().get()).all().get();
    } catch (ExecutionException e) {
      throw new RunFailedException("cannot delete the benchmark's topics: " + e.getCause(), e);
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }
}
