package io.secstream.cli.internal.cluster;

import io.secstream.cli.internal.config.ClusterConfig;
import io.secstream.cli.internal.embedded.ClusterException;
import io.secstream.cli.internal.embedded.StormEngine;
import io.secstream.cli.internal.embedded.TopologyState;
import io.secstream.cli.internal.folder.ScratchFolder;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.scheduler.TierScheduler;
import io.secstream.scheduler.internal.TopologyManifest;
import io.secstream.scheduler.internal.WorkerTiers;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.DaemonConfig;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.AlreadyAliveException;
import org.apache.storm.generated.AuthorizationException;
import org.apache.storm.generated.ExecutorSummary;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.TopologyInfo;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * A Storm cluster that a configuration names. Each call makes its own connection, so a Nimbus that
 * restarts in between does no harm.
 */
public final class RemoteStorm implements StormEngine, AutoCloseable {
  private static final Duration ANSWER_TIME = Duration.ofSeconds(10);
  private static final Duration UPLOAD_TIME = Duration.ofMinutes(2);
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final Duration POLL_PERIOD = Duration.ofMillis(200);

  /** Nimbus takes messages of up to 1 MiB. */
  private static final int CHUNK_BYTES = 512 * 1024;

  /**
   * By Storm's defaults a worker that runs out of memory writes its heap, keys and all, among its
   * logs.
   */
  private static final String NO_HEAP_DUMP = "-XX:-HeapDumpOnOutOfMemoryError";

  private interface Call<T> {
    T on(Nimbus.Iface nimbus) throws TException, IOException, InterruptedException;
  }

  private final Path configFile;
  private final Map<String, Object> client = Utils.readDefaultConfig();
  private final Map<String, Object> topologySettings = new HashMap<>();
  private @Nullable URL appJar;
  private @Nullable UnaryOperator<byte[]> signer;

  /** Holds the topology jar, once a submission has built it. */
  private @Nullable ScratchFolder built;

  /** Connects to nothing yet. The file's {@code topology.*} settings go into every topology. */
  public RemoteStorm(ClusterConfig config) {
    configFile = config.file();
    // Storm's own would try for half a minute.
    client.put(Config.STORM_NIMBUS_RETRY_TIMES, 0);
    client.putAll(config.storm());
    topologySettings.putAll(config.storm());
    topologySettings.keySet().removeIf(key -> !key.startsWith("topology."));
  }

  /** Merges this jar into the one that is uploaded, where the cloud can read it. Returns this. */
  public synchronized RemoteStorm withAppJar(@Nullable URL appJar) {
    close();
    this.appJar = appJar;
    return this;
  }

  /** Has each topology signed for the guard, as by {@link TopologyManifest#sign}. Returns this. */
  public synchronized RemoteStorm withSigner(UnaryOperator<byte[]> signer) {
    this.signer = signer;
    return this;
  }

  /** Throws {@link ClusterException} unless Nimbus answers and runs the tier scheduler. */
  public void requireReady() {
    Object scheduler =
        call(
                "read Nimbus's settings",
                ANSWER_TIME,
                nimbus -> Utils.parseJson(nimbus.getNimbusConf()))
            .get(DaemonConfig.STORM_SCHEDULER);
    if (!TierScheduler.class.getName().equals(scheduler)) {
      throw new ClusterException(
          "this cluster would not keep the tiers apart; put the scheduler's jar in Nimbus's lib/, and '%s: %s' in its storm.yaml"
              .formatted(DaemonConfig.STORM_SCHEDULER, TierScheduler.class.getName()));
    }
  }

  @Override
  public synchronized void submit(String name, Config config, StormTopology topology) {
    requireReady();
    Path jar = topologyJar();
    StormTopology versioned = Utils.addVersions(topology.deepCopy());
    call(
        "submit topology " + name,
        UPLOAD_TIME,
        nimbus -> {
          Map<String, Object> settings = settingsFor(config);
          if (signer != null) {
            settings = TopologyManifest.sign(name, settings, versioned, jar, signer);
          }
          // Not signed, since a Nimbus whose ZooKeeper asks for none removes it.
          settings.putAll(StormSubmitter.prepareZookeeperAuthentication(client));
          nimbus.submitTopology(
              name, upload(jar, nimbus), JSONValue.toJSONString(settings), versioned);
          return name;
        });
  }

  @Override
  public Map<String, String> placement(String name) {
    return call(
        "place topology " + name,
        ANSWER_TIME,
        nimbus -> {
          long deadline = System.nanoTime() + PATIENCE.toNanos();
          while (true) {
            TopologyInfo info = nimbus.getTopologyInfoByName(name);
            String status = info.is_set_sched_status() ? info.get_sched_status() : "unscheduled";
            Map<String, String> tiers = assignedTiers(info, status);
            if (!tiers.isEmpty()) {
              return tiers;
            }
            if (status.startsWith("Refused") || System.nanoTime() - deadline > 0) {
              throw new ClusterException("topology " + name + " is not placed: " + status);
            }
            Thread.sleep(POLL_PERIOD.toMillis());
          }
        });
  }

