package io.secstream.runtime.internal.query;

import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.query.Measure;
import io.secstream.protocol.internal.query.Rel;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.window.Window;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The relational steps over the rows of one window, none of which has failed. */
final class Relations {
  /** What a joined row's id starts with. */
  private static final List<Value> MATCHED = List.of(Value.of(0));

  private static final List<Value> LEFT_ALONE = List.of(Value.of(1));
  private static final List<Value> RIGHT_ALONE = List.of(Value.of(2));

  private Relations() {}

  static Stream<Line> repeat(Rel.Repeat repeat, Line line) {
    long count = ((Value.Decimal) line.values().get(repeat.count())).value().longValueExact();
    return LongStream.range(0, count)
        .mapToObj(
            copy -> new Line(Line.concat(line.id(), List.of(Value.of(copy))), line.values(), null));
  }

  static List<Line> aggregate(Rel.Aggregate aggregate, Window window, List<Line> input) {
    Map<List<Value>, List<Line>> groups = new TreeMap<>(Value.LIST_ORDER);
    for (Line line : input) {
      groups
          .computeIfAbsent(
              Line.evaluate(aggregate.keys(), line.values()), absent -> new ArrayList<>())
          .add(line);
    }
    List<Line> lines = new ArrayList<>();
    groups.forEach(
        (key, members) -> {
          List<Value> measures =
              aggregate.measures().stream().map(measure -> measure(measure, members)).toList();
          lines.add(Line.in(window, key, Line.concat(key, measures)));
        });
    return lines;
  }

  static List<Line> join(Rel.Join join, Window window, List<Line> left, List<Line> right) {
    List<Value> noLeft = Line.nulls(join.left().width());
    List<Value> noRight = Line.nulls(join.right().width());
    JoinIndex index =
        new JoinIndex(
            join.condition(),
            Rel.BOUNDS + noLeft.size(),
            right.stream().map(Line::values).toList());
    BitSet matched = new BitSet();
    List<Line> lines = new ArrayList<>();
    for (Line line : left) {
      Line alone =
          Line.in(window, Line.concat(LEFT_ALONE, line.id()), Line.concat(line.values(), noRight));
      int before = lines.size();
      index.match(
          alone.values(),
          (number, joined) -> {
            matched.set(number);
            lines.add(
                new Line(
                    Line.concat(MATCHED, Line.concat(line.id(), right.get(number).id())),
                    joined,
                    null));
          });
      if (lines.size() == before && join.left().kept()) {
        lines.add(alone);
      }
    }
    for (int number = 0; join.right().kept() && number < right.size(); number++) {
      if (!matched.get(number)) {
        Line line = right.get(number);
        lines.add(
            Line.in(
                window, Line.concat(RIGHT_ALONE, line.id()), Line.concat(noLeft, line.values())));
      }
    }
    return lines;
  }

  /** A row's id becomes its rank. */
  static List<Line> order(Rel.Order order, List<Line> input) {
    List<Expr> keys = order.keys().stream().map(Rel.SortKey::value).toList();
    record Sortable(List<Value> key, Line line) {}
    Comparator<Sortable> byKeys = (left, right) -> compare(order.keys(), left.key(), right.key());
    List<Line> ranked = new ArrayList<>();
    input.stream()
        .map(line -> new Sortable(Line.evaluate(keys, line.values()), line))
        .sorted(byKeys.thenComparing(each -> each.line().id(), Value.LIST_ORDER))
        .skip(order.offset())
        .limit(order.limit())
        .forEachOrdered(
            each ->
                ranked.add(
                    new Line(List.of(Value.of(ranked.size() + 1L)), each.line().values(), null)));
    return ranked;
  }

  private static int compare(List<Rel.SortKey> keys, List<Value> left, List<Value> right) {
    for (int i = 0; i < keys.size(); i++) {
      int rising = Value.ORDER.compare(left.get(i), right.get(i));
      if (rising != 0) {
        boolean hasNull = left.get(i) instanceof Value.Null || right.get(i) instanceof Value.Null;
        return (hasNull ? keys.get(i).nullsFirst() : !keys.get(i).descending()) ? rising : -rising;
      }
    }
    return 0;
  }

  private static Value measure(Measure measure, List<Line> members) {
    Collection<Value> values =
        measure.kind().merges() ? new ArrayList<>() : new TreeSet<>(Value.ORDER);
    members.forEach(line -> values.add(measure.argument().evaluate(line.values())));
    Value gathered = measure.kind().empty();
    for (Value value : values) {
      gathered = measure.kind().merge(gathered, value);
    }
    return gathered;
  }
}
