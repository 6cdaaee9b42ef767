package io.secstream.protocol.internal.query;

import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.window.Windowing;
import java.util.List;

/**
 * How the trusted tier turns one cloud operator's records into groups. Each record is opened into a
 * row, joined with tables, filtered, and merged into the group of its slice and key. A partial sum
 * and a forwarded reading differ only in how many readings the row stands for.
 *
 * @param feed the name of the cloud operator
 * @param stream the stream whose watermark and corrections apply
 */
public record Gather(
    String feed,
    String stream,
    Windowing windows,
    Layout layout,
    List<TableJoin> joins,
    Expr filter,
    List<Expr> keys,
    List<Measure> measures) {
  public Gather {
    joins = List.copyOf(joins);
    keys = List.copyOf(keys);
    measures = List.copyOf(measures);
  }

  /**
   * Where a record's contents go in the row. The slice's bounds come first; the rest is NULL.
   *
   * @param readings the place for the number of readings
   * @param cells the place for each single cell, in the record's order
   */
  public record Layout(int width, int readings, List<Integer> cells, List<Total> totals) {
    public Layout {
      cells = List.copyOf(cells);
      totals = List.copyOf(totals);
    }
  }

  /** The place for one slot of the record's sum number {@code sum}. */
  public record Total(int place, int sum, int slot) {}
}
