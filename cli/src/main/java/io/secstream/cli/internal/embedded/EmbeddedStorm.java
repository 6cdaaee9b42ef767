package io.secstream.cli.internal.embedded;

import static java.util.Objects.requireNonNull;

import io.secstream.scheduler.TierScheduler;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.storm.Config;
import org.apache.storm.LocalCluster;
import org.apache.storm.cluster.IStormClusterState;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.Assignment;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.messaging.local.Context;
import org.apache.storm.utils.Utils;

/**
 * Storm's {@link LocalCluster} with a cloud and a trusted supervisor, under {@link TierScheduler}.
 *
 * <p>Its files are in the subdirectories {@code zookeeper}, {@code nimbus}, {@code cloud} and
 * {@code trusted}, which a start empties. Its only socket is ZooKeeper's, on loopback.
 */
public final class EmbeddedStorm implements StormEngine, AutoCloseable {
  private static final List<String> TIERS = List.of("cloud", "trusted");
  private static final int PORTS_PER_TIER = 1000;
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final Duration POLL_PERIOD = Duration.ofMillis(20);

  private final LoopbackZooKeeper zooKeeper;
  private final LocalCluster cluster;
  private final List<TierSupervisor> supervisors = new ArrayList<>();
  private final AtomicBoolean closed = new AtomicBoolean();

  private EmbeddedStorm(Path directory) throws Exception {
    zooKeeper = new LoopbackZooKeeper(emptied(directory, "zookeeper"));
    try {
      cluster = LocalNimbus.open(emptied(directory, "nimbus"), zooKeeper);
    } catch (Exception e) {
      zooKeeper.close();
      throw e;
    }
    try {
      var messaging = new Context();
      for (String tier : TIERS) {
        int firstPort = PORTS_PER_TIER * (supervisors.size() + 1);
        supervisors.add(
            new TierSupervisor(cluster, messaging, tier, emptied(directory, tier), firstPort));
      }
    } catch (Exception e) {
      close();
      throw e;
    }
  }

  /**
   * Returns once topologies can be submitted.
   *
   * @throws ClusterException if Storm cannot start
   */
  public static EmbeddedStorm start(Path directory) {
    return attempt(
        "start Storm in " + directory, () -> new EmbeddedStorm(directory.toAbsolutePath()));
  }

  @Override
  public void submit(String name, Config config, StormTopology topology) {
    attempt("submit topology " + name, () -> cluster.submitTopology(name, config, topology));
  }

  @Override
  public Map<String, String> placement(String topologyName) {
    return attempt(
        "place topology " + topologyName,
        () -> {
          long deadline = System.nanoTime() + PATIENCE.toNanos();
          while (true) {
            TopologySummary summary = cluster.getTopologySummaryByName(topologyName);
            String status =
                summary.is_set_sched_status() ? summary.get_sched_status() : "unscheduled";
            if (status.startsWith("Refused") || System.nanoTime() - deadline > 0) {
              throw new ClusterException("topology " + topologyName + " is not placed: " + status);
            }
            Map<String, String> tiers = assignedTiers(summary.get_id());
            if (!tiers.isEmpty()) {
              return tiers;
            }
            Thread.sleep(POLL_PERIOD.toMillis());
          }
        });
  }

  /** Removes a topology, and returns when its name is free and its workers have stopped. */
  @Override
  public void kill(String name) {
    attempt(
        "kill topology " + name,
        () -> {
          String id = cluster.getTopologySummaryByName(name).get_id();
          cluster.killTopologyWithOpts(name, LocalCluster.KILL_NOW);
          while (cluster.getClusterState().getTopoId(name).isPresent() || hasWorkers(id)) {
            Thread.sleep(POLL_PERIOD.toMillis());
          }
          return name;
        });
  }

  @Override
  public Optional<TopologyState> state(String name) {
    return attempt("ask for topology " + name, () -> TopologyState.ask(cluster.getNimbus(), name));
  }

  /** Stops the workers, which close their spouts and bolts, and then the daemons. */
  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      try (zooKeeper;
          cluster) {
        stopWorkers();
      } catch (Exception e) {
        throw new ClusterException("cannot stop Storm", e);
      }
    }
  }

  synchronized void stopWorkers() {
    List<Runnable> stops = supervisors.stream().<Runnable>map(each -> each::stop).toList();
    supervisors.clear();
    Concurrently.run(stops);
  }

  private synchronized boolean hasWorkers(String topologyId) {
    return supervisors.stream()
        .flatMap(
            supervisor -> requireNonNull(supervisor.getCurrAssignment().get()).values().stream())
        .anyMatch(assignment -> assignment.get_topology_id().equals(topologyId));
  }

  /** Returns nothing while any task is unassigned. */
  private Map<String, String> assignedTiers(String topologyId) throws Exception {
    IStormClusterState state = cluster.getClusterState();
    Assignment assignment = state.assignmentInfo(topologyId, null);
    if (assignment == null) {
      return Map.of();
    }
    Map<String, Object> conf =
        Utils.merge(cluster.getDaemonConf(), Utils.parseJson(cluster.getTopologyConf(topologyId)));
    Map<Integer, String> unassigned =
        StormCommon.stormTaskInfo(cluster.getNimbus().getUserTopology(topologyId), conf);
    Map<String, String> tiers = new TreeMap<>();
    assignment
        .get_executor_node_port()
        .forEach(
            (tasks, slot) -> {
              String tier =
                  state
                      .supervisorInfo(slot.get_node())
                      .get_scheduler_meta()
                      .get(TierScheduler.TIER_KEY);
              for (int task : StormCommon.executorIdToTasks(tasks)) {
                // A component on both tiers would be a fault, which must not be hidden.
                tiers.merge(unassigned.remove(task), tier, (a, b) -> a.equals(b) ? a : "mixed");
              }
            });
    return unassigned.isEmpty() ? Collections.unmodifiableMap(tiers) : Map.of();
  }

  /** What an earlier cluster left would bring its topologies back. */
  private static Path emptied(Path parent, String name) throws Exception {
    Path directory = parent.resolve(name);
    Utils.forceDelete(directory.toString());
    return Files.createDirectories(directory);
  }

  private static <T> T attempt(String action, Callable<T> call) {
    try {
      return call.call();
    } catch (ClusterException e) {
      throw e;
    } catch (Exception e) {
      throw new ClusterException("cannot " + action, e);
    }
  }
}
