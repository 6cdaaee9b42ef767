package io.secstream.scheduler;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.scheduler.ExecutorDetails;
import org.apache.storm.scheduler.TopologyDetails;

/** What a topology asks of one tier: these executors, in task order, on this many workers. */
record TierDemand(Tier tier, List<ExecutorDetails> executors, int workers) {

  /** A topology names a tier that does not exist. */
  static final class UnknownTierException extends Exception {
    UnknownTierException(String owner, Object name) {
      super("%s has %s '%s'; use cloud or trusted".formatted(owner, TierScheduler.TIER_KEY, name));
    }
  }

  /** Returns a demand for each tier in use, or none if the topology names no tier anywhere. */
  static List<TierDemand> of(TopologyDetails topology) throws UnknownTierException {
    Map<String, Tier> componentTiers = componentTiers(topology);
    Object topologyTier = topology.getConf().get(TierScheduler.TIER_KEY);
    if (topologyTier == null && componentTiers.isEmpty()) {
      return List.of();
    }
    Tier fallback = topologyTier == null ? Tier.CLOUD : parse("the topology", topologyTier);
    Map<Tier, List<ExecutorDetails>> executors = new EnumMap<>(Tier.class);
    topology.getExecutors().stream()
        .sorted(Comparator.comparingInt(ExecutorDetails::getStartTask))
        .forEach(
            executor -> {
              String component = topology.getComponentFromExecutor(executor);
              Tier tier = componentTiers.getOrDefault(component, fallback);
              executors.computeIfAbsent(tier, unused -> new ArrayList<>()).add(executor);
            });
    return shareWorkers(
        executors, Math.min(topology.getNumWorkers(), topology.getExecutors().size()));
  }

  private static Map<String, Tier> componentTiers(TopologyDetails topology)
      throws UnknownTierException {
    Map<String, Tier> tiers = new HashMap<>();
    for (var component : StormCommon.allComponents(topology.getTopology()).entrySet()) {
      Object name = StormCommon.componentConf(component.getValue()).get(TierScheduler.TIER_KEY);
      if (name != null) {
        tiers.put(component.getKey(), parse("component " + component.getKey(), name));
      }
    }
    return tiers;
  }

  private static Tier parse(String owner, Object name) throws UnknownTierException {
    return Tier.named(name).orElseThrow(() -> new UnknownTierException(owner, name));
  }

  /** Each tier gets one worker; each further one goes to the tier whose workers are fullest. */
  private static List<TierDemand> shareWorkers(
      Map<Tier, List<ExecutorDetails>> executors, int workers) {
    List<TierDemand> demands = new ArrayList<>();
    executors.forEach((tier, ofTier) -> demands.add(new TierDemand(tier, ofTier, 1)));
    for (int shared = demands.size(); shared < workers; shared++) {
      demands.sort(Comparator.comparingDouble(TierDemand::executorsPerWorker).reversed());
      TierDemand fullest = demands.get(0);
      demands.set(0, new TierDemand(fullest.tier, fullest.executors, fullest.workers + 1));
    }
    demands.sort(Comparator.comparing(TierDemand::tier));
    return demands;
  }

  private double executorsPerWorker() {
    return (double) executors.size() / workers;
  }
}
