package io.secstream.cli.internal.embedded;

import io.secstream.scheduler.TierScheduler;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.storm.Config;
import org.apache.storm.DaemonConfig;
import org.apache.storm.LocalCluster;
import org.apache.storm.daemon.supervisor.StandaloneSupervisor;
import org.apache.storm.daemon.supervisor.Supervisor;
import org.apache.storm.messaging.IContext;

/**
 * A supervisor of one tier. {@link LocalCluster#addSupervisor} would put its files among the
 * system's temporary ones.
 */
final class TierSupervisor {
  private static final int SLOTS = 64;

  private final Supervisor supervisor;

  /** Ports only number the slots: workers in one JVM open no sockets. */
  TierSupervisor(
      LocalCluster cluster, IContext messaging, String tier, Path directory, int firstPort)
      throws Exception {
    Map<String, Object> conf = new HashMap<>(cluster.getDaemonConf());
    conf.put(DaemonConfig.SUPERVISOR_SCHEDULER_META, Map.of(TierScheduler.TIER_KEY, tier));
    conf.put(Config.STORM_LOCAL_DIR, directory.toString());
    conf.put(Config.STORM_WORKERS_ARTIFACTS_DIR, directory.resolve("artifacts").toString());
    // A slot that exists in advance polls for work once a second. One that is only advertised is
    // made when work arrives, and starts on it at once.
    conf.put(DaemonConfig.SUPERVISOR_SLOTS_PORTS, List.of());
    var identity =
        new StandaloneSupervisor() {
          @Override
          public String generateSupervisorId() {
            return tier;
          }

          @Override
          public Object getMetadata() {
            return IntStream.range(firstPort, firstPort + SLOTS).boxed().toList();
          }
        };
    supervisor = new Supervisor(conf, messaging, identity, cluster.getMetricRegistry());
    supervisor.setLocalNimbus(cluster.getNimbus());
    cluster.getNimbus().addSupervisor(supervisor);
    supervisor.launch();
  }

  /** Returns when every worker has closed its spouts and bolts. */
  void stop() {
    try {
      supervisor.shutdownAllWorkers(null, null);
    } finally {
      supervisor.close();
    }
  }
}
