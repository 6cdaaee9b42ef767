package io.secstream.protocol.internal.query;

import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.window.Windowing;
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

  /** How a step's rows are cut into windows. */
  public Windowing windowing(Rel step) {
    if (step instanceof Rel.Groups groups) {
      return gathers.get(groups.gather()).windows();
    } else if (step instanceof Rel.Rewindow rewindow) {
      return rewindow.windows();
    }
    return windowing(
        step instanceof Rel.Join join ? join.left().rows() : ((Rel.Unary) step).input());
  }

  /** The watermark at which all that feeds a step's window with this end has closed. */
  public long dueMillis(Rel step, long endMillis) {
    if (step instanceof Rel.Rewindow rewindow) {
      long innerEnd =
          rewindow.bound() == Rel.WINDOW_START
              ? windowing(rewindow.input()).latestEndMillis(endMillis - 1)
              : endMillis;
      return Math.max(endMillis, dueMillis(rewindow.input(), innerEnd));
    } else if (step instanceof Rel.Join join) {
      return Math.max(
          dueMillis(join.left().rows(), endMillis), dueMillis(join.right().rows(), endMillis));
    }
    return step instanceof Rel.Unary unary ? dueMillis(unary.input(), endMillis) : endMillis;
  }

  /** No window of a step that a reading up to this time takes part in starts after the result. */
  public long latestStartMillis(Rel step, long timeMillis) {
    if (step instanceof Rel.Rewindow rewindow) {
      long inner = latestStartMillis(rewindow.input(), timeMillis);
      return rewindow.bound() == Rel.WINDOW_START
          ? inner
          : windowing(rewindow.input()).latestEndMillis(inner);
    } else if (step instanceof Rel.Join join) {
      return Math.max(
          latestStartMillis(join.left().rows(), timeMillis),
          latestStartMillis(join.right().rows(), timeMillis));
    }
    return step instanceof Rel.Unary unary
        ? latestStartMillis(unary.input(), timeMillis)
        : timeMillis;
  }
}
