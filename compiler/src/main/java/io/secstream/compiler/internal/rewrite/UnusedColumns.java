package io.secstream.compiler.internal.rewrite;

import static io.secstream.protocol.internal.expr.Expr.Literal.NULL;

import io.secstream.compiler.internal.logical.LogicalGather;
import io.secstream.compiler.internal.logical.LogicalQuery;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.plan.TablePlan;
import io.secstream.protocol.internal.query.Measure;
import io.secstream.protocol.internal.query.Rel;
import io.secstream.protocol.internal.query.TableJoin;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A column that no result depends on is NULL, so that no device need send what it is made of. */
public final class UnusedColumns {
  public static final String NAME = "unused-columns";

  private final RewriteLog.Notes notes;
  private final List<LogicalGather> gathers;
  private final Map<String, Set<Integer>> lookedUp = new TreeMap<>();

  private UnusedColumns(LogicalQuery query, RewriteLog.Notes notes) {
    this.notes = notes;
    gathers = new ArrayList<>(query.gathers());
  }

  public static LogicalQuery apply(LogicalQuery query, RewriteLog.Notes notes) {
    UnusedColumns rewrite = new UnusedColumns(query, notes);
    Rel root =
        query.givesEachRow()
            ? query.root()
            : rewrite.pruned(query.root(), with(Set.of(), query.outputs()));
    return query.with(rewrite.gathers, root, rewrite.lookedUp);
  }

  private Rel pruned(Rel step, Set<Integer> used) {
    if (step instanceof Rel.Groups groups) {
      LogicalGather gather = gathers.get(groups.gather());
      boolean isRows = gather.purpose() == LogicalGather.Purpose.WINDOW_ROWS;
      List<Expr> keys =
          isRows ? kept(gather.keys(), Rel.BOUNDS, used, unused -> NULL) : gather.keys();
      gathers.set(
          groups.gather(),
          gather.with(gather.filter(), keys, kept(gather.measures(), keys.size(), used)));
      noteDropped(gather, gathers.get(groups.gather()));
      return step;
    } else if (step instanceof Rel.Filter filter) {
      return new Rel.Filter(
          pruned(filter.input(), with(used, List.of(filter.condition()))), filter.condition());
    } else if (step instanceof Rel.Project project) {
      List<Expr> outputs = kept(project.outputs(), Rel.BOUNDS, used, unused -> NULL);
      return new Rel.Project(pruned(project.input(), with(Set.of(), outputs)), outputs);
    } else if (step instanceof Rel.Repeat repeat) {
      return new Rel.Repeat(
          pruned(repeat.input(), with(used, List.of(Expr.input(repeat.count())))), repeat.count());
    } else if (step instanceof Rel.Aggregate aggregate) {
      List<Measure> measures = kept(aggregate.measures(), aggregate.keys().size(), used);
      Set<Integer> read =
          with(with(Set.of(), aggregate.keys()), measures.stream().map(Measure::argument).toList());
      return new Rel.Aggregate(pruned(aggregate.input(), read), aggregate.keys(), measures);
    } else if (step instanceof Rel.Join join) {
      Set<Integer> read = with(used, List.of(join.condition()));
      return new Rel.Join(
          pruned(join.left(), Rel.BOUNDS, read),
          pruned(join.right(), Rel.BOUNDS + join.left().width(), read),
          join.condition());
    } else if (step instanceof Rel.Lookup lookup) {
      TableJoin join = lookup.join();
      Set<Integer> read = with(used, List.of(join.condition()));
      lookedUp
          .computeIfAbsent(join.table(), absent -> new TreeSet<>())
          .addAll(within(read, join.offset(), join.width()));
      return new Rel.Lookup(pruned(lookup.input(), within(read, 0, join.offset())), join);
    } else if (step instanceof Rel.Rewindow rewindow) {
      return new Rel.Rewindow(
          pruned(rewindow.input(), within(used, Rel.BOUNDS, Integer.MAX_VALUE)),
          rewindow.bound(),
          rewindow.windows());
    }
    Rel.Order order = (Rel.Order) step;
    Set<Integer> read = with(used, order.keys().stream().map(Rel.SortKey::value).toList());
    return new Rel.Order(pruned(order.input(), read), order.keys(), order.offset(), order.limit());
  }

  private void noteDropped(LogicalGather before, LogicalGather after) {
    Stream<Expr> keys = before.keys().stream().filter(key -> !after.keys().contains(key));
    Stream<Expr> measured =
        before.measures().stream()
            .filter(each -> !after.measures().contains(each))
            .map(Measure::argument);
    String fields =
        Stream.concat(keys, measured)
            .flatMap(formula -> formula.inputs().stream())
            .distinct()
            .map(place -> before.scan().text().of(Expr.input(place)))
            .filter(name -> !name.endsWith("." + TablePlan.UNUSED_TIME))
            .collect(Collectors.joining(", "));
    if (!fields.isEmpty()) {
      notes.add(NAME, "columns made of %s reach no result, and are dropped".formatted(fields));
    }
  }

  private Rel.Side pruned(Rel.Side side, int offset, Set<Integer> used) {
    return new Rel.Side(
        pruned(side.rows(), within(used, offset, side.width())), side.width(), side.kept());
  }

  private static List<Measure> kept(List<Measure> measures, int keys, Set<Integer> used) {
    return kept(measures, Rel.BOUNDS + keys, used, unused -> new Measure(Measure.Kind.TOTAL, NULL));
  }

  private static <T> List<T> kept(
      List<T> items, int offset, Set<Integer> used, UnaryOperator<T> blank) {
    return IntStream.range(0, items.size())
        .mapToObj(i -> used.contains(offset + i) ? items.get(i) : blank.apply(items.get(i)))
        .toList();
  }

  private static Set<Integer> within(Set<Integer> places, int offset, int width) {
    return places.stream()
        .map(place -> place - offset)
        .filter(place -> place >= 0 && place < width)
        .collect(Collectors.toSet());
  }

  private static Set<Integer> with(Set<Integer> places, List<Expr> formulas) {
    Set<Integer> all = new HashSet<>(places);
    formulas.forEach(formula -> all.addAll(formula.inputs()));
    return all;
  }
}
