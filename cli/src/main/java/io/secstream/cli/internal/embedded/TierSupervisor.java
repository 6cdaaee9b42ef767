package io.secstream.cli.internal.embedded;

import io.secstream.scheduler.TierScheduler;
import java.io.IOException;
import java.lang.reflect.Method;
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
import org.apache.storm.generated.Assignment;
import org.apache.storm.generated.LocalAssignment;
import org.apache.storm.generated.SupervisorAssignments;
import org.apache.storm.localizer.AsyncLocalizer;
import org.apache.storm.messaging.IContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A supervisor whose id is its tier. One from {@link LocalCluster#addSupervisor} would keep its
 * files among the system's temporary ones, and take seconds longer to start a worker.
 */
final class TierSupervisor extends Supervisor {
  private static final Logger LOG = LoggerFactory.getLogger(TierSupervisor.class);
  private static final int SLOTS = 64;
  private static final int NO_PORT = -1;

  private boolean stopping;

  /** Ports only number the slots: workers in one JVM open no sockets. */
  TierSupervisor(
      LocalCluster cluster, IContext messaging, String tier, Path directory, int firstPort)
      throws Exception {
    super(
        conf(cluster, tier, directory),
        messaging,
        identity(tier, firstPort),
        cluster.getMetricRegistry());
    setLocalNimbus(cluster.getNimbus());
    cluster.getNimbus().addSupervisor(this);
    launch();
  }

  @Override
  public synchronized void sendSupervisorAssignments(SupervisorAssignments assignments) {
    if (!stopping) {
      assignments.get_storm_assignment().forEach(this::prefetch);
      super.sendSupervisorAssignments(assignments);
    }
  }

  /** Returns when every worker has closed its spouts and bolts. */
  void stop() {
    synchronized (this) {
      stopping = true;
    }
    try {
      shutdownAllWorkers(null, null);
    } finally {
      close();
      getHeartbeatExecutor().shutdown();
    }
  }

  private static Map<String, Object> conf(LocalCluster cluster, String tier, Path directory) {
    Map<String, Object> conf = new HashMap<>(cluster.getDaemonConf());
    conf.put(DaemonConfig.SUPERVISOR_SCHEDULER_META, Map.of(TierScheduler.TIER_KEY, tier));
    conf.put(Config.STORM_LOCAL_DIR, directory.toString());
    conf.put(Config.STORM_WORKERS_ARTIFACTS_DIR, directory.resolve("artifacts").toString());
    conf.put(DaemonConfig.NIMBUS_BLOBSTORE, NimbusBlobReader.class.getName());
    // Stops only the polling of Nimbus, whose calls within one JVM cannot get lost.
    conf.put(DaemonConfig.SUPERVISOR_ENABLE, false);
    // A slot that exists in advance looks for work once a second. One that is only advertised is
    // made when work arrives, and starts on it at once.
    conf.put(DaemonConfig.SUPERVISOR_SLOTS_PORTS, List.of());
    return conf;
  }

  private static StandaloneSupervisor identity(String tier, int firstPort) {
    return new StandaloneSupervisor() {
      @Override
      public String generateSupervisorId() {
        return tier;
      }

      @Override
      public Object getMetadata() {
        return IntStream.range(firstPort, firstPort + SLOTS).boxed().toList();
      }
    };
  }

  /**
   * Fetches a topology before any slot hears of it. A slot and its own download wait a second for
   * each other, and a slot that is stopped in that second exits the JVM.
   */
  private void prefetch(String topologyId, Assignment assignment) {
    try {
      Method accessor = Supervisor.class.getDeclaredMethod("getAsyncLocalizer");
      accessor.setAccessible(true);
      var localizer = (AsyncLocalizer) accessor.invoke(this);
      var request = new LocalAssignment(topologyId, List.of());
      request.set_owner(assignment.get_owner());
      try {
        localizer.requestDownloadTopologyBlobs(request, NO_PORT, null).join();
      } finally {
        localizer.releaseSlotFor(request, NO_PORT);
      }
    } catch (ReflectiveOperationException | IOException | RuntimeException e) {
      LOG.warn("Could not fetch {} ahead; its slot will", topologyId, e);
    }
  }
}
