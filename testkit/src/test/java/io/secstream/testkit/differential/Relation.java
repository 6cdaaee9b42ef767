package io.secstream.testkit.differential;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows that a query can read. Beside its columns, its table in H2 has {@link #HIDDEN} ones.
 *
 * @param sql what stands for it in a FROM clause
 * @param cut null until it has windows
 * @param readings whether each row is still one reading, and so joins the tables of its pane
 * @param early whether it holds a total that never closes, so that its query must emit early
 */
record Relation(
    String sql,
    String table,
    List<Term> columns,
    @Nullable Cut cut,
    boolean readings,
    boolean early) {
  /** Its window's bounds, or twice its time if it has none, and the start of its pane. */
  static final String HIDDEN = "ws, we, pane";

  Relation with(String newSql, String newTable, List<Term> newColumns) {
    return new Relation(newSql, newTable, newColumns, cut, readings, early);
  }

  boolean isEndless() {
    return cut instanceof Cut.Endless;
  }

  /** The columns by which it can be cut into new windows. */
  List<Term> times() {
    return columns.stream().filter(column -> column.role() != Term.Role.VALUE).toList();
  }

  /** The columns as ordinary values, once they have nothing to do with its windows. */
  List<Term> plainColumns() {
    return columns.stream().map(column -> column.with(Term.Role.VALUE)).toList();
  }

  static String listed(List<Term> columns) {
    return columns.stream().map(Term::h2).collect(joining(", "));
  }
}
