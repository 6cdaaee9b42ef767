package io.secstream.cli.internal.cluster;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.cli.internal.embedded.StormEngine;
import io.secstream.cli.internal.embedded.TopologyState;
import io.secstream.cli.internal.run.Site;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.runtime.internal.storm.TierTopology;
import io.secstream.runtime.internal.table.RedisTableStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

class ProcessClusterTest {
  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path directory;

  private final List<String> warnings = new ArrayList<>();
  private ClusterLayout layout;
  private ProcessCluster cluster;

  @BeforeEach
  void layOut() {
    layout =
        new ClusterLayout(
            directory.resolve("cloud"),
            directory.resolve("trusted"),
            directory.resolve("cluster.yaml"));
    cluster = new ProcessCluster(layout);
  }

  @AfterEach
  void downLeavesNoProcess() {
    cluster.down();
    assertThat(processesInTheFolder()).isEmpty();
  }

  @Test
  void signedAppsGiveExactSumsAndHistoryOnSeparateProcesses() throws Exception {
    cluster.up(warnings::add);
    assertThat(warnings).anyMatch(warning -> warning.contains("every interface"));
    assertThat(Files.getPosixFilePermissions(layout.config()))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    assertThat(RedisTableStore.problemWith(requireNonNull(cluster.config().trustedRedis())))
        .isEmpty();

    try (Site site = Site.standing(cluster.config());
        var app = new MeterSums(site)) {
      StormEngine storm = site.storm();
      submit(app, storm);
      assertThat(storm.placement("sums-cloud"))
          .containsKey("__acker")
          .allSatisfy((component, tier) -> assertThat(tier).isEqualTo("cloud"));
      assertThat(storm.placement("sums-trusted").values()).containsOnly("trusted");
      app.playAndCheckAnHour();

      TopologyState state = storm.state("sums-trusted").orElseThrow();
      assertThat(state.status()).isEqualTo("ACTIVE");
      assertThat(state.scheduling())
          .isEqualTo("Fully scheduled; workers: " + state.workers().get(0) + " (trusted)");
      assertThatThrownBy(() -> submit(app, storm)).hasMessageContaining("running already");
      assertThat(cluster.workerPids("cloud")).hasSize(1);
      assertThat(namesOfFilesIn(layout.cloud())).contains("nimbus.log", "worker.log");
      assertThat(namesOfFilesIn(layout.trusted()))
          .contains("worker.log")
          .doesNotContain("nimbus.log");

      long nimbus = pidOfNimbus();
      cluster.kill("redis");
      assertThat(cluster.up(warnings::add)).containsExactly("redis");
      assertThat(pidOfNimbus()).isEqualTo(nimbus);

      storm.kill("sums-cloud");
      assertThat(storm.state("sums-cloud")).isEmpty();

      requireTheGuardToRefuseUnsigned(app.topologies().get(1));
    }

    new KeptApp(cluster, directory).answersStayRightThroughRotationACrashAndRekeying();
    assertThat(layout.dataOf(Daemon.HISTORY).resolve("history.db")).startsWith(layout.cloud());
    assertThat(layout.confOf(Daemon.HISTORY).resolve("history.yaml"))
        .content()
        .doesNotContain("trusted");
    // Its workers live on, for 'down' to find.
    cluster.kill("trusted-supervisor");
    assertThat(cluster.workerPids("trusted")).hasSize(2);
    assertThat(processesInTheFolder()).isNotEmpty();
  }

  @Test
  @Tag("long")
  void anAppGoesOnAfterALostHostAndDown() throws Exception {
    cluster.up(warnings::add);
    try (Site site = Site.standing(cluster.config());
        var app = new MeterSums(site)) {
      StormEngine storm = site.storm();
      submit(app, storm);
      app.playAndCheckAnHour();
      cluster.kill("trusted-supervisor");
      cluster.up(warnings::add);
      app.playAndCheckAnHour();

      for (ProcessCluster.DaemonState host : cluster.status()) {
        if (host.tier().equals("cloud") && !host.workers().isEmpty()) {
          cluster.kill(host.name());
          host.workers()
              .forEach(pid -> ProcessHandle.of(pid).ifPresent(ProcessHandle::destroyForcibly));
        }
      }
      app.playAndCheckAnHour();

      String config = Files.readString(layout.config());
      downLeavesNoProcess();
      cluster.up(warnings::add);
      assertThat(layout.config()).hasContent(config);
      app.playAndCheckAnHour();
    }
  }

