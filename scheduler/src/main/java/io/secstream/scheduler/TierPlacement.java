package io.secstream.scheduler;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.storm.scheduler.Cluster;
import org.apache.storm.scheduler.ExecutorDetails;
import org.apache.storm.scheduler.SchedulerAssignment;
import org.apache.storm.scheduler.SupervisorDetails;
import org.apache.storm.scheduler.TopologyDetails;
import org.apache.storm.scheduler.WorkerSlot;

/** Places one tier of one topology, disturbing as few running workers as an even spread allows. */
final class TierPlacement {
  private final Cluster cluster;
  private final SupervisorTiers tiers;
  private final TopologyDetails topology;
  private final TierDemand demand;
  private final Set<ExecutorDetails> executors;

  TierPlacement(
      Cluster cluster, SupervisorTiers tiers, TopologyDetails topology, TierDemand demand) {
    this.tiers = tiers;
    this.cluster = cluster;
    this.topology = topology;
    this.demand = demand;
    this.executors = new HashSet<>(demand.executors());
  }

  /**
   * Frees each worker that mixes tiers or is on the wrong supervisor. A supervisor that has gone
   * counts as wrong, since nothing vouches for its tier any more.
   */
  void freeMisplacedWorkers() {
    workers()
        .forEach(
            (slot, running) -> {
              SupervisorDetails supervisor = cluster.getSupervisorById(slot.getNodeId());
              if (supervisor == null
                  || !tiers.isIn(demand.tier(), supervisor)
                  || !executors.containsAll(running)) {
                cluster.freeSlot(slot);
              }
            });
  }

  void assignExecutors() {
    int running = workers().size();
    int reachable = Math.min(demand.workers(), running + freeSlots().size());
    if (reachable == 0 || (running >= reachable && unassigned().isEmpty())) {
      return;
    }
    int kept = keepEvenlyLoadedWorkers(reachable);
    List<ExecutorDetails> waiting = unassigned();
    int added = Math.min(reachable - kept, freeSlots().size());
    for (int worker = 0; worker < added; worker++) {
      // Dealing in task order spreads each component over the workers.
      List<ExecutorDetails> hand =
          IntStream.iterate(worker, i -> i < waiting.size(), i -> i + added)
              .mapToObj(waiting::get)
              .toList();
      cluster.assign(leastCrowdedSlot(), topology.getId(), hand);
    }
  }

  /** Says what the tier lacks, if anything. */
  Optional<String> shortfall() {
    int running = workers().size();
    if (!unassigned().isEmpty()) {
      List<String> components =
          unassigned().stream().map(topology::getComponentFromExecutor).distinct().toList();
      return Optional.of(
          "Waiting for a %s slot for %s: %s"
              .formatted(demand.tier(), String.join(", ", components), whyNoSlot()));
    }
    if (running < demand.workers()) {
      return Optional.of(
          "Running on %d of %d %s workers: %s"
              .formatted(running, demand.workers(), demand.tier(), whyNoSlot()));
    }
    return Optional.empty();
  }

  private String whyNoSlot() {
    String reason =
        supervisors().isEmpty()
            ? tiers.whyNoneIn(demand.tier())
            : "no %s supervisor has a free slot".formatted(demand.tier());
    List<String> refused =
        cluster.getSupervisors().values().stream()
            .filter(supervisor -> tiers.of(supervisor).isEmpty())
            .map(SupervisorTiers::hostOf)
            .sorted()
            .toList();
    return refused.isEmpty()
        ? reason
        : reason + " (unused for " + tiers.whyUnused() + ": " + String.join(", ", refused) + ")";
  }

  /** Frees the workers that do not fit an even spread over so many, and counts the others. */
  private int keepEvenlyLoadedWorkers(int workerCount) {
    List<Integer> loads = new ArrayList<>();
    for (int worker = 0; worker < workerCount; worker++) {
      loads.add((executors.size() + worker) / workerCount);
    }
    workers()
        .forEach(
            (slot, running) -> {
              if (!loads.remove(Integer.valueOf(running.size()))) {
                cluster.freeSlot(slot);
              }
            });
    return workerCount - loads.size();
  }

  private WorkerSlot leastCrowdedSlot() {
    Map<String, Integer> ownWorkers = new HashMap<>();
    workers().keySet().forEach(slot -> ownWorkers.merge(slot.getNodeId(), 1, Integer::sum));
    Map<String, Integer> allWorkers = new HashMap<>();
    cluster.getUsedSlots().forEach(slot -> allWorkers.merge(slot.getNodeId(), 1, Integer::sum));
    return freeSlots().stream()
        .min(
            Comparator.<WorkerSlot>comparingInt(
                    slot -> ownWorkers.getOrDefault(slot.getNodeId(), 0))
                .thenComparingInt(slot -> allWorkers.getOrDefault(slot.getNodeId(), 0))
                .thenComparing(WorkerSlot::getNodeId)
                .thenComparingInt(WorkerSlot::getPort))
        .orElseThrow();
  }

  /** Returns a snapshot of the workers that run any of this tier's executors. */
  private Map<WorkerSlot, Collection<ExecutorDetails>> workers() {
    Map<WorkerSlot, Collection<ExecutorDetails>> workers = new HashMap<>();
    SchedulerAssignment assignment = cluster.getAssignmentById(topology.getId());
    if (assignment != null) {
      workers.putAll(assignment.getSlotToExecutors());
      workers.values().removeIf(running -> running.stream().noneMatch(executors::contains));
    }
    return workers;
  }

  private List<ExecutorDetails> unassigned() {
    Set<ExecutorDetails> unassigned = new HashSet<>(cluster.getUnassignedExecutors(topology));
    return demand.executors().stream().filter(unassigned::contains).toList();
  }

  private List<SupervisorDetails> supervisors() {
    return cluster.getSupervisors().values().stream()
        .filter(supervisor -> tiers.isIn(demand.tier(), supervisor))
        .toList();
  }

  private List<WorkerSlot> freeSlots() {
    return supervisors().stream().map(cluster::getAvailableSlots).flatMap(List::stream).toList();
  }
}