  /** The workers end within seconds after this returns. */
  @Override
  public void kill(String name) {
    var now = new KillOptions();
    now.set_wait_secs(0);
    call(
        "kill topology " + name,
        ANSWER_TIME,
        nimbus -> {
          nimbus.killTopologyWithOpts(name, now);
          long deadline = System.nanoTime() + PATIENCE.toNanos();
          while (!nimbus.isTopologyNameAllowed(name)) {
            if (System.nanoTime() - deadline > 0) {
              throw new ClusterException(
                  "Nimbus has not removed topology " + name + "; see its log");
            }
            Thread.sleep(POLL_PERIOD.toMillis());
          }
          return name;
        });
  }

  @Override
  public Optional<TopologyState> state(String name) {
    return call("ask for topology " + name, ANSWER_TIME, nimbus -> TopologyState.ask(nimbus, name));
  }

  @Override
  public synchronized void close() {
    if (built != null) {
      built.close();
      built = null;
    }
  }

  /** A topology's own settings, with those of the configuration file. */
  Map<String, Object> settingsFor(Map<String, Object> own) {
    Map<String, Object> settings = Utils.merge(own, topologySettings);
    if (Tier.TRUSTED.label().equals(own.get(TierScheduler.TIER_KEY))) {
      settings.merge(
          Config.TOPOLOGY_WORKER_CHILDOPTS,
          NO_HEAP_DUMP,
          (given, first) ->
              given instanceof List<?> words
                  ? Stream.concat(Stream.of(first), words.stream()).toList()
                  : first + " " + given);
    }
    return settings;
  }

  /** Returns nothing while the status and the assignment do not show the whole topology alike. */
  private static Map<String, String> assignedTiers(TopologyInfo info, String status) {
    if (status.contains("Waiting for")) {
      return Map.of();
    }
    Map<String, String> workers = WorkerTiers.in(status);
    Map<String, String> tiers = new TreeMap<>();
    for (ExecutorSummary executor : info.get_executors()) {
      String tier = workers.get(executor.get_host() + ":" + executor.get_port());
      if (tier == null) {
        return Map.of();
      }
      tiers.merge(executor.get_component_id(), tier, (a, b) -> a.equals(b) ? a : "mixed");
    }
    return Collections.unmodifiableMap(tiers);
  }

  private Path topologyJar() {
    boolean isBuilt = built != null;
    if (built == null) {
      built = new ScratchFolder();
    }
    Path jar = built.path().resolve("topology.jar");
    try {
      if (!isBuilt) {
        List<Path> sources = new ArrayList<>(ClassPath.ofTopology());
        if (appJar != null) {
          sources.add(Path.of(appJar.toURI()));
        }
        TopologyJar.write(sources, jar);
      }
      return jar;
    } catch (IOException | URISyntaxException | ClusterException e) {
      close();
      throw new ClusterException("cannot build the topology's jar", e);
    }
  }

  private static String upload(Path jar, Nimbus.Iface nimbus) throws TException, IOException {
    String location = nimbus.beginFileUpload();
    try (InputStream bytes = Files.newInputStream(jar)) {
      byte[] chunk = bytes.readNBytes(CHUNK_BYTES);
      while (chunk.length > 0) {
        nimbus.uploadChunk(location, ByteBuffer.wrap(chunk));
        chunk = bytes.readNBytes(CHUNK_BYTES);
      }
    }
    nimbus.finishFileUpload(location);
    return location;
  }

  private <T> T call(String action, Duration timeout, Call<T> call) {
    String failure = "cannot " + action;
    try (NimbusClient connection = connect(timeout)) {
      return call.on(connection.getClient());
    } catch (AlreadyAliveException e) {
      throw new ClusterException(failure + ": it is running already; stop it first");
    } catch (NotAliveException e) {
      throw new ClusterException(failure + ": it is not running");
    } catch (InvalidTopologyException e) {
      throw new ClusterException(failure + ": Nimbus finds it invalid: " + e.get_msg());
    } catch (AuthorizationException e) {
      throw new ClusterException(failure + ": Nimbus does not allow it: " + e.get_msg());
    } catch (TException | IOException | InterruptedException e) {
      throw new ClusterException(failure, e);
    }
  }

  private NimbusClient connect(Duration timeout) {
    try {
      return NimbusClient.Builder.withConf(client).withTimeout((int) timeout.toMillis()).build();
    } catch (RuntimeException e) {
      var unreachable =
          new ClusterException(
              "no leading Nimbus answers at %s, port %s; start it, as with 'secstream cluster up', or mend 'storm' in %s"
                  .formatted(
                      client.get(Config.NIMBUS_SEEDS),
                      client.get(Config.NIMBUS_THRIFT_PORT),
                      configFile));
      unreachable.initCause(e);
      throw unreachable;
    }
  }
}
