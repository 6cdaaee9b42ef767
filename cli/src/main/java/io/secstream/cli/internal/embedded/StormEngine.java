package io.secstream.cli.internal.embedded;

import java.util.Map;
import java.util.Optional;
import org.apache.storm.Config;
import org.apache.storm.generated.StormTopology;

/** A Storm cluster, in this JVM or elsewhere. Every method throws {@link ClusterException}. */
public interface StormEngine {
  /** Hands a topology to Nimbus, and returns without waiting for its workers. */
  void submit(String name, Config config, StormTopology topology);

  /**
   * Waits until Nimbus has assigned the whole topology, and returns for each component, Storm's own
   * included, the tier of the supervisor that it was given to.
   *
   * @throws ClusterException with the scheduler's reason, if it refuses or finds no slot
   */
  Map<String, String> placement(String name);

  /** Removes a topology, and returns when its name is free. */
  void kill(String name);

  /** Empty if no topology has this name. */
  Optional<TopologyState> state(String name);
}