  @Test
  void aFailedStartNamesTheDaemonAndEndsTheOthers() throws IOException {
    Files.createDirectories(layout.dataOf(Daemon.ZOOKEEPER));
    Files.writeString(
        layout.dataOf(Daemon.ZOOKEEPER).resolve("version-2"), "a file where a folder belongs");

    assertThatThrownBy(() -> cluster.up(warnings::add)).hasMessageContaining("zookeeper ended");
    assertThat(cluster.status()).isNotEmpty().allMatch(daemon -> daemon.pid().isEmpty());
    assertThat(processesInTheFolder()).isEmpty();
    try (var storm = new RemoteStorm(cluster.config())) {
      assertThatThrownBy(() -> storm.state("any"))
          .hasMessageContaining("no leading Nimbus answers");
    }
  }

  @Test
  void aConfigurationOfTheUsersIsNeverOverwritten() throws IOException {
    Files.writeString(layout.config(), "# mine");

    assertThatThrownBy(() -> cluster.up(warnings::add)).isInstanceOf(UsageException.class);
    assertThat(layout.config()).hasContent("# mine");
    assertThat(layout.trusted()).doesNotExist();
  }

  @Test
  void aProcessThatOnlyHasADaemonsIdIsLeftAlone() throws IOException {
    Process other = new ProcessBuilder("sleep", "60").start();
    try {
      KnownProcess.write(
          layout.records().resolve("nimbus.pid"),
          List.of(new KnownProcess(other.pid(), "earlier")));
      Path pids =
          Files.createDirectories(layout.dataOf(Daemon.SUPERVISOR_1).resolve("workers/w/pids"));
      Files.setLastModifiedTime(
          Files.createFile(pids.resolve("" + other.pid())),
          FileTime.from(Instant.now().minusSeconds(60)));

      cluster.down();
      assertThat(other.isAlive()).isTrue();
    } finally {
      other.destroy();
    }
  }

  private void requireTheGuardToRefuseUnsigned(TierTopology trusted) throws Exception {
    try (var storm = new RemoteStorm(cluster.config())) {
      storm.submit("unsigned", trusted.config(), trusted.topology());
    }
    Path log = layout.logsOf(Daemon.TRUSTED_SUPERVISOR).resolve("supervisor.log");
    long deadline = System.nanoTime() + Duration.ofMinutes(1).toNanos();
    while (!Files.readString(log).contains("Refused to start")
        && System.nanoTime() - deadline < 0) {
      Thread.sleep(100);
    }
    assertThat(log).content().containsPattern("Refused to start a worker of unsigned.*not signed");
  }

  private long pidOfNimbus() throws IOException {
    return new ClusterProcesses(layout).find(Daemon.NIMBUS).orElseThrow().pid();
  }

  private static void submit(MeterSums app, StormEngine storm) {
    app.topologies().forEach(tier -> storm.submit(tier.name(), tier.config(), tier.topology()));
  }

  /** Found by their command lines, and so apart from the cluster's own records. */
  private List<Long> processesInTheFolder() {
    return ProcessHandle.allProcesses()
        .filter(each -> each.info().commandLine().orElse("").contains(directory.toString()))
        .map(ProcessHandle::pid)
        .toList();
  }

  private static List<String> namesOfFilesIn(Path folder) throws IOException {
    try (Stream<Path> files =
        Files.find(folder, 6, (file, attributes) -> file.toString().endsWith(".log"))) {
      return files.map(file -> file.getFileName().toString()).toList();
    }
  }
}
