package io.secstream.scheduler;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.metric.StormMetricsRegistry;
import org.apache.storm.scheduler.Cluster;
import org.apache.storm.scheduler.DefaultScheduler;
import org.apache.storm.scheduler.IScheduler;
import org.apache.storm.scheduler.SupervisorDetails;
import org.apache.storm.scheduler.Topologies;
import org.apache.storm.scheduler.TopologyDetails;
import org.apache.storm.scheduler.WorkerSlot;

/**
 * Keeps every component on supervisors of its tier, {@code cloud} or {@code trusted}.
 *
 * <pre>
 * # storm.yaml of Nimbus
 * storm.scheduler: io.secstream.scheduler.TierScheduler
 *
 * # storm.yaml of a trusted supervisor
 * supervisor.scheduler.meta:
 *   secstream.tier: trusted
 * </pre>
 *
 * <p>A component's tier is {@value #TIER_KEY} in its own configuration, or else in its topology's,
 * or else cloud. A supervisor that names no tier is a cloud one, and one that names an unknown tier
 * is given no work. Nimbus may list a tier's hosts in {@code secstream.trusted.hosts} and {@code
 * secstream.cloud.hosts}; no other host is then in that tier. A component with no slot in its tier
 * waits, and the topology's scheduler status says why.
 *
 * <p>The tiers share {@code topology.workers} in proportion to their executors. They never share a
 * worker, so a topology with both gets at least two.
 *
 * <p>Topologies that name no tier are left to Storm's default scheduler, which is shown the cloud
 * supervisors only: foreign code must not run beside keys.
 */
public final class TierScheduler implements IScheduler {
  /** Names the tier in a component's or topology's configuration, and in a supervisor's meta. */
  public static final String TIER_KEY = "secstream.tier";

  private static final String SCHEDULED = "Fully scheduled";

  private SupervisorTiers supervisors = new SupervisorTiers(Map.of());

  /** Nimbus calls this by reflection. */
  public TierScheduler() {}

  @Override
  public void prepare(Map<String, Object> conf, StormMetricsRegistry metricsRegistry) {
    supervisors = new SupervisorTiers(conf);
  }

  @Override
  public Map<String, Map<String, Double>> config() {
    return Map.of();
  }

  @Override
  public void schedule(Topologies topologies, Cluster cluster) {
    Map<TopologyDetails, List<TierPlacement>> tiered = new LinkedHashMap<>();
    List<TopologyDetails> foreign = new ArrayList<>();
    for (TopologyDetails topology : oldestFirst(topologies)) {
      try {
        List<TierDemand> demands = TierDemand.of(topology);
        if (demands.isEmpty()) {
          foreign.add(topology);
        } else {
          tiered.put(
              topology,
              demands.stream()
                  .map(each -> new TierPlacement(cluster, supervisors, topology, each))
                  .toList());
        }
      } catch (TierDemand.UnknownTierException e) {
        cluster.freeSlots(slotsOf(topology, cluster));
        report(cluster, topology, "Refused: " + e.getMessage());
      }
    }

    // Free first, so that every topology can use the slots in this same round.
    foreign.forEach(topology -> freeSlotsOutsideCloud(topology, cluster));
    tiered.values().forEach(tiers -> tiers.forEach(TierPlacement::freeMisplacedWorkers));

    tiered.forEach(
        (topology, tiers) -> {
          tiers.forEach(TierPlacement::assignExecutors);
          String shortfalls =
              tiers.stream().flatMap(tier -> tier.shortfall().stream()).collect(joining(". "));
          String status = shortfalls.isEmpty() ? SCHEDULED : shortfalls;
          report(cluster, topology, status + describeWorkers(topology, cluster));
        });
    scheduleForeign(foreign, cluster);
  }

  private static List<TopologyDetails> oldestFirst(Topologies topologies) {
    return topologies.getTopologies().stream()
        .sorted(
            Comparator.comparingInt(TopologyDetails::getLaunchTime)
                .thenComparing(TopologyDetails::getId))
        .toList();
  }

  private String describeWorkers(TopologyDetails topology, Cluster cluster) {
    List<String> workers = new ArrayList<>();
    for (WorkerSlot slot : slotsOf(topology, cluster)) {
      SupervisorDetails supervisor = cluster.getSupervisorById(slot.getNodeId());
      String address = SupervisorTiers.hostOf(supervisor) + ":" + slot.getPort();
      supervisors.of(supervisor).ifPresent(tier -> workers.add(address + " (" + tier + ")"));
    }
    return workers.isEmpty()
        ? ""
        : workers.stream().sorted().collect(joining(", ", "; workers: ", ""));
  }

  private void freeSlotsOutsideCloud(TopologyDetails topology, Cluster cluster) {
    for (WorkerSlot slot : slotsOf(topology, cluster)) {
      SupervisorDetails supervisor = cluster.getSupervisorById(slot.getNodeId());
      if (supervisor != null && !supervisors.isIn(Tier.CLOUD, supervisor)) {
        cluster.freeSlot(slot);
      }
    }
  }

  private void scheduleForeign(List<TopologyDetails> foreign, Cluster cluster) {
    if (foreign.stream().anyMatch(cluster::needsScheduling)) {
      // Blacklisting would not do: it goes by host, and a host may run a supervisor of each tier.
      Cluster cloud =
          new Cluster(cluster) {
            @Override
            public List<TopologyDetails> needsSchedulingTopologies() {
              return foreign.stream().filter(this::needsScheduling).toList();
            }

            @Override
            public List<WorkerSlot> getAvailableSlots(SupervisorDetails supervisor) {
              return supervisors.isIn(Tier.CLOUD, supervisor)
                  ? super.getAvailableSlots(supervisor)
                  : List.of();
            }
          };
      DefaultScheduler.defaultSchedule(cloud.getTopologies(), cloud);
      cluster.updateFrom(cloud);
    }
    for (TopologyDetails topology : foreign) {
      report(
          cluster,
          topology,
          cluster.getUnassignedExecutors(topology).isEmpty()
              ? SCHEDULED
              : "Waiting for a cloud slot: a topology without a tier runs nowhere else");
    }
  }

  private static List<WorkerSlot> slotsOf(TopologyDetails topology, Cluster cluster) {
    return List.copyOf(cluster.getUsedSlotsByTopologyId(topology.getId()));
  }

  /** Storm logs every status that is set, so an unchanged one is left alone. */
  private static void report(Cluster cluster, TopologyDetails topology, String status) {
    if (!status.equals(cluster.getStatus(topology.getId()))) {
      cluster.setStatus(topology, status);
    }
  }
}
