package io.secstream.protocol.internal.query;

import io.secstream.protocol.internal.expr.Expr;
import java.util.List;

/**
 * What the trusted tier does for a query: it gathers what arrives into groups, and computes each
 * window's rows from those.
 *
 * @param outputs one for each column, over the rows of {@code root}
 */
public record Query(
    List<Gather> gathers, Rel root, List<String> columns, List<Expr> outputs, Cadence cadence) {
  public Query {
    gathers = List.copyOf(gathers);
    columns = List.copyOf(columns);
    outputs = List.copyOf(outputs);
  }
}
