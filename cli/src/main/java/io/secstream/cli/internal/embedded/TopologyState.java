package io.secstream.cli.internal.embedded;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.storm.generated.ErrorInfo;
import org.apache.storm.generated.GetInfoOptions;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.generated.NumErrorsChoice;
import org.apache.storm.generated.TopologyInfo;
import org.apache.storm.thrift.TException;

/**
 * What Nimbus knows of a topology.
 *
 * @param status Storm's: ACTIVE, INACTIVE, REBALANCING or KILLED
 * @param scheduling the scheduler's words, which say why a topology waits
 * @param workers each assigned worker, as {@code host:port}
 * @param reporting whether any worker has been heard from
 * @param errors the last error of each component that has had one
 */
public record TopologyState(
    String status,
    String scheduling,
    Duration uptime,
    List<String> workers,
    boolean reporting,
    List<LastError> errors) {

  /** {@code message} is the first line of what the component reported. */
  public record LastError(String component, Instant time, String message) {}

  public TopologyState {
    workers = List.copyOf(workers);
    errors = List.copyOf(errors);
  }

  /** Empty if no topology has this name. */
  public static Optional<TopologyState> ask(Nimbus.Iface nimbus, String name) throws TException {
    var options = new GetInfoOptions();
    options.set_num_err_choice(NumErrorsChoice.ONE);
    try {
      return Optional.of(of(nimbus.getTopologyInfoByNameWithOpts(name, options)));
    } catch (NotAliveException e) {
      return Optional.empty();
    }
  }

  private static TopologyState of(TopologyInfo info) {
    List<LastError> errors = new ArrayList<>();
    new TreeMap<>(info.get_errors())
        .forEach((component, last) -> last.forEach(error -> errors.add(of(component, error))));
    return new TopologyState(
        info.get_status(),
        info.is_set_sched_status() ? info.get_sched_status() : "Not scheduled yet",
        Duration.ofSeconds(info.get_uptime_secs()),
        info.get_executors().stream()
            .map(executor -> executor.get_host() + ":" + executor.get_port())
            .distinct()
            .sorted()
            .toList(),
        info.get_executors().stream()
            .anyMatch(executor -> executor.get_uptime_secs() > 0 || executor.is_set_stats()),
        errors);
  }

  private static LastError of(String component, ErrorInfo error) {
    return new LastError(
        component,
        Instant.ofEpochSecond(error.get_error_time_secs()),
        error.get_error().lines().findFirst().orElse(""));
  }
}
