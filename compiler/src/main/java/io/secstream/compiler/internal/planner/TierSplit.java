package io.secstream.compiler.internal.planner;

import io.secstream.compiler.internal.logical.LogicalQuery;
import io.secstream.compiler.internal.logical.LogicalStream;
import io.secstream.compiler.internal.logical.LogicalVertex;
import io.secstream.schema.Sensitivity;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Decides which of a stream's queries and vertices the cloud cannot run, and says why. */
final class TierSplit {
  private final LogicalStream stream;

  private TierSplit(LogicalStream stream) {
    this.stream = stream;
  }

  /** The reason for each query and vertex that must run in the trusted tier, by its name. */
  static Map<String, String> trustedReasons(LogicalStream stream, FieldTypes types) {
    TierSplit split = new TierSplit(stream);
    Map<String, String> reasons = new HashMap<>();
    for (LogicalQuery query : stream.queries()) {
      split.highKey(query).ifPresent(reason -> reasons.put(query.name(), reason));
    }
    for (LogicalVertex vertex : stream.vertices()) {
      VertexTier.trustedReason(vertex, stream, types)
          .ifPresent(reason -> reasons.put(vertex.name(), reason));
    }
    return reasons;
  }

  private Optional<String> highKey(LogicalQuery query) {
    return query.query().keyFields().stream()
        .filter(key -> stream.sensitivityOf(key) == Sensitivity.HIGH && !stream.isDevice(key))
        .findFirst()
        .map(key -> "it groups by " + hiddenEquality(key));
  }

  private static String hiddenEquality(String field) {
    return "'%s', which is high, so the cloud may not see which of its values are equal"
        .formatted(field);
  }
}
