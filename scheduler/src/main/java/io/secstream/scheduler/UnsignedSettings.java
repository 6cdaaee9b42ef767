package io.secstream.scheduler;

import io.secstream.scheduler.internal.Fingerprint;
import io.secstream.scheduler.internal.TopologyManifest;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.storm.Config;
import org.jspecify.annotations.Nullable;

/**
 * Judges the settings that the owner did not sign. Nimbus ships its whole configuration with each
 * topology, and in a worker that overrides the supervisor's.
 */
final class UnsignedSettings {
  /** Daemons take these from their own files, and no worker acts on the shipped value. */
  private static final Pattern FOR_DAEMONS =
      Pattern.compile(
          String.join(
              "|",
              "(ui|logviewer|blacklist\\.scheduler|storm\\.metricstore)\\..+",
              "(nimbus|supervisor|drpc|worker|worker\\.gc)\\.childopts",
              "nimbus\\..+\\.(secs|ms|threads)",
              "storm\\.(scheduler|local\\.dir|log\\.dir|resource\\.isolation\\.plugin(\\.enable)?)",
              "supervisor\\.(slots\\.ports|thrift\\.port|scheduler\\.meta)",
              "supervisor\\.(memory\\.capacity\\.mb|cpu\\.capacity)",
              "secstream\\.(cloud|trusted)\\.hosts"));

  /** Written at or after signing. None names code. */
  private static final Set<String> OF_THE_SUBMISSION =
      Set.of(
          TopologyManifest.MANIFEST_KEY,
          TopologyManifest.SIGNATURE_KEY,
          Config.STORM_ID,
          Config.TOPOLOGY_SUBMITTER_PRINCIPAL,
          Config.TOPOLOGY_SUBMITTER_USER,
          Config.TOPOLOGY_USERS,
          Config.STORM_ZOOKEEPER_TOPOLOGY_AUTH_SCHEME,
          Config.STORM_ZOOKEEPER_TOPOLOGY_AUTH_PAYLOAD);

  private UnsignedSettings() {}

  static boolean allows(String key, @Nullable Object value, Map<String, Object> local) {
    if (same(value, local.get(key))
        || OF_THE_SUBMISSION.contains(key)
        || FOR_DAEMONS.matcher(key).matches()) {
      return true;
    }
    return switch (key) {
      case Config.TOPOLOGY_KRYO_REGISTER -> same(value, Map.of());
      case Config.TOPOLOGY_KRYO_DECORATORS -> same(value, List.of());
      case Config.TOPOLOGY_METRICS_REPORTERS -> same(value, local.get("storm.metrics.reporters"));
      default -> false;
    };
  }

  private static boolean same(@Nullable Object first, @Nullable Object second) {
    return Fingerprint.of(first).equals(Fingerprint.of(second));
  }
}
