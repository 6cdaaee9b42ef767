package io.secstream.testkit.differential;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Puts relations together in a FROM clause: gives them aliases and windows, and joins them. */
record Joins(Dice dice, Timeline timeline, Oracle oracle) {
  Relation aliased(Relation rows) {
    String alias = oracle.fresh("a");
    List<Term> columns = new ArrayList<>();
    List<String> items = new ArrayList<>();
    for (Term column : rows.columns()) {
      String name = oracle.fresh("c");
      columns.add(column.spelled(alias + "." + column.sql(), name));
      items.add(column.h2() + " " + name);
    }
    String table =
        oracle.table(
            "SELECT * EXCEPT (%s), %s FROM %s"
                .formatted(
                    Relation.listed(rows.columns()), String.join(", ", items), rows.table()));
    return rows.with(rows.sql() + dice.oneOf(" ", " AS ") + alias, table, columns);
  }

  /** Each row once for each new window that holds its time, with the old columns only. */
  Relation recut(Relation rows, Term time, Cut cut) {
    String table =
        oracle.table(
            "SELECT opens ws, closes we, pane, %s FROM %s JOIN %s ON moment = %s"
                .formatted(
                    Relation.listed(rows.columns()),
                    rows.table(),
                    oracle.windows(rows.table(), time, cut),
                    time.h2()));
    return new Relation(
        rows.sql(), table, rows.plainColumns(), cut, rows.cut() == null, rows.early());
  }

  /** TUMBLE or HOP over a stream or a query that has no alias yet. */
  Relation windowed(Relation rows, Cut cut) {
    Term time = dice.pick(rows.times());
    Relation cutUp = recut(rows, time, cut);
    String sizes =
        cut instanceof Cut.Hopping hop
            ? Timeline.interval(hop.slideMinutes()) + ", " + Timeline.interval(hop.sizeMinutes())
            : cut instanceof Cut.Calendar calendar
                ? "INTERVAL '" + calendar.count() + "' " + calendar.unit()
                : Timeline.interval(((Cut.Fixed) cut).minutes());
    String sql =
        "TABLE(%s(%s, DESCRIPTOR(%s), %s))"
            .formatted(
                cut instanceof Cut.Hopping ? "HOP" : "TUMBLE",
                rows.sql().startsWith("(") ? rows.sql() : "TABLE " + rows.sql(),
                time.sql(),
                sizes);
    Term start = Term.column("window_start", oracle.fresh("c"), Kind.TIME, Term.Role.WINDOW_START);
    Term end = Term.column("window_end", oracle.fresh("c"), Kind.TIME, Term.Role.WINDOW_END);
    List<Term> columns = new ArrayList<>(cutUp.columns());
    columns.removeIf(old -> old.sql().equals(start.sql()) || old.sql().equals(end.sql()));
    columns.addAll(List.of(start, end));
    String table =
        oracle.table(
            "SELECT *, ws %s, we %s FROM %s".formatted(start.h2(), end.h2(), cutUp.table()));
    return aliased(cutUp.with(sql, table, columns));
  }

  /** A reading meets the table of its pane's start, and any other row that of its window's. */
  Relation withTable(Relation rows, Relation reference) {
    Relation table = aliased(dice.percent(12) ? narrowed(reference) : reference);
    // A slice of HOP is in several windows, so SecStream refuses a join on their bounds.
    List<Term> probes =
        rows.columns().stream()
            .filter(
                column ->
                    column.origin() != null
                        || !(rows.readings() && rows.cut() instanceof Cut.Hopping))
            .toList();
    Optional<Term> shared =
        dice.any(
            probes, probe -> !rows.sql().contains(" JOIN ") && isKey(probe) && dice.percent(15));
    Term on =
        shared.isPresent()
            ? Term.of(
                Kind.BOOLEAN,
                "$1 = $2",
                shared.get(),
                dice.any(table.columns(), Joins::isKey).orElseThrow())
            : on(probes, table.columns(), rows.table(), table.table());
    boolean outer = dice.percent(30);
    String joined =
        oracle.table(
            "SELECT %1$s, %2$s, %3$s FROM %4$s %5$s JOIN %6$s ON %7$s AND since <= %8$s AND %8$s < till"
                .formatted(
                    Relation.HIDDEN,
                    Relation.listed(rows.columns()),
                    Relation.listed(table.columns()),
                    rows.table(),
                    outer ? "LEFT" : "",
                    table.table(),
                    on.h2(),
                    rows.readings() ? "pane" : "ws"));
    String sql =
        !rows.sql().contains(" JOIN ") && dice.percent(15)
            ? table.sql() + (outer ? " RIGHT JOIN " : " JOIN ") + rows.sql()
            : rows.sql() + (outer ? " LEFT JOIN " : " JOIN ") + table.sql();
    String condition = shared.isPresent() ? " USING (" + Sheets.KEY + ")" : " ON " + on.sql();
    return rows.with(sql + condition, joined, both(rows.columns(), table.columns()));
  }

