package io.secstream.scheduler;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.storm.scheduler.SupervisorDetails;

/** The side of the trust boundary that a component or a supervisor belongs to. */
enum Tier {
  CLOUD,
  TRUSTED;

  static Optional<Tier> named(Object name) {
    return Arrays.stream(values()).filter(tier -> tier.toString().equals(name)).findFirst();
  }

  /**
   * Returns nothing for an unknown name. It may be a misspelt "trusted" on a host that holds keys,
   * so such a supervisor must not pass for a cloud one.
   */
  static Optional<Tier> of(SupervisorDetails supervisor) {
    Object name =
        supervisor.getSchedulerMeta() instanceof Map<?, ?> meta
            ? meta.get(TierScheduler.TIER_KEY)
            : null;
    return name == null ? Optional.of(CLOUD) : named(name);
  }

  boolean includes(SupervisorDetails supervisor) {
    return of(supervisor).equals(Optional.of(this));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
