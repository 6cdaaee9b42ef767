package io.secstream.cli.internal.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.cli.internal.cluster.ProcessCluster;
import io.secstream.cli.internal.cluster.RemoteStorm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BooleanSupplier;

/** Something that befalls a cluster. */
enum Fault {
  CLOUD_WORKER,
  TRUSTED_WORKER,
  SUPERVISOR,
  NIMBUS,
  KAFKA,
  REDIS,
  KEY_MANAGER,

  /** With its supervisor, which would kill it, so that it lives to meet its replacement. */
  FROZEN_WORKER;

  /** What ends a fault, where the cluster does not do that by itself. */
  interface Mend {
    void run() throws Exception;
  }

  Mend strike(ProcessCluster cluster) throws Exception {
    return switch (this) {
      case CLOUD_WORKER -> killWorkers(cluster, "cloud");
      case TRUSTED_WORKER -> killWorkers(cluster, "trusted");
      case SUPERVISOR -> kill(cluster, busyCloudHost(cluster, "").name());
      case FROZEN_WORKER -> freeze(cluster);
      case NIMBUS, KAFKA, REDIS, KEY_MANAGER ->
          kill(cluster, name().toLowerCase(Locale.ROOT).replace('_', '-'));
    };
  }

  private static Mend kill(ProcessCluster cluster, String daemon) {
    cluster.kill(daemon);
    return () -> cluster.up(warning -> {});
  }

  private static Mend killWorkers(ProcessCluster cluster, String tier) throws Exception {
    await(() -> !cluster.workerPids(tier).isEmpty());
    signal("KILL", cluster.workerPids(tier));
    return () -> {};
  }

  private static Mend freeze(ProcessCluster cluster) throws Exception {
    ProcessCluster.DaemonState host = busyCloudHost(cluster, "");
    List<Long> frozen = new ArrayList<>(host.workers());
    frozen.add(host.pid().orElseThrow());
    signal("STOP", frozen);
    return () -> {
      try {
        busyCloudHost(cluster, host.name());
        // Time for the replacement to take the partitions over, and then for the two to contend.
        Thread.sleep(Duration.ofSeconds(10).toMillis());
        signal("CONT", host.workers());
        Thread.sleep(Duration.ofSeconds(3).toMillis());
      } finally {
        signal("CONT", frozen);
      }
    };
  }

  /** Waits until the cloud's worker runs on a host of any name but this. */
  private static ProcessCluster.DaemonState busyCloudHost(ProcessCluster cluster, String other)
      throws InterruptedException {
    List<ProcessCluster.DaemonState> busy = new ArrayList<>();
    try (RemoteStorm storm = new RemoteStorm(cluster.config())) {
      await(
          () -> {
            List<String> assigned = storm.state("billing-cloud").orElseThrow().workers();
            cluster.status().stream()
                .filter(host -> !host.name().equals(other))
                .filter(host -> host.workers().stream().anyMatch(pid -> isAmong(assigned, pid)))
                .forEach(busy::add);
            return !busy.isEmpty();
          });
    }
    return busy.get(0);
  }

  /** Storm can leave a worker behind, without tasks, if it moves it just as it starts. */
  private static boolean isAmong(List<String> assigned, long pid) {
    try {
      String command = Files.readString(Path.of("/proc/" + pid + "/cmdline"));
      return assigned.stream()
          .anyMatch(
              worker ->
                  command.contains("-Dworker.port=" + worker.substring(worker.indexOf(':') + 1)));
    } catch (IOException e) {
      return false;
    }
  }

  private static void signal(String name, List<Long> pids)
      throws IOException, InterruptedException {
    for (long pid : pids) {
      if (ProcessHandle.of(pid).isPresent()) {
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid).start().waitFor())
            .isZero();
      }
    }
  }

  private static void await(BooleanSupplier condition) throws InterruptedException {
    long deadline = System.nanoTime() + Duration.ofMinutes(3).toNanos();
    while (!condition.getAsBoolean()) {
      assertThat(deadline - System.nanoTime()).as("time left for a worker to start").isPositive();
      Thread.sleep(100);
    }
  }
}