  /** Both sides have the same windows, and show their start unless they are endless. */
  Relation ofWindows(Relation left, Relation right) {
    String type = dice.oneOf("INNER", "INNER", "LEFT", "RIGHT", "FULL");
    boolean keepsLeft = type.equals("LEFT") || type.equals("FULL");
    boolean keepsRight = type.equals("RIGHT") || type.equals("FULL");
    Term on = on(left.columns(), right.columns(), left.table(), right.table());
    String sameWindow =
        left.isEndless() ? "" : startOf(left).sql() + " = " + startOf(right).sql() + " AND ";
    List<Term> columns =
        both(
            keepsRight ? left.plainColumns() : left.columns(),
            keepsLeft ? right.plainColumns() : right.columns());
    String select =
        "SELECT %1$s.ws, %1$s.we, %1$s.pane, %3$s FROM %1$s %5$s JOIN %2$s ON %1$s.ws = %2$s.ws AND %4$s";
    String rows =
        select.formatted(
            left.table(),
            right.table(),
            Relation.listed(columns),
            on.h2(),
            keepsLeft ? "LEFT" : "");
    if (keepsRight) {
      // H2 has no FULL JOIN.
      rows +=
          " UNION ALL "
              + select.formatted(
                  right.table(), left.table(), Relation.listed(columns), on.h2(), "LEFT")
              + " WHERE "
              + left.table()
              + ".ws IS NULL";
    }
    return new Relation(
        left.sql() + " " + type + " JOIN " + right.sql() + " ON " + sameWindow + on.sql(),
        oracle.table(rows),
        columns,
        left.cut(),
        false,
        left.early() || right.early());
  }

  private Relation narrowed(Relation table) {
    Term condition = new Formulas(dice, timeline, oracle, table.table(), table.columns()).filter(0);
    return table.with(
        "(SELECT * FROM " + table.sql() + " WHERE " + condition.sql() + ")",
        oracle.table("SELECT * FROM " + table.table() + " WHERE " + condition.h2()),
        table.columns());
  }

  /** Mostly one or two equal keys, sometimes with another condition, and rarely only that. */
  private Term on(List<Term> left, List<Term> right, String leftTable, String rightTable) {
    List<Term> parts = new ArrayList<>();
    for (int wanted = dice.oneOf(0, 1, 1, 1, 1, 1, 1, 1, 2); wanted > 0; wanted--) {
      boolean anyColumn = dice.percent(12);
      Predicate<Term> usable =
          column -> column.origin() != null && (anyColumn || column.origin().joinable());
      dice.any(left, usable)
          .flatMap(
              probe ->
                  dice.any(right, usable.and(key -> key.kind() == probe.kind()))
                      .map(
                          key ->
                              Term.of(Kind.BOOLEAN, dice.oneOf("$1 = $2", "$2 = $1"), probe, key)))
          .ifPresent(parts::add);
    }
    if (parts.isEmpty() || dice.percent(25)) {
      String pairs = leftTable + ", " + rightTable;
      parts.add(new Formulas(dice, timeline, oracle, pairs, both(left, right)).filter(0));
    }
    return parts.stream().reduce((a, b) -> Term.of(Kind.BOOLEAN, "$1 AND $2", a, b)).orElseThrow();
  }

  private static boolean isKey(Term column) {
    return column.sql().endsWith("." + Sheets.KEY);
  }

  private static Term startOf(Relation side) {
    return side.columns().stream()
        .filter(column -> column.role() == Term.Role.WINDOW_START)
        .findFirst()
        .orElseThrow();
  }

  private static List<Term> both(List<Term> left, List<Term> right) {
    return Stream.concat(left.stream(), right.stream()).toList();
  }
}
