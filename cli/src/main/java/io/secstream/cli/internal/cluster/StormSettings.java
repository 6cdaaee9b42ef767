package io.secstream.cli.internal.cluster;

import io.secstream.scheduler.TierScheduler;
import io.secstream.scheduler.TrustedHostGuard;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.storm.Config;
import org.apache.storm.DaemonConfig;
import org.apache.storm.metricstore.NoOpMetricStore;

/** The storm.yaml of each of Storm's daemons, for a small machine and quick recovery. */
record StormSettings(ClusterLayout layout, Endpoints endpoints) {
  /** Silence for this long means death. Any less gives false alarms on two busy cores. */
  static final int TIMEOUT_SECONDS = 10;

  Map<String, Object> of(Daemon daemon) {
    Map<String, Object> conf = shared();
    conf.put(Config.STORM_LOCAL_DIR, layout.dataOf(daemon).toString());
    if (daemon == Daemon.NIMBUS) {
      conf.put(DaemonConfig.STORM_SCHEDULER, TierScheduler.class.getName());
      return conf;
    }
    List<Integer> ports = endpoints.ports(daemon);
    conf.put(Config.SUPERVISOR_THRIFT_PORT, ports.get(0));
    conf.put(DaemonConfig.SUPERVISOR_SLOTS_PORTS, ports.subList(1, ports.size()));
    conf.put(DaemonConfig.SUPERVISOR_SCHEDULER_META, Map.of(TierScheduler.TIER_KEY, daemon.tier()));
    if (daemon.isTrusted()) {
      conf.put(DaemonConfig.STORM_RESOURCE_ISOLATION_PLUGIN_ENABLE, true);
      conf.put(DaemonConfig.STORM_RESOURCE_ISOLATION_PLUGIN, TrustedHostGuard.class.getName());
      conf.put(TrustedHostGuard.SIGNERS_KEY, layout.signers().toString());
    }
    return conf;
  }

  /** The guard wants Nimbus and the supervisor to agree on these. */
  private Map<String, Object> shared() {
    Map<String, Object> conf = new TreeMap<>();
    conf.put(Config.STORM_LOCAL_HOSTNAME, Endpoints.HOST);
    conf.put(Config.STORM_ZOOKEEPER_SERVERS, List.of(Endpoints.HOST));
    conf.put(Config.STORM_ZOOKEEPER_PORT, endpoints.port(Daemon.ZOOKEEPER));
    conf.put(Config.NIMBUS_SEEDS, List.of(Endpoints.HOST));
    conf.put(Config.NIMBUS_THRIFT_PORT, endpoints.port(Daemon.NIMBUS));

    conf.put(Config.STORM_ZOOKEEPER_SESSION_TIMEOUT, TIMEOUT_SECONDS * 1000);
    conf.put(Config.SUPERVISOR_WORKER_TIMEOUT_SECS, TIMEOUT_SECONDS);
    conf.put(DaemonConfig.NIMBUS_TASK_TIMEOUT_SECS, 3 * TIMEOUT_SECONDS);
    conf.put(Config.SUPERVISOR_WORKER_HEARTBEATS_MAX_TIMEOUT_SECS, 2 * TIMEOUT_SECONDS);
    conf.put(DaemonConfig.SUPERVISOR_WORKER_START_TIMEOUT_SECS, 60);
    conf.put(DaemonConfig.NIMBUS_MONITOR_FREQ_SECS, 1);
    conf.put(DaemonConfig.SUPERVISOR_MONITOR_FREQUENCY_SECS, 1);
    conf.put(Config.SUPERVISOR_WORKER_SHUTDOWN_SLEEP_SECS, 1);
    conf.put(Config.TASK_REFRESH_POLL_SECS, 2);
    conf.put(Config.STORM_NIMBUS_RETRY_INTERVAL, 500);
    conf.put(Config.STORM_NIMBUS_RETRY_INTERVAL_CEILING, 1000);
    // The blacklist goes by host, so one supervisor's restart would bar all three.
    conf.put(DaemonConfig.BLACKLIST_SCHEDULER_TOLERANCE_COUNT, Integer.MAX_VALUE);

    conf.put(DaemonConfig.STORM_METRIC_STORE_CLASS, NoOpMetricStore.class.getName());
    conf.put(Config.WORKER_METRICS, Map.of());
    conf.put(Config.NIMBUS_THRIFT_THREADS, 8);
    conf.put(Config.SUPERVISOR_THRIFT_THREADS, 2);
    conf.put(DaemonConfig.NIMBUS_ASSIGNMENTS_SERVICE_THREADS, 1);
    // Each topology's jar has tens of megabytes.
    conf.put(DaemonConfig.NIMBUS_INBOX_JAR_EXPIRATION_SECS, 300);
    conf.put(DaemonConfig.SUPERVISOR_LOCALIZER_CACHE_TARGET_SIZE_MB, 256);

    conf.put(
        Config.WORKER_CHILDOPTS,
        "-Xms64m -Xmx768m -XX:+UseSerialGC -XX:MetaspaceSize=128m -XX:+ExitOnOutOfMemoryError"
            + " -XX:-UsePerfData -Dfile.encoding=UTF-8");
    conf.put(
        Config.TOPOLOGY_WORKER_LOGWRITER_CHILDOPTS,
        "-Xmx32m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData");
    // By default an idle executor wakes every millisecond.
    conf.put(Config.TOPOLOGY_BOLT_WAIT_PROGRESSIVE_LEVEL2_COUNT, 100);
    conf.put(Config.TOPOLOGY_BOLT_WAIT_PROGRESSIVE_LEVEL3_SLEEP_MILLIS, 4);
    return conf;
  }
}
