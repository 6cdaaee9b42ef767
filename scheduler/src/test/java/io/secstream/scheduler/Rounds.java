package io.secstream.scheduler;

import static io.secstream.scheduler.TierScheduler.TIER_KEY;

import io.secstream.scheduler.internal.WorkerTiers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.storm.Config;
import org.apache.storm.daemon.nimbus.Nimbus;
import org.apache.storm.metric.StormMetricsRegistry;
import org.apache.storm.scheduler.Cluster;
import org.apache.storm.scheduler.ExecutorDetails;
import org.apache.storm.scheduler.SchedulerAssignment;
import org.apache.storm.scheduler.SupervisorDetails;
import org.apache.storm.scheduler.Topologies;
import org.apache.storm.scheduler.TopologyDetails;
import org.apache.storm.scheduler.WorkerSlot;
import org.apache.storm.scheduler.resource.normalization.ResourceMetrics;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.utils.Utils;

/** Schedules as Nimbus does: each round gets a new Cluster with the last round's assignments. */
final class Rounds {
  /** A null tier is left out of the configuration, here and below. */
  record Component(String name, String tier, int executors) {}

  private static final Map<String, Object> DEFAULTS = Utils.readDefaultConfig();

  private final TierScheduler scheduler = new TierScheduler();
  private final Map<String, SupervisorDetails> supervisors = new HashMap<>();
  private final Map<String, TopologyDetails> topologies = new HashMap<>();
  private Map<String, SchedulerAssignment> assignments = Map.of();
  private Map<String, String> statuses = Map.of();

  /** All share one host, so that nothing can tell the tiers apart by it. */
  void supervisor(String id, String tier, int slots) {
    List<Integer> ports = IntStream.rangeClosed(1, slots).boxed().toList();
    Map<String, String> meta = tier == null ? null : Map.of(TIER_KEY, tier);
    supervisors.put(id, new SupervisorDetails(id, "localhost", meta, ports));
  }

  void supervisorOn(String host, String tier) {
    Map<String, String> meta = tier == null ? null : Map.of(TIER_KEY, tier);
    supervisors.put(host, new SupervisorDetails(host, host, meta, List.of(1)));
  }

  void configure(Map<String, Object> nimbusConf) {
    scheduler.prepare(nimbusConf, new StormMetricsRegistry());
  }

  void lose(String supervisorId) {
    supervisors.remove(supervisorId);
  }

  /** Adds an acker, which as in Storm has an executor but is not in the submitted topology. */
  void topology(String id, String tier, int workers, Component... components) {
    var builder = new TopologyBuilder();
    Map<ExecutorDetails, String> executors = new HashMap<>();
    executors.put(new ExecutorDetails(0, 0), "__acker");
    for (Component component : components) {
      var declared = builder.setSpout(component.name(), new IdleSpout());
      if (component.tier() != null) {
        declared.addConfiguration(TIER_KEY, component.tier());
      }
      for (int i = 0; i < component.executors(); i++) {
        executors.put(new ExecutorDetails(executors.size(), executors.size()), component.name());
      }
    }
    Map<String, Object> conf = new HashMap<>(DEFAULTS);
    conf.put(Config.TOPOLOGY_NAME, id);
    if (tier != null) {
      conf.put(TIER_KEY, tier);
    }
    topologies.put(
        id, new TopologyDetails(id, conf, builder.createTopology(), workers, executors, "owner"));
  }

  void schedule() {
    var all = new Topologies(topologies);
    var metrics = new ResourceMetrics(new StormMetricsRegistry());
    var cluster =
        new Cluster(
            new Nimbus.StandaloneINimbus(), metrics, supervisors, assignments, all, DEFAULTS);
    cluster.setStatusMap(statuses);
    scheduler.schedule(all, cluster);
    assignments = cluster.getAssignments();
    statuses = cluster.getStatusMap();
  }

  /** Without the list of workers at its end. */
  String status(String topologyId) {
    return statuses.get(topologyId).replaceFirst("; workers: .*", "");
  }

  Map<String, String> workerTiers(String topologyId) {
    return WorkerTiers.in(statuses.get(topologyId));
  }

  Map<ExecutorDetails, WorkerSlot> slots(String topologyId) {
    SchedulerAssignment assignment = assignments.get(topologyId);
    return assignment == null ? Map.of() : Map.copyOf(assignment.getExecutorToSlot());
  }

  /** Maps "supervisor:port" to the component of each executor there. */
  Map<String, List<String>> workers(String topologyId) {
    Map<String, List<String>> workers = new TreeMap<>();
    slots(topologyId)
        .forEach(
            (executor, slot) ->
                workers
                    .computeIfAbsent(slot.getId(), unused -> new ArrayList<>())
                    .add(topologies.get(topologyId).getComponentFromExecutor(executor)));
    workers.values().forEach(components -> components.sort(null));
    return workers;
  }

  Set<String> supervisorsOf(String topologyId, String component) {
    Set<String> ids = new TreeSet<>();
    workers(topologyId)
        .forEach(
            (slot, components) -> {
              if (components.contains(component)) {
                ids.add(slot.substring(0, slot.indexOf(':')));
              }
            });
    return ids;
  }
}
