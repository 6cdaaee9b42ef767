package io.secstream.testkit.differential;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Writes the clauses of a SELECT around a given FROM. */
record Selects(Dice dice, Timeline timeline, Oracle oracle) {
  /** What to group by beside the keys. */
  enum Grouping {
    NOTHING,
    /** The windows that the rows have; if they have none, all time. */
    WINDOW,
    /** FLOOR of a time. */
    CALENDAR
  }

  /**
   * The rows from which results are picked.
   *
   * @param names of the outputs
   * @param head the text up to FROM
   * @param clauses the text from there up to ORDER BY
   */
  private record Body(
      Relation rows, List<Term> outputs, List<String> names, String head, String clauses) {
    static Body listing(
        String keywords, Relation rows, List<Term> outputs, String prefix, String clauses) {
      List<String> names = IntStream.range(0, outputs.size()).mapToObj(i -> prefix + i).toList();
      String items =
          IntStream.range(0, outputs.size())
              .mapToObj(i -> outputs.get(i).sql() + " AS " + names.get(i))
              .collect(joining(", "));
      return new Body(rows, outputs, names, keywords + " " + items, clauses);
    }

    static Body starred(Relation rows, String clauses) {
      List<String> names =
          rows.columns().stream().map(each -> each.sql().replaceFirst("^\\w+\\.", "")).toList();
      return new Body(rows, rows.columns(), names, "SELECT *", clauses);
    }
  }

  Select of(Relation from, Grouping grouping) {
    Relation rows = from;
    String clauses = " FROM " + from.sql();
    if (dice.percent(65)) {
      Term where = over(from).filter(dice.oneOf(0, 0, 1, 1, 2));
      rows = filtered(from, where);
      clauses += " WHERE " + where.sql();
    }
    String prefix = oracle.fresh("o") + "_";
    if (grouping != Grouping.NOTHING) {
      return written(grouped(rows, grouping, prefix, clauses));
    }
    return written(
        !from.sql().contains(" JOIN ") && dice.percent(20)
            ? Body.starred(rows, clauses)
            : Body.listing("SELECT", rows, outputs(rows), prefix, clauses));
  }

  private Body grouped(Relation input, Grouping grouping, String prefix, String clauses) {
    Relation rows = input;
    List<Term> keys = new ArrayList<>();
    if (grouping == Grouping.CALENDAR) {
      Term time = dice.pick(input.times());
      String unit = timeline.unit();
      rows = new Joins(dice, timeline, oracle).recut(input, time, Cut.ofUnit(unit));
      String floor = over(rows).floor(time, unit).sql();
      keys.add(Term.column(floor, "ws", Kind.TIME, Term.Role.WINDOW_START));
    } else if (input.cut() == null) {
      String all =
          "SELECT * EXCEPT (ws, we), CAST(0 AS BIGINT) ws, CAST(0 AS BIGINT) we FROM "
              + input.table();
      rows =
          new Relation("", oracle.table(all), input.plainColumns(), new Cut.Endless(), false, true);
    } else {
      keys.addAll(input.times());
    }
    Formulas formulas = over(rows);
    // One high key or extreme sends every reading to the trusted tier, past most rewrites.
    Formulas compared = dice.percent(65) ? formulas.withoutHighFields() : formulas;
    boolean hasBounds = grouping == Grouping.WINDOW && !keys.isEmpty();
    for (Term key : dice.several(0, 2, () -> key(compared))) {
      // A number would be a position, and a computed time could ask for other windows.
      boolean usable =
          key.h2().matches(".*\\bc[0-9]+\\b.*")
              && (key.kind() != Kind.TIME || key.origin() != null || hasBounds);
      if (usable) {
        keys.add(key);
      }
    }
    boolean distinct = !keys.isEmpty() && dice.percent(8);
    List<Term> measures =
        distinct ? List.of() : dice.several(1, 4, new Measures(formulas, compared)::any);
    Relation groups = groups(rows, keys, measures);
    if (distinct) {
      return Body.listing("SELECT DISTINCT", groups, groups.columns(), prefix, clauses);
    }
    List<String> groupBy = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      groupBy.add(dice.percent(70) ? keys.get(i).sql() : dice.oneOf(prefix + i, "" + (i + 1)));
    }
    String written =
        keys.isEmpty()
            ? clauses
            : clauses + " GROUP BY " + String.join(", ", dice.shuffled(groupBy));
    List<Term> outputs = new ArrayList<>(groups.columns());
    if (!keys.isEmpty() && dice.percent(15)) {
      outputs.remove(outputs.size() - 1);
    }
    if (canCompute(groups) && dice.percent(25)) {
      List<Term> named = new ArrayList<>(groups.columns());
      int aliased = dice.between(0, outputs.size() - 1);
      named.set(aliased, named.get(aliased).spelled(prefix + aliased, named.get(aliased).h2()));
      Term having = over(groups.with("", groups.table(), named)).filter(dice.between(0, 1));
      groups = filtered(groups, having);
      written += " HAVING " + having.sql();
    }

