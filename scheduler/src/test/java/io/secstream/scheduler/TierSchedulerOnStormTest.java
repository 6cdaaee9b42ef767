package io.secstream.scheduler;

import static io.secstream.scheduler.TierScheduler.TIER_KEY;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.DaemonConfig;
import org.apache.storm.LocalCluster;
import org.apache.storm.ProcessSimulator;
import org.apache.storm.metricstore.NoOpMetricStore;
import org.apache.storm.shade.org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.storm.shade.org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.storm.topology.TopologyBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(180)
class TierSchedulerOnStormTest {
  @Test
  void nimbusHoldsTrustedWorkBackUntilATrustedSupervisorJoins(@TempDir Path data) throws Exception {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    var zooKeeper = ServerCnxnFactory.createFactory(new InetSocketAddress(loopback, 0), 0);
    zooKeeper.startup(new ZooKeeperServer(data.toFile(), data.toFile(), 2000));
    var topology = new TopologyBuilder();
    topology.setSpout("sum", new IdleSpout());
    topology.setSpout("decrypt", new IdleSpout()).addConfiguration(TIER_KEY, "trusted");

    try (LocalCluster storm =
        new LocalCluster.Builder()
            .withSupervisors(0)
            .withDaemonConf(Config.STORM_ZOOKEEPER_SERVERS, List.of(loopback.getHostAddress()))
            .withDaemonConf(Config.STORM_ZOOKEEPER_PORT, zooKeeper.getLocalPort())
            .withDaemonConf(Config.SUPERVISOR_WORKER_SHUTDOWN_SLEEP_SECS, 0)
            .withDaemonConf(DaemonConfig.STORM_METRIC_STORE_CLASS, NoOpMetricStore.class.getName())
            .withDaemonConf(DaemonConfig.STORM_SCHEDULER, TierScheduler.class.getName())
            .build()) {
      storm.addSupervisor(2, "rented");
      storm.submitTopology("app", Map.of(TIER_KEY, "cloud"), topology.createTopology());

      assertThat(awaitComponents(storm, 2)).isEqualTo(Map.of("sum", "rented", "__acker", "rented"));
      assertThat(storm.getTopologySummaryByName("app").get_sched_status())
          .startsWith("Waiting for a trusted slot for decrypt");

      storm.addSupervisor(
          2, Map.of(DaemonConfig.SUPERVISOR_SCHEDULER_META, Map.of(TIER_KEY, "trusted")), "owned");

      assertThat(awaitComponents(storm, 3))
          .isEqualTo(Map.of("sum", "rented", "__acker", "rented", "decrypt", "owned"));
      // Both workers must really start. Storm also exits the JVM if closed while one is starting.
      while (ProcessSimulator.getAllProcessHandles().size() < 2) {
        Thread.sleep(50);
      }
    } finally {
      zooKeeper.shutdown();
    }
  }

  /** Maps each component to its supervisor, once so many have one. */
  private static Map<String, String> awaitComponents(LocalCluster storm, int count)
      throws Exception {
    String id = storm.getTopologySummaryByName("app").get_id();
    Map<String, String> supervisors = new HashMap<>();
    while (supervisors.size() < count) {
      Thread.sleep(50);
      var workers = storm.getNimbus().getTopologyPageInfo(id, ":all-time", true).get_workers();
      if (workers != null) {
        for (var worker : workers) {
          for (String component : worker.get_component_to_num_tasks().keySet()) {
            supervisors.put(component, worker.get_supervisor_id());
          }
        }
      }
    }
    return supervisors;
  }
}
