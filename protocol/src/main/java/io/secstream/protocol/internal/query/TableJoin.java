package io.secstream.protocol.internal.query;

import io.secstream.protocol.internal.expr.Expr;
import java.util.function.UnaryOperator;

/**
 * A join that the trusted tier makes with a table.
 *
 * @param offset where the table's fields start in the joined row
 * @param outer whether a row without a match is kept
 */
public record TableJoin(String table, int offset, int width, boolean outer, Expr condition) {
  public TableJoin with(UnaryOperator<Expr> change) {
    return new TableJoin(table, offset, width, outer, change.apply(condition));
  }

  public boolean covers(int place) {
    return place >= offset && place < offset + width;
  }
}