    if (canCompute(groups) && dice.percent(35)) {
      outputs.add(over(groups).any(dice.between(1, 2)));
    }
    return Body.listing("SELECT", groups, outputs, prefix, written);
  }

  private Term key(Formulas formulas) {
    Optional<Term> common =
        dice.any(formulas.columns(), each -> each.origin() != null && each.origin().joinable());
    return common
        .filter(found -> dice.percent(45))
        .orElseGet(() -> formulas.any(dice.oneOf(0, 0, 1)));
  }

  private Relation groups(Relation rows, List<Term> keys, List<Term> measures) {
    List<Term> columns = new ArrayList<>();
    List<String> keyed = new ArrayList<>(List.of("*"));
    List<String> groupBy = new ArrayList<>(List.of("ws", "we"));
    for (Term key : keys) {
      Term column = key.spelled(key.sql(), oracle.fresh("c"));
      columns.add(column);
      keyed.add(key.settled() + " " + column.h2() + "_key, " + key.h2() + " " + column.h2());
      groupBy.add(column.h2() + "_key");
    }
    List<String> items = new ArrayList<>(List.of("ws, we, ws pane"));
    columns.forEach(key -> items.add("MIN(" + key.h2() + ") " + key.h2()));
    for (Term measure : measures) {
      Term column = measure.spelled(measure.sql(), oracle.fresh("c"));
      columns.add(column);
      items.add(measure.h2() + " " + column.h2());
    }
    String table =
        oracle.table(
            "SELECT %s FROM %s GROUP BY %s"
                .formatted(
                    String.join(", ", items),
                    oracle.table("SELECT " + String.join(", ", keyed) + " FROM " + rows.table()),
                    String.join(", ", groupBy)));
    return new Relation("", table, columns, rows.cut(), false, rows.early());
  }

  private List<Term> outputs(Relation rows) {
    List<Term> outputs = new ArrayList<>(rows.times());
    if (canCompute(rows)) {
      Formulas formulas = over(rows);
      outputs.add(key(formulas));
      outputs.addAll(dice.several(1, 4, () -> formulas.any(dice.oneOf(0, 0, 0, 1, 2))));
      if (dice.percent(8)) {
        Term square = formulas.polynomial(dice.between(0, 1));
        outputs.add(
            Formulas.root("SQRT(" + square.sql() + ")", Term.of(Kind.NUMBER, "$1", square)));
      }
    }
    return outputs.isEmpty() ? rows.columns() : outputs;
  }

  private Select written(Body body) {
    Relation rows = body.rows();
    List<Term> columns = new ArrayList<>();

    List<String> h2 = new ArrayList<>(List.of(Relation.HIDDEN));
    for (Term output : body.outputs()) {
      Term column = output.spelled(body.names().get(columns.size()), oracle.fresh("c"));
      columns.add(column);

      h2.add(output.h2() + " " + column.h2());
    }
    String select = body.head() + body.clauses();
    boolean ranked = rows.cut() != null && dice.percent(22);
    String kept = "";
    if (ranked) {
      List<Term> order = order(body, columns);
      int offset = dice.oneOf(0, 0, 0, 1);
      int limit = dice.oneOf(1, 2, 3, 3, Integer.MAX_VALUE);
      select +=
          " ORDER BY "
              + order.stream().map(Term::sql).collect(joining(", "))
              + (limit == Integer.MAX_VALUE ? "" : " LIMIT " + limit)
              + (offset == 0 ? "" : " OFFSET " + offset);
      String place = "ROW_NUMBER() OVER (PARTITION BY ws ORDER BY " + Relation.listed(order) + ")";
      h2.add(place + " place");
      kept = " QUALIFY " + place + " - " + offset + " BETWEEN 1 AND " + limit;
    }
    String table = oracle.table("SELECT " + String.join(", ", h2) + " FROM " + rows.table() + kept);
    return new Select(
        select,
        new Relation(
            "(" + select + ")",
            table,
            columns,
            rows.cut(),
            rows.readings() && !ranked,
            rows.early()),
        ranked);
  }

  /** By every output in the end, so that rows that tie are equal. */
  private List<Term> order(Body body, List<Term> columns) {
    List<Term> keys = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      Term output = body.outputs().get(i);
      String name = dice.percent(75) ? columns.get(i).sql() : Integer.toString(i + 1);
      keys.add(output.spelled(name, output.h2()));
    }
    keys = dice.shuffled(keys);
    if (!body.head().startsWith("SELECT DISTINCT") && canCompute(body.rows()) && dice.percent(30)) {
      keys.add(0, over(body.rows()).any(0));
    }
    keys.replaceAll(
        key -> {
          String direction = dice.oneOf("", " ASC", " DESC", " DESC");
          String nulls = dice.oneOf("", "", " NULLS FIRST", " NULLS LAST");
          String greatest = direction.equals(" DESC") ? " NULLS FIRST" : " NULLS LAST";
          return key.spelled(
              key.sql() + direction + nulls,
              key.settled() + direction + (nulls.isEmpty() ? greatest : nulls));
        });
    return keys;
  }

  private Relation filtered(Relation rows, Term condition) {
    String table = oracle.table("SELECT * FROM " + rows.table() + " WHERE " + condition.h2());
    return rows.with(rows.sql(), table, rows.columns());
  }

  private boolean canCompute(Relation rows) {
    return !over(rows).columns().isEmpty();
  }

  private Formulas over(Relation rows) {
    return new Formulas(dice, timeline, oracle, rows.table(), rows.columns());
  }
}
