package io.secstream.cli.internal.run;

import io.secstream.cli.internal.embedded.ClusterException;
import io.secstream.cli.internal.embedded.TopologyState;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.runtime.internal.storm.TierTopology;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What {@code status} shows of one tier of an app.
 *
 * @param status Storm's in lower case, "apart", "stopped", or "unknown" while Nimbus is away
 * @param waiting why it has no worker, if it should have one
 * @param errors those that its workers have reported lately
 */
public record TierStatus(
    String tier,
    String status,
    String scheduling,
    List<String> workers,
    @Nullable String waiting,
    List<String> errors,
    List<String> pastErrors) {
  public static final String APART = "apart";
  public static final String STOPPED = "stopped";
  public static final String UNKNOWN = "unknown";

  /**
   * A stage that is held up reports again well within this, even if it waits out Kafka's timeouts.
   */
  private static final Duration LATELY = Duration.ofMinutes(2);

  /** Workers report to Nimbus once a minute. */
  private static final Duration TIME_TO_REPORT = Duration.ofMinutes(2);

  static TierStatus inStorm(Site site, String app, Tier tier) {
    try {
      return site.storm()
          .state(TierTopology.nameOf(app, tier))
          .map(state -> of(tier, state, Instant.now()))
          .orElse(withoutWorkers(tier, STOPPED, ""));
    } catch (ClusterException | UsageException e) {
      return withoutWorkers(tier, UNKNOWN, String.valueOf(e.getMessage()));
    }
  }

  static TierStatus apart(List<String> copies, boolean needed) {
    String waiting =
        copies.isEmpty() && needed
            ? "no copy runs; start 'secstream trusted' on a trusted host"
            : null;
    return new TierStatus(Tier.TRUSTED.label(), APART, "", copies, waiting, List.of(), List.of());
  }

  static TierStatus of(Tier tier, TopologyState state, Instant now) {
    List<String> errors = new ArrayList<>();
    List<String> past = new ArrayList<>();
    for (TopologyState.LastError error : state.errors()) {
      (error.time().isAfter(now.minus(LATELY)) ? errors : past)
          .add("of %s at %s: %s".formatted(error.component(), error.time(), error.message()));
    }
    return new TierStatus(
        tier.label(),
        state.status().toLowerCase(Locale.ROOT),
        state.scheduling(),
        state.workers(),
        whyWaiting(tier, state),
        errors,
        past);
  }

  List<List<String>> toRows() {
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        List.of(
            tier,
            status
                + (workers.isEmpty() ? "" : " on " + String.join(", ", workers))
                + (scheduling.isEmpty() || scheduling.equals(waiting)
                    ? ""
                    : " (" + scheduling + ")")));
    if (waiting != null) {
      rows.add(List.of("", "no worker: " + waiting));
    }
    errors.forEach(error -> rows.add(List.of("", "error " + error)));
    pastErrors.forEach(error -> rows.add(List.of("", "earlier error " + error)));
    return rows;
  }

  private static @Nullable String whyWaiting(Tier tier, TopologyState state) {
    if (state.workers().isEmpty()) {
      return state.scheduling();
    } else if (state.reporting() || state.uptime().compareTo(TIME_TO_REPORT) < 0) {
      return null;
    }
    return "it has a slot, but no worker reports from there; that host's supervisor.log says why"
        + (tier == Tier.TRUSTED ? ", with 'Refused to start' if it is the guard" : "");
  }

  private static TierStatus withoutWorkers(Tier tier, String status, String scheduling) {
    return new TierStatus(tier.label(), status, scheduling, List.of(), null, List.of(), List.of());
  }
}
