package io.secstream.cli.internal.cluster;

import static java.util.Objects.requireNonNull;

import io.secstream.cli.internal.config.ClusterConfig;
import io.secstream.cli.internal.embedded.ClusterException;
import io.secstream.cli.internal.terminal.ProcessEnd;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** One attempt to start those of a local cluster's daemons that do not run. */
final class ClusterStart {
  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final Duration POLL_PERIOD = Duration.ofMillis(100);

  private final ClusterLayout layout;
  private final ClusterProcesses processes;
  private final Endpoints endpoints;
  private final DaemonCommands commands;
  private final Consumer<String> warnings;
  private final Map<Daemon, Process> started = new EnumMap<>(Daemon.class);
  private final long deadline = System.nanoTime() + PATIENCE.toNanos();
  private final boolean cold;
  private boolean abandoned;

  ClusterStart(ClusterLayout layout, Consumer<String> warnings) throws IOException {
    this.layout = layout;
    this.warnings = warnings;
    processes = new ClusterProcesses(layout);
    endpoints = new Endpoints(layout);
    commands = new DaemonCommands(layout, endpoints);
    cold = notRunning(List.of(Daemon.values())).size() == Daemon.values().length;
  }

  /** The daemons that this machine can run. */
  static List<Daemon> possibleDaemons() {
    Set<Daemon> daemons = EnumSet.allOf(Daemon.class);
    if (DaemonCommands.installed("redis-server").isEmpty()) {
      daemons.removeAll(List.of(Daemon.REDIS, Daemon.TRUSTED_REDIS));
    }
    return List.copyOf(daemons);
  }

  /** Returns those that it started, once they serve. On a failure it ends them again. */
  List<Daemon> start(List<Daemon> wanted) throws IOException, InterruptedException {
    List<Daemon> missing = notRunning(wanted);
    assignPorts(missing);
    new WrittenConfig(layout).write(endpoints, wanted);
    endpoints.save();
    try (ProcessEnd.Registration interrupt = ProcessEnd.register(this::abandon)) {
      launchAll(missing);
      if (wanted.contains(Daemon.HISTORY)) {
        launchHistory(missing);
      }
      for (Daemon daemon : missing) {
        await(daemon, () -> serves(daemon));
      }
      return missing;
    } catch (IOException | InterruptedException | RuntimeException e) {
      abandon();
      throw e;
    }
  }

  private List<Daemon> notRunning(List<Daemon> daemons) throws IOException {
    List<Daemon> missing = new ArrayList<>();
    for (Daemon daemon : daemons) {
      if (processes.find(daemon).isEmpty()) {
        missing.add(daemon);
      }
    }
    return missing;
  }

  /** Ports can move only while nothing runs that knows the old ones. */
  private void assignPorts(List<Daemon> missing) throws IOException {
    if (cold) {
      // Workers may have outlived every daemon, and hold their slots' ports.
      processes.endAll();
    }
    for (Daemon daemon : Daemon.values()) {
      if (cold || !endpoints.has(daemon)) {
        if (endpoints.assign(daemon)) {
          warnings.accept(
              "another program has taken a port of %s, so it moves; stop and submit again the apps that ran"
                  .formatted(daemon));
        }
      } else if (missing.contains(daemon) && !Endpoints.isFree(endpoints.port(daemon))) {
        throw new ClusterException(
            "another program has taken port %s of %s; end it, or run 'cluster down' and then 'cluster up'"
                .formatted(endpoints.port(daemon), daemon));
      }
    }
  }

  private void launchAll(List<Daemon> missing) throws IOException, InterruptedException {
    var keys = new FirstKeys(layout);
    boolean needsKeys = missing.contains(Daemon.KEY_MANAGER) && keys.prepare();
    List<Daemon> storm = new ArrayList<>();
    for (Daemon daemon : missing) {
      if (daemon == Daemon.NIMBUS || daemon.isSupervisor()) {
        storm.add(daemon);
      } else if (daemon == Daemon.KEY_MANAGER && needsKeys) {
        launch(daemon, commands.toInitKeys());
      } else if (daemon != Daemon.HISTORY) {
        launch(daemon, commands.toStart(daemon));
      }
    }
    if (missing.contains(Daemon.ZOOKEEPER)) {
      await(Daemon.ZOOKEEPER, () -> serves(Daemon.ZOOKEEPER));
    }
    for (Daemon daemon : storm) {
      launch(daemon, commands.toStart(daemon));
    }
    if (needsKeys) {
      Process init = requireNonNull(started.get(Daemon.KEY_MANAGER));
      if (!init.waitFor(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)
          || init.exitValue() != 0) {
        throw failure(Daemon.KEY_MANAGER, "could not make its store");
      }
      keys.noteMade();
      launch(Daemon.KEY_MANAGER, commands.toStart(Daemon.KEY_MANAGER));
    }
  }

  /** It needs the signers that 'keys init' makes. One that runs takes up their new copy at once. */
  private void launchHistory(List<Daemon> missing) throws IOException {
    new DaemonFiles(layout, endpoints).historySigners();
    if (missing.contains(Daemon.HISTORY)) {
      launch(Daemon.HISTORY, commands.toStart(Daemon.HISTORY));
    }
  }

  private synchronized void launch(Daemon daemon, ProcessBuilder command) throws IOException {
    if (abandoned) {
      throw new ClusterException("the start was interrupted");
    }
    started.put(daemon, processes.start(daemon, command));
  }

  private synchronized void abandon() {
    abandoned = true;
    try {
      if (cold) {
        processes.endAll();
      } else {
        processes.end(started.keySet());
      }
    } catch (IOException e) {
      throw new ClusterException("cannot clean up after a failed start; run 'cluster down'", e);
    }
  }

  private boolean serves(Daemon daemon) {
    if (daemon == Daemon.KAFKA) {
      return Files.exists(commands.kafkaReadyFile());
    }
    return Endpoints.accepts(endpoints.port(daemon)) && (daemon != Daemon.NIMBUS || nimbusLeads());
  }

  private boolean nimbusLeads() {
    try (var storm = new RemoteStorm(ClusterConfig.read(new WrittenConfig(layout).copy()))) {
      storm.requireReady();
      return true;
    } catch (ClusterException notYet) {
      return false;
    }
  }

  private void await(Daemon daemon, BooleanSupplier ready) throws InterruptedException {
    while (!ready.getAsBoolean()) {
      for (Map.Entry<Daemon, Process> each : started.entrySet()) {
        Process process = each.getValue();
        // 'keys init' ends well, and is awaited later.
        if (!process.isAlive() && (process.exitValue() != 0 || each.getKey() == daemon)) {
          throw failure(each.getKey(), "ended with status " + process.exitValue());
        }
      }
      if (System.nanoTime() - deadline > 0) {
        throw failure(daemon, "is not ready after " + PATIENCE.toMinutes() + " minutes");
      }
      Thread.sleep(POLL_PERIOD.toMillis());
    }
  }

  private ClusterException failure(Daemon daemon, String what) {
    return new ClusterException(
        "cannot start the cluster: %s %s; see the files in %s"
            .formatted(daemon, what, layout.logsOf(daemon)));
  }
}
