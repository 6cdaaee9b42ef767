package io.secstream.testkit.differential;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Chooses the shape of each query of an app. A later one may read the earlier ones. */
final class Queries {
  private final Dice dice;
  private final Timeline timeline;
  private final Joins joins;
  private final Selects selects;
  private final List<Relation> streams;
  private final List<Relation> tables;
  private final List<Relation> named = new ArrayList<>();
  private final List<Relation> earlierFroms = new ArrayList<>();

  /** The names and texts for WITH, the latest first. */
  private final Deque<Map.Entry<String, String>> parts = new ArrayDeque<>();

  Queries(
      Dice dice, Timeline timeline, Oracle oracle, List<Relation> streams, List<Relation> tables) {
    this.dice = dice;
    this.timeline = timeline;
    this.joins = new Joins(dice, timeline, oracle);
    this.selects = new Selects(dice, timeline, oracle);
    this.streams = streams;
    this.tables = tables;
  }

  Select next(String name) {
    // Queries with one FROM can share the cloud's work.
    Relation from =
        !earlierFroms.isEmpty() && dice.percent(25)
            ? dice.pick(earlierFroms)
            : from(dice.oneOf(0, 0, 0, 0, 0, 1, 1, 2));
    earlierFroms.add(from);
    Select query = over(from, from.cut() == null ? 25 : 12);
    if (isUsable(query.rows())) {
      named.add(query.named(name));
    }
    return new Select(withClause(query.sql()) + query.sql(), query.rows(), query.ranked());
  }

  /** Defines the parts that a query reads, and those that they read in turn. */
  private String withClause(String select) {
    Deque<String> needed = new ArrayDeque<>();
    for (Map.Entry<String, String> part : parts) {
      if (Stream.concat(Stream.of(select), needed.stream())
          .anyMatch(text -> text.matches(".*\\b" + part.getKey() + "\\b.*"))) {
        needed.addFirst(part.getKey() + " AS " + part.getValue());
      }
    }
    return needed.isEmpty() ? "" : "WITH " + String.join(", ", needed) + " ";
  }

  /** A subquery in place, or as a part of WITH. */
  private Relation subquery(Select select) {
    if (dice.percent(70)) {
      return select.rows();
    }
    String name = joins.oracle().fresh("w");
    parts.addFirst(Map.entry(name, select.rows().sql()));
    return select.named(name);
  }

  private Select over(Relation from, int ungroupedPercent) {
    boolean hasTimes = !from.times().isEmpty();
    Selects.Grouping grouping;
    if (dice.percent(ungroupedPercent) || (from.cut() != null && !from.isEndless() && !hasTimes)) {
      grouping = Selects.Grouping.NOTHING;
    } else if (hasTimes && dice.percent(from.cut() == null ? 70 : from.readings() ? 5 : 30)) {
      grouping = Selects.Grouping.CALENDAR;
    } else {
      grouping = Selects.Grouping.WINDOW;
    }
    return selects.of(from, grouping);
  }

  private Relation from(int depth) {
    Relation rows;
    if (dice.percent(10)) {
      Cut cut = dice.percent(10) ? new Cut.Endless() : timeline.cut();
      Relation left = side(cut);
      Relation right = side(cut);
      rows = withRows(() -> joins.ofWindows(left, right));
    } else {
      Relation source = source(depth);
      rows =
          !source.times().isEmpty() && dice.percent(source.cut() == null ? 65 : 35)
              ? joins.windowed(source, timeline.cut())
              : joins.aliased(source);
    }
    return withTables(rows, dice.oneOf(0, 0, 0, 1, 1, 1, 2));
  }

  private Relation source(int depth) {
    if (depth > 0 && !named.isEmpty() && dice.percent(50)) {
      return dice.pick(named);
    }
    Relation inner = depth == 0 ? dice.pick(streams) : subquery(over(from(depth - 1), 35));
    return isUsable(inner) ? inner : dice.pick(streams);
  }

  /** The readings of a window, or a query over them. */
  private Relation side(Cut cut) {
    Relation stream = dice.pick(streams);
    boolean endless = cut instanceof Cut.Endless;
    Relation readings = endless ? joins.aliased(stream) : joins.windowed(stream, cut);
    if (!endless && dice.percent(40)) {
      return readings;
    }
    Selects.Grouping grouping =
        endless || dice.percent(70) ? Selects.Grouping.WINDOW : Selects.Grouping.NOTHING;
    Relation rows = subquery(selects.of(withTables(readings, dice.oneOf(0, 0, 0, 1)), grouping));
    return isUsable(rows) ? joins.aliased(rows) : side(cut);
  }

  private Relation withTables(Relation rows, int count) {
    Relation joined = rows;
    for (int i = 0; i < count && !tables.isEmpty() && !rows.isEndless(); i++) {
      Relation before = joined;
      joined = withRows(() -> joins.withTable(before, dice.pick(tables)));
    }
    return joined;
  }

  private Relation withRows(Supplier<Relation> join) {
    return dice.preferring(join, joined -> joins.oracle().hasRows(joined.table()));
  }

  private static boolean isUsable(Relation rows) {
    return rows.columns().stream().anyMatch(column -> column.precision() != Term.Precision.ROOT);
  }
}
