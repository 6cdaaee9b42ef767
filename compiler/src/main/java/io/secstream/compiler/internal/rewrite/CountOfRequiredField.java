package io.secstream.compiler.internal.rewrite;

import static java.util.Objects.requireNonNull;

import io.secstream.compiler.internal.logical.LogicalQuery;
import io.secstream.compiler.internal.logical.LogicalStream;
import io.secstream.protocol.internal.plan.Query;
import java.util.List;

/** {@code COUNT(f) = COUNT(*)} where f is the time or the device, which are never NULL. */
public final class CountOfRequiredField {
  private CountOfRequiredField() {}

  public static LogicalStream apply(LogicalStream stream) {
    List<LogicalQuery> queries =
        stream.queries().stream().map(query -> rewrite(query, stream)).toList();
    return new LogicalStream(stream.schema(), queries, stream.vertices());
  }

  private static LogicalQuery rewrite(LogicalQuery logical, LogicalStream stream) {
    Query query = logical.query();
    List<Query.Output> outputs =
        query.outputs().stream().map(output -> rewrite(output, stream)).toList();
    return new LogicalQuery(
        logical.name(), logical.stream(), new Query(query.windows(), query.keyFields(), outputs));
  }

  private static Query.Output rewrite(Query.Output output, LogicalStream stream) {
    if (output.kind() != Query.Kind.COUNT) {
      return output;
    }
    String field = requireNonNull(output.field());
    return stream.isDevice(field) || field.equals(stream.schema().time().name())
        ? new Query.Output(output.name(), Query.Kind.COUNT_ROWS, null)
        : output;
  }
}
