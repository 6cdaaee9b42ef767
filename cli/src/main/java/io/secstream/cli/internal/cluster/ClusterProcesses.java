package io.secstream.cli.internal.cluster;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Starts, finds and ends a local cluster's processes, whichever command started them. */
record ClusterProcesses(ClusterLayout layout) {
  private static final Duration WORKER_GRACE = Duration.ofSeconds(3);
  private static final Duration DAEMON_GRACE = Duration.ofSeconds(10);

  Optional<KnownProcess> find(Daemon daemon) throws IOException {
    return KnownProcess.readRunning(pidFile(daemon)).stream().findFirst();
  }

  List<KnownProcess> workersOf(Daemon supervisor) throws IOException {
    return new WorkerFiles(layout.dataOf(supervisor)).running();
  }

  Process start(Daemon daemon, ProcessBuilder command) throws IOException {
    if (daemon.isSupervisor()) {
      new WorkerFiles(layout.dataOf(daemon)).forgetEnded();
    }
    Process process = command.start();
    try {
      KnownProcess.write(pidFile(daemon), KnownProcess.of(process.pid()).stream().toList());
    } catch (IOException e) {
      process.destroyForcibly();
      throw e;
    }
    return process;
  }

  /** As a crash would. A supervisor's workers live on, and are noted for {@link #endAll}. */
  void kill(Daemon daemon) throws IOException {
    List<KnownProcess> process = find(daemon).stream().toList();
    List<KnownProcess> orphans = new ArrayList<>(KnownProcess.readRunning(orphansFile()));
    process.forEach(each -> orphans.addAll(each.descendants()));
    try {
      KnownProcess.write(orphansFile(), orphans);
    } finally {
      KnownProcess.end(process, Duration.ZERO);
    }
  }

  /** Each goes before what it depends on, so that it can close its connections. */
  void endAll() throws IOException {
    List<KnownProcess> supervisors = findAll(Daemon.supervisors());
    List<KnownProcess> children = new ArrayList<>(KnownProcess.readRunning(orphansFile()));
    supervisors.forEach(supervisor -> children.addAll(supervisor.descendants()));
    KnownProcess.end(supervisors, WORKER_GRACE);
    endWorkers(children);
    end(EnumSet.complementOf(EnumSet.of(Daemon.ZOOKEEPER)));
    end(List.of(Daemon.ZOOKEEPER));
    // One that was just starting has written its file by now.
    endWorkers(List.of());
  }

  void end(Collection<Daemon> daemons) throws IOException {
    KnownProcess.end(findAll(daemons), DAEMON_GRACE);
  }

  private void endWorkers(List<KnownProcess> known) throws IOException {
    Set<KnownProcess> workers = new HashSet<>(known);
    List<KnownProcess> logWriters = new ArrayList<>();
    for (Daemon supervisor : Daemon.supervisors()) {
      for (KnownProcess worker : workersOf(supervisor)) {
        workers.add(worker);
        worker.parent().ifPresent(logWriters::add);
      }
    }
    KnownProcess.end(workers, WORKER_GRACE);
    // Storm's log writer ends with its worker. It is not killed, since the parent may be another.
    KnownProcess.awaitEnd(logWriters, WORKER_GRACE);
  }

  private List<KnownProcess> findAll(Collection<Daemon> daemons) throws IOException {
    List<KnownProcess> found = new ArrayList<>();
    for (Daemon daemon : daemons) {
      find(daemon).ifPresent(found::add);
    }
    return found;
  }

  private Path pidFile(Daemon daemon) {
    return layout.records().resolve(daemon + ".pid");
  }

  private Path orphansFile() {
    return layout.records().resolve("orphans.pid");
  }
}
