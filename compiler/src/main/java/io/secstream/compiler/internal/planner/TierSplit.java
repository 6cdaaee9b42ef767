package io.secstream.compiler.internal.planner;

import io.secstream.api.Operation;
import io.secstream.compiler.internal.logical.LogicalQuery;
import io.secstream.compiler.internal.logical.LogicalStream;
import io.secstream.compiler.internal.logical.LogicalVertex;
import io.secstream.schema.Sensitivity;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Decides which of a stream's queries and vertices the cloud cannot run, and says why. */
final class TierSplit {
  private final LogicalStream stream;
  private final FieldTypes types;

  private TierSplit(LogicalStream stream, FieldTypes types) {
    this.stream = stream;
    this.types = types;
  }

  /** The reason for each query and vertex that must run in the trusted tier, by its name. */
  static Map<String, String> trustedReasons(LogicalStream stream, FieldTypes types) {
    TierSplit split = new TierSplit(stream, types);
    Map<String, String> reasons = new HashMap<>();
    for (LogicalQuery query : stream.queries()) {
      split.highKey(query).ifPresent(reason -> reasons.put(query.name(), reason));
    }
    for (LogicalVertex vertex : stream.vertices()) {
      split
          .forbiddenComparison(vertex)
          .or(() -> split.sharedState(vertex))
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

  /**
   * Looks at this vertex's own families. Those of all cloud vertices can then be joined safely:
   * each has only low fields, only public ones, or the device alone.
   */
  private Optional<String> forbiddenComparison(LogicalVertex vertex) {
    Families families = new Families(types, Operation.EQUALS, List.of(vertex));
    return vertex.inputFields().stream()
        .filter(field -> vertex.declares(Operation.EQUALS, field))
        .flatMap(field -> forbiddenComparison(field, families.of(field)).stream())
        .findFirst();
  }

  private Optional<String> forbiddenComparison(String field, Family family) {
    return switch (stream.sensitivityOf(field)) {
      case HIGH ->
          stream.isDevice(field) && family.members().size() == 1
              ? Optional.empty()
              : Optional.of("it compares " + hiddenEquality(field));
      case LOW ->
          family.members().stream()
              .filter(other -> stream.sensitivityOf(other) == Sensitivity.NONE)
              .findFirst()
              .map(
                  other ->
                      "it compares the secret '%s' with the public '%s', which would reveal it"
                          .formatted(field, other));
      case NONE -> Optional.empty();
    };
  }

  private Optional<String> sharedState(LogicalVertex vertex) {
    if (!vertex.stateful()
        || vertex.hasCombiner()
        || vertex.keyFields().stream().anyMatch(stream::isDevice)) {
      return Optional.empty();
    }
    return Optional.of(
        "its state spans key sets, whose ciphertexts never meet; group it by the device field or"
            + " give it a SecCombiner to keep it in the cloud");
  }

  private static String hiddenEquality(String field) {
    return "'%s', which is high, so the cloud may not see which of its values are equal"
        .formatted(field);
  }
}
