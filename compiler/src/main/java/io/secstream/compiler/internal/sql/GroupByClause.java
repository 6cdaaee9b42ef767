package io.secstream.compiler.internal.sql;

import io.secstream.protocol.internal.expr.CalendarUnit;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.expr.Op;
import io.secstream.protocol.internal.query.Rel;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.window.EndlessWindow;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;

/**
 * What a query groups by: its window, and keys within that.
 *
 * @param input the rows to group, in the windows that GROUP BY asks for
 * @param places where each formula that is grouped by stands in a group's row
 */
record GroupByClause(Relation input, List<Expr> keys, Map<Expr, Integer> places) {
  /**
   * {@code formulas} reads the clause's items over a relation, which may be cut anew in between.
   */
  static GroupByClause of(
      Statement statement, SqlNode place, Relation rows, Function<Relation, List<Expr>> formulas) {
    List<Expr> written = formulas.apply(rows);
    Relation input = rows;
    Map<Expr, Integer> places = new HashMap<>();
    if (written.stream().noneMatch(Relation::isBound)
        && !(rows.windows() instanceof EndlessWindow)) {
      Optional<Expr.Call> floor = finestFloor(written, rows);
      if (floor.isPresent()) {
        input =
            statement
                .gathers()
                .rewindowed(
                    rows, floor.get().operand(0), unitOf(floor.get()).windows(statement.zone()));
        int item = written.indexOf(floor.get());
        written = formulas.apply(input);
        places.put(written.get(item), Rel.WINDOW_START);
      } else {
        input = endless(statement, place, rows);
      }
    }
    List<Expr> keys = new ArrayList<>();
    for (Expr key : written) {
      if (!Relation.isBound(key) && places.putIfAbsent(key, Rel.BOUNDS + keys.size()) == null) {
        keys.add(key);
      }
    }
    return new GroupByClause(input, keys, places);
  }

  /** An item of GROUP BY. SQL engines disagree on whether an alias hides a field, so none may. */
  static Expr item(Statement statement, SqlNode node, SelectList selected, Relation input) {
    Expressions expressions = statement.perRow(input, "GROUP BY");
    Optional<SelectList.Item> item = selected.meantBy(node);
    if (item.isEmpty()) {
      return expressions.read(node);
    } else if (Aggregates.occurIn(item.get().node())) {
      if (node instanceof SqlIdentifier name && input.has(name.getSimple())) {
        return expressions.read(node);
      }
      throw statement
          .text()
          .problem(node, "'" + item.get().name() + "' is an aggregate; remove it from GROUP BY");
    }
    Expr meant = item.get().read(input, expressions);
    if (node instanceof SqlIdentifier name
        && input.has(name.getSimple())
        && input.columns().stream()
            .noneMatch(
                column ->
                    column.name().equalsIgnoreCase(name.getSimple())
                        && column.value().equals(meant))) {
      throw statement
          .text()
          .problem(
              node,
              "'" + name + "' is both a field and the alias of something else; change the alias");
    }
    return meant;
  }

  private static Optional<Expr.Call> finestFloor(List<Expr> written, Relation rows) {
    return written.stream()
        .filter(
            key ->
                key instanceof Expr.Call call
                    && call.op() == Op.FLOOR_TIME
                    && WindowFunction.cutsBy(rows, call.operand(0)))
        .map(Expr.Call.class::cast)
        .min(Comparator.comparing(GroupByClause::unitOf));
  }

  private static CalendarUnit unitOf(Expr.Call floor) {
    return CalendarUnit.valueOf(((Value.Text) floor.operand(1).evaluate(List.of())).value());
  }

  private static Relation endless(Statement statement, SqlNode place, Relation rows) {
    if (rows.windows() != null) {
      throw statement
          .text()
          .unsupported(
              place,
              "a query that does not group by its window",
              "add GROUP BY window_start, window_end");
    } else if (!statement.cadence().early()) {
      throw statement
          .text()
          .problem(
              place,
              "a total without a window never closes; add GROUP BY FLOOR(time TO DAY), read FROM TABLE(TUMBLE(...)), or set 'emit' to on-change or every 1m");
    }
    return new Relation(rows.body(), new EndlessWindow(), rows.types(), rows.columns());
  }
}
