package io.secstream.scheduler;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.storm.scheduler.SupervisorDetails;
import org.apache.storm.utils.ObjectReader;

/** Tells each supervisor's tier, from Nimbus's two host lists and the supervisor's own metadata. */
final class SupervisorTiers {
  private final Map<Tier, List<String>> hosts = new EnumMap<>(Tier.class);

  /** Throws if a host is on both lists, so that Nimbus does not start. */
  SupervisorTiers(Map<String, Object> nimbusConf) {
    for (Tier tier : Tier.values()) {
      hosts.put(
          tier,
          ObjectReader.getStrings(nimbusConf.get(listKey(tier))).stream()
              .map(host -> host.toLowerCase(Locale.ROOT))
              .toList());
    }
    for (String host : listed(Tier.TRUSTED)) {
      if (listed(Tier.CLOUD).contains(host)) {
        throw new IllegalArgumentException(
            "%s is in both %s and %s; remove it from one"
                .formatted(host, listKey(Tier.TRUSTED), listKey(Tier.CLOUD)));
      }
    }
  }

  /** Nimbus knows no host for a supervisor that is gone while its workers live. */
  static String hostOf(SupervisorDetails supervisor) {
    return Objects.requireNonNullElse(supervisor.getHost(), supervisor.getId());
  }

  /**
   * Returns nothing where there is doubt: an unknown name may be a misspelt "trusted" on a host
   * that holds keys, and a supervisor's own word does not count against a list.
   */
  Optional<Tier> of(SupervisorDetails supervisor) {
    String host = hostOf(supervisor).toLowerCase(Locale.ROOT);
    Optional<Tier> byList =
        Arrays.stream(Tier.values()).filter(tier -> listed(tier).contains(host)).findFirst();
    Object claim =
        supervisor.getSchedulerMeta() instanceof Map<?, ?> meta
            ? meta.get(TierScheduler.TIER_KEY)
            : null;
    Optional<Tier> tier =
        claim == null ? Optional.of(byList.orElse(Tier.CLOUD)) : Tier.named(claim);
    return tier.filter(
        own -> byList.map(listedAs -> listedAs == own).orElseGet(() -> listed(own).isEmpty()));
  }

  boolean isIn(Tier tier, SupervisorDetails supervisor) {
    return of(supervisor).equals(Optional.of(tier));
  }

  /** Says what is missing when no supervisor is in the tier. */
  String whyNoneIn(Tier tier) {
    return listed(tier).isEmpty()
        ? "no supervisor has %s: %s in supervisor.scheduler.meta"
            .formatted(TierScheduler.TIER_KEY, tier)
        : "no usable supervisor runs on a host of " + listKey(tier);
  }

  /** Says why some supervisors are in no tier. */
  String whyUnused() {
    return hosts.values().stream().allMatch(List::isEmpty)
        ? "an unknown tier name"
        : "a tier that the host lists do not confirm";
  }

  private List<String> listed(Tier tier) {
    return hosts.getOrDefault(tier, List.of());
  }

  private static String listKey(Tier tier) {
    return "secstream." + tier + ".hosts";
  }
}
