package io.secstream.compiler.internal.logical;

import static java.util.Objects.requireNonNull;

import io.secstream.protocol.internal.plan.Query;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** A query whose names are resolved, before any scheme or tier is chosen. */
public record LogicalQuery(String name, String stream, Query query) {
  /** The fields that {@code COUNT}, {@code SUM} or {@code AVG} read, each once. */
  public List<String> aggregatedFields() {
    return fieldsOf(EnumSet.of(Query.Kind.COUNT, Query.Kind.SUM, Query.Kind.AVG));
  }

  /** Those of them whose values are needed, and not just their presence. */
  public List<String> summedFields() {
    return fieldsOf(EnumSet.of(Query.Kind.SUM, Query.Kind.AVG));
  }

  private List<String> fieldsOf(Set<Query.Kind> kinds) {
    return query.outputs().stream()
        .filter(output -> kinds.contains(output.kind()))
        .map(output -> requireNonNull(output.field()))
        .distinct()
        .toList();
  }
}
