package io.secstream.cli.internal.run;

import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.cli.internal.console.RunFailedException;
import io.secstream.cli.internal.embedded.EmbeddedCluster;
import io.secstream.device.internal.TableEncryptor;
import io.secstream.keymanager.internal.KeyManager;
import io.secstream.keymanager.internal.KeySet;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.runtime.internal.kafka.AppTopics;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import io.secstream.runtime.internal.kafka.TableTopic;
import io.secstream.runtime.internal.storm.TierTopology;
import io.secstream.runtime.internal.storm.cloud.CloudTopology;
import io.secstream.runtime.internal.storm.trusted.TrustedTopology;
import io.secstream.runtime.internal.trusted.TrustedFiles;
import io.secstream.scheduler.TierScheduler;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One app on an embedded cluster: its keys, its topics and its two topologies. */
public final class Deployment {
  private static final String GROUP = "default";

  private final LoadedApp app;
  private final EmbeddedCluster cluster;
  private final KafkaAccess kafka;
  private final KeyManager keyManager;
  private final KeySet keySet;
  private final TrustedFiles trustedFiles;
  private final @Nullable URI redis;
  private long lastEdition;

  /**
   * Makes the keys and the topics, so that devices can publish. Nothing runs until {@link #start}.
   */
  public Deployment(LoadedApp app, EmbeddedCluster cluster, Path trustedDirectory) {
    this(app, cluster, trustedDirectory, null);
  }

  /** The cloud keeps tables in {@code redis}, if it is given. */
  public Deployment(
      LoadedApp app, EmbeddedCluster cluster, Path trustedDirectory, @Nullable URI redis) {
    this.redis = redis;
    this.app = app;
    this.cluster = cluster;
    this.kafka = KafkaAccess.at(cluster.kafka().bootstrapServers());
    this.keyManager = new KeyManager(app.plan());
    this.keySet = keyManager.newEpoch(GROUP);
    this.trustedFiles = new TrustedFiles(trustedDirectory);
    trustedFiles.write(app.plan(), keyManager.forTrustedTier());
    AppTopics topics = new AppTopics(kafka, app.plan());
    topics.create();
    topics.publish(keyManager.forCloud(keySet));
  }

  /** Submits both topologies, without waiting for their workers. */
  public void start() {
    for (TierTopology tier : topologies()) {
      cluster.storm().submit(tier.name(), tier.config(), tier.topology());
    }
  }

  /** Waits until both topologies are assigned, and throws unless each is wholly on its own tier. */
  void requirePlaced() {
    for (TierTopology tier : topologies()) {
      Object wanted = tier.config().get(TierScheduler.TIER_KEY);
      Map<String, String> placement = cluster.storm().placement(tier.name());
      if (!placement.values().stream().allMatch(placed -> placed.equals(wanted))) {
        throw new RunFailedException(
            "topology %s belongs on %s supervisors, but was placed as %s"
                .formatted(tier.name(), wanted, placement));
      }
    }
  }

  public void stop() {
    topologies().forEach(tier -> cluster.storm().kill(tier.name()));
  }

  /** The cloud's topology, then the trusted one. */
  public List<TierTopology> topologies() {
    return List.of(
        CloudTopology.of(app.plan(), kafka, redis, app.jar()),
        TrustedTopology.of(app.plan(), trustedFiles, kafka, app.jar()));
  }

  /**
   * Replaces a table for the panes that start at or after a time. Readings that the cloud has
   * already taken keep the rows that they were joined with.
   */
  public synchronized void publish(TableEncryptor rows, long fromMillis) {
    // By the clock, so that an edition of an earlier run, still in Redis, is never taken for this
    // one.
    lastEdition =
        Math.max(lastEdition + 1, ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now()));
    new TableTopic(kafka, app.plan())
        .publish(
            rows.encrypt(lastEdition, enrol("", rows.table())), rows.mark(lastEdition, fromMillis));
  }

  public DeviceBundle enrol(String device, String stream) {
    return keyManager.forDevice(device, List.of(stream), keySet);
  }

  /** Reads the results from their beginning. */
  public ResultReader results() {
    return new ResultReader(kafka, app.plan(), trustedFiles.readKeys());
  }

  public Plan plan() {
    return app.plan();
  }

  public KafkaAccess kafka() {
    return kafka;
  }

  public long rotations() {
    return keyManager.rotations();
  }
}
