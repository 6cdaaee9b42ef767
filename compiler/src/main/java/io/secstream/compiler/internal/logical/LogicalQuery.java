package io.secstream.compiler.internal.logical;

import io.secstream.compiler.internal.typing.Type;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.query.Cadence;
import io.secstream.protocol.internal.query.Rel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * A query whose names are resolved, before any scheme or tier is chosen. The queries that it reads
 * are part of it.
 *
 * @param lookedUp the places of the fields that {@link Rel.Lookup}s read, by table
 */
public record LogicalQuery(
    String name,
    List<LogicalGather> gathers,
    Rel root,
    List<String> columns,
    List<Expr> outputs,
    List<Type> outputTypes,
    Cadence cadence,
    Map<String, Set<Integer>> lookedUp) {
  public LogicalQuery with(
      List<LogicalGather> newGathers, Rel newRoot, Map<String, Set<Integer>> newLookedUp) {
    return new LogicalQuery(
        name, newGathers, newRoot, columns, outputs, outputTypes, cadence, newLookedUp);
  }

  public LogicalQuery withGathers(UnaryOperator<LogicalGather> change) {
    return with(gathers.stream().map(change).toList(), root, lookedUp);
  }

  public LogicalQuery named(String other) {
    return new LogicalQuery(other, gathers, root, columns, outputs, outputTypes, cadence, lookedUp);
  }

  /** Whether both give the same rows at the same times, if they were read over the same fields. */
  public boolean meansTheSameAs(LogicalQuery other) {
    return meaning().equals(other.meaning());
  }

  private List<Object> meaning() {
    List<Object> parts = new ArrayList<>(List.of(root, columns, outputs, cadence));
    for (LogicalGather gather : gathers) {
      parts.add(gather.scan().sides().stream().map(Sheet::name).toList());
      parts.addAll(
          List.of(
              gather.scan().joins(),
              gather.windows(),
              gather.purpose(),
              gather.filter(),
              gather.keys(),
              gather.measures()));
    }
    return parts;
  }

  public boolean givesEachRow() {
    return gathers.get(0).purpose() == LogicalGather.Purpose.EACH_ROW;
  }
}
