package io.secstream.cli.internal.cluster;

import io.secstream.cli.internal.config.ClusterConfig;
import io.secstream.cli.internal.embedded.ClusterException;
import io.secstream.cli.internal.terminal.UsageException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;

/**
 * ZooKeeper, Storm, Kafka, Redis, the key manager and the history service as processes on this
 * machine. They outlive this object and its JVM until {@link #down}; any object with the same
 * layout controls them.
 *
 * <p>The daemons are {@code zookeeper}, {@code nimbus}, {@code supervisor-1}, {@code supervisor-2},
 * {@code trusted-supervisor}, {@code kafka}, {@code redis}, {@code trusted-redis}, {@code
 * key-manager} and {@code history}. Failures are {@link ClusterException}s.
 */
public final class ProcessCluster {
  /** {@code pid} is empty for a daemon that does not run. Only supervisors have workers. */
  public record DaemonState(
      String name, String tier, int port, OptionalLong pid, List<Long> workers, Path logs) {}

  private interface Step<T> {
    T run() throws IOException, InterruptedException;
  }

  private final ClusterLayout layout;
  private final ClusterProcesses processes;

  public ProcessCluster(ClusterLayout layout) {
    this.layout = layout;
    this.processes = new ClusterProcesses(layout);
  }

  /**
   * Writes the configuration, starts the daemons that do not run, and returns their names once they
   * serve. What an earlier start stored is kept. After a failure, none that it started is left.
   */
  public List<String> up(Consumer<String> warnings) {
    return up(ClusterStart.possibleDaemons(), warnings);
  }

  /** The same, for a run that keeps no history. */
  public List<String> upWithoutHistory(Consumer<String> warnings) {
    return up(
        ClusterStart.possibleDaemons().stream().filter(each -> each != Daemon.HISTORY).toList(),
        warnings);
  }

  private List<String> up(List<Daemon> daemons, Consumer<String> warnings) {
    List.of(layout.cloud(), layout.trusted()).forEach(ProcessCluster::requireUsable);
    new WrittenConfig(layout).requireOurs();

    warnings.accept(
        "Storm listens on every interface, and runs code for anyone who reaches it; use this cluster only behind a firewall");
    if (!daemons.contains(Daemon.REDIS)) {
      warnings.accept(
          "redis-server is not on the PATH, so the cluster has no Redis, and workers keep tables in memory");
    }
    return exclusively("start the cluster", () -> new ClusterStart(layout, warnings).start(daemons))
        .stream()
        .map(Daemon::toString)
        .toList();
  }

  /** Ends every process, workers included, and keeps the files. */
  public void down() {
    if (Files.exists(layout.records())) {
      exclusively(
          "stop the cluster",
          () -> {
            processes.endAll();
            return layout;
          });
    }
  }

  /** The configuration that {@link #up} wrote. */
  public ClusterConfig config() {
    return ClusterConfig.read(layout.config());
  }

  /** Empty if the cluster has never been started. */
  public List<DaemonState> status() {
    return attempt(
        "read the cluster's state",
        () -> {
          var endpoints = new Endpoints(layout);
          List<Daemon> expected = ClusterStart.possibleDaemons();
          List<DaemonState> states = new ArrayList<>();
          for (Daemon daemon : Daemon.values()) {
            OptionalLong pid =
                processes.find(daemon).stream().mapToLong(KnownProcess::pid).findFirst();
            if (endpoints.has(daemon) && (pid.isPresent() || expected.contains(daemon))) {
              List<Long> workers =
                  processes.workersOf(daemon).stream().map(KnownProcess::pid).sorted().toList();
              states.add(
                  new DaemonState(
                      daemon.toString(),
                      daemon.tier(),
                      endpoints.port(daemon),
                      pid,
                      workers,
                      layout.logsOf(daemon)));
            }
          }
          return states;
        });
  }

  /**
   * The running workers of {@code cloud} or {@code trusted}, whether or not their supervisor runs.
   */
  public List<Long> workerPids(String tier) {
    return status().stream()
        .filter(daemon -> daemon.tier().equals(tier))
        .flatMap(daemon -> daemon.workers().stream())
        .toList();
  }

  /** Sends a daemon SIGKILL, and returns when it is gone. */
  public void kill(String name) {
    exclusively(
        "kill " + name,
        () -> {
          processes.kill(Daemon.named(name));
          return name;
        });
  }

  private static void requireUsable(Path folder) {
    if (folder.toString().matches(".*[,:].*")) {
      throw new UsageException(
          "a cluster cannot work in %s, since Kafka and Java split paths at commas and colons; use a folder without"
              .formatted(folder));
    }
  }

  /** Two commands at once would each start a daemon, and one of them would be forgotten. */
  private synchronized <T> T exclusively(String action, Step<T> step) {
    return attempt(
        action,
        () -> {
          Path lock = Files.createDirectories(layout.records()).resolve("lock");
          Files.setPosixFilePermissions(
              layout.trusted(), PosixFilePermissions.fromString("rwx------"));
          try (var channel =
                  FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
              var held = channel.lock()) {
            return step.run();
          }
        });
  }

  private static <T> T attempt(String action, Step<T> step) {
    try {
      return step.run();
    } catch (IOException | InterruptedException e) {
      throw new ClusterException("cannot " + action, e);
    }
  }
}
