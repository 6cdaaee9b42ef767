package io.secstream.compiler.internal.planner;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * How the rows of each node that others read reach them.
 *
 * @param inClear the nodes whose readers run in the trusted stage, each with the reason
 * @param reencrypted the vertices whose rows go back to the cloud, each with the reason
 */
record Links(Map<String, String> inClear, Map<String, String> reencrypted) {
  Links inClear(String node, String reason) {
    return new Links(with(inClear, node, reason), reencrypted);
  }

  Links reencrypting(String vertex, String reason) {
    Map<String, String> others = new HashMap<>(inClear);
    others.remove(vertex);
    return new Links(others, with(reencrypted, vertex, reason));
  }

  /** Why the trusted tier runs whatever reads this source, if it must. */
  Optional<String> trustedReason(String source) {
    return Optional.ofNullable(inClear.get(source))
        .map(
            reason ->
                "it reads the rows of '%s', which are not re-encrypted: %s"
                    .formatted(source, reason));
  }

  private static Map<String, String> with(Map<String, String> reasons, String node, String reason) {
    Map<String, String> more = new HashMap<>(reasons);
    more.put(node, reason);
    return more;
  }
}
