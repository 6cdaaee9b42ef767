package io.secstream.cli.internal.embedded;

import io.secstream.scheduler.TierScheduler;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.storm.Config;
import org.apache.storm.DaemonConfig;
import org.apache.storm.LocalCluster;
import org.apache.storm.ProcessSimulator;
import org.apache.storm.daemon.Shutdownable;
import org.apache.storm.daemon.nimbus.Nimbus;
import org.apache.storm.metricstore.NoOpMetricStore;
import org.apache.storm.utils.ConfigUtils;
import org.apache.storm.utils.Utils;

/**
 * Opens a {@link LocalCluster} that has no supervisors yet. That class takes the JVM and its
 * temporary directory for its own; this one confines it.
 */
final class LocalNimbus {
  /**
   * Stands in for the timeouts that detect a dead process. Here all die together, so a timeout
   * could only be a false alarm, after a suspended laptop, say; and Storm never restarts a local
   * worker.
   */
  private static final Duration NO_TIMEOUT = Duration.ofDays(7);

  private LocalNimbus() {}

  static synchronized LocalCluster open(Path directory, LoopbackZooKeeper zooKeeper)
      throws Exception {
    Workers.unlist();
    List<String> temporaryDirectories = new ArrayList<>();
    var relocated =
        new Nimbus.StandaloneINimbus() {
          // The first callback after LocalCluster has overwritten the directory that it was given.
          @Override
          public void prepare(Map<String, Object> conf, String schedulerDirectory) {
            temporaryDirectories.add(
                (String) conf.put(Config.STORM_LOCAL_DIR, directory.toString()));
            temporaryDirectories.add(System.getProperty(ConfigUtils.STORM_HOME));
          }
        };
    LocalCluster cluster =
        new LocalCluster.Builder()
            .withSupervisors(0)
            .withINimbus(relocated)
            .withDaemonConf(daemonConf(directory, zooKeeper))
            .build();
    // Removed now and not on close, so that a killed process leaves nothing either.
    for (String unused : temporaryDirectories) {
      Utils.forceDelete(unused);
    }
    return cluster;
  }

  private static Map<String, Object> daemonConf(Path directory, LoopbackZooKeeper zooKeeper) {
    Map<String, Object> conf = new HashMap<>();
    conf.put(DaemonConfig.STORM_SCHEDULER, TierScheduler.class.getName());
    conf.put(Config.STORM_ZOOKEEPER_SERVERS, List.of(zooKeeper.host()));
    conf.put(Config.STORM_ZOOKEEPER_PORT, zooKeeper.port());
    conf.put(Config.STORM_LOCAL_HOSTNAME, zooKeeper.host());
    conf.put(Config.STORM_LOCAL_DIR, directory.toString());
    conf.put(Config.BLOBSTORE_DIR, directory.toString());
    conf.put(DaemonConfig.STORM_METRIC_STORE_CLASS, NoOpMetricStore.class.getName());

    // As on a real cluster; LocalCluster turns these around.
    conf.put(Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS, true);
    conf.put(Config.TOPOLOGY_SKIP_MISSING_KRYO_REGISTRATIONS, false);

    // Several threads could deliver a supervisor's assignments out of order.
    conf.put(DaemonConfig.NIMBUS_ASSIGNMENTS_SERVICE_THREADS, 1);
    conf.put(DaemonConfig.SUPERVISOR_MONITOR_FREQUENCY_SECS, 1);
    // A local worker has stopped by the time that this pause would begin.
    conf.put(Config.SUPERVISOR_WORKER_SHUTDOWN_SLEEP_SECS, 0);
    // By default an idle bolt naps 1,000 times for a few microseconds, and then wakes every
    // millisecond.
    conf.put(Config.TOPOLOGY_BOLT_WAIT_PROGRESSIVE_LEVEL2_COUNT, 100);
    conf.put(Config.TOPOLOGY_BOLT_WAIT_PROGRESSIVE_LEVEL3_SLEEP_MILLIS, 2);

    int noTimeoutSeconds = Math.toIntExact(NO_TIMEOUT.toSeconds());
    conf.put(
        Config.STORM_ZOOKEEPER_SESSION_TIMEOUT,
        Math.toIntExact(LoopbackZooKeeper.SESSION_TIMEOUT.toMillis()));
    conf.put(Config.SUPERVISOR_WORKER_TIMEOUT_SECS, noTimeoutSeconds);
    conf.put(DaemonConfig.NIMBUS_TASK_TIMEOUT_SECS, noTimeoutSeconds);
    return conf;
  }

  /** Storm's register of the local workers, which every cluster in the JVM shares. */
  private static final class Workers extends ProcessSimulator {
    /**
     * A closing LocalCluster kills each worker that the register lists, whichever cluster it is of.
     * Our supervisors stop their own workers by id, so the list can stay empty.
     */
    static void unlist() {
      if (!(processMap instanceof Unlisted)) {
        processMap = new Unlisted();
      }
    }
  }

  private static final class Unlisted extends ConcurrentHashMap<String, Shutdownable> {
    @Override
    public KeySetView<String, Shutdownable> keySet() {
      return new ConcurrentHashMap<String, Shutdownable>().keySet();
    }
  }
}
