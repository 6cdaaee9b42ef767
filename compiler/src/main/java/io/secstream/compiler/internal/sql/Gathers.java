package io.secstream.compiler.internal.sql;

import static io.secstream.protocol.internal.expr.Expr.Literal.ONE;
import static java.util.Objects.requireNonNull;

import io.secstream.compiler.internal.logical.LogicalGather;
import io.secstream.compiler.internal.typing.Typing;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.query.Measure;
import io.secstream.protocol.internal.query.Rel;
import io.secstream.protocol.internal.window.HoppingWindows;
import io.secstream.protocol.internal.window.Windowing;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The scans of one query, and the steps that turn them into rows of the trusted tier. */
final class Gathers {
  private final List<LogicalGather> gathers = new ArrayList<>();

  List<LogicalGather> toList() {
    return List.copyOf(gathers);
  }

  /**
   * The relation's rows in the trusted tier, with its columns in their places. It must have
   * windows.
   */
  Relation computed(Relation relation) {
    if (!(relation.body() instanceof Relation.Scanned scanned)) {
      return relation;
    }
    int width = relation.types().width();
    Map<Boolean, List<Expr>> byBounds =
        scanned.filter().conjuncts().stream()
            .collect(Collectors.partitioningBy(Gathers::readsBounds));
    Measure count = new Measure(Measure.Kind.TOTAL, ONE);
    Rel groups =
        add(
            new LogicalGather(
                scanned.scan(),
                requireNonNull(relation.windows()),
                LogicalGather.Purpose.WINDOW_ROWS,
                Expr.allOf(requireNonNull(byBounds.get(false))),
                IntStream.range(Rel.BOUNDS, width).mapToObj(Expr::input).toList(),
                List.of(count)));
    Typing types = relation.types().plus(List.of(relation.types().of(count)));
    return new Relation(
            new Relation.Computed(new Rel.Repeat(groups, width)),
            relation.windows(),
            types,
            relation.columns())
        .where(Expr.allOf(requireNonNull(byBounds.get(true))));
  }

  Rel rowsOf(Relation relation) {
    return ((Relation.Computed) computed(relation).body()).rows();
  }

  /**
   * The relation in new windows, by {@code time}: the time of readings that have none yet, or a
   * bound. Its old bounds become ordinary columns.
   */
  Relation rewindowed(Relation relation, Expr time, Windowing windows) {
    if (relation.windows() == null) {
      return new Relation(relation.body(), windows, relation.types(), relation.columns());
    }
    Relation inner = computed(relation);
    return new Relation(
        new Relation.Computed(
            new Rel.Rewindow(rowsOf(inner), ((Expr.Input) time).place(), windows)),
        windows,
        Typing.ofBounds().plus(inner.types().row()),
        inner.shiftedColumns(Rel.BOUNDS));
  }

  /** Rows of the keys and then the measures of each group. */
  Rel grouped(Relation relation, List<Expr> keys, List<Measure> measures) {
    if (!(relation.body() instanceof Relation.Scanned scanned)) {
      return new Rel.Aggregate(rowsOf(relation), keys, measures);
    }
    List<Expr> conditions = new ArrayList<>(scanned.filter().conjuncts());
    List<Expr> ofWindow =
        conditions.stream()
            .filter(
                each ->
                    readsBounds(each)
                        && each.inputs().stream().allMatch(place -> place < Rel.BOUNDS))
            .toList();
    conditions.removeAll(ofWindow);
    // A slice of hopping windows is in several, so it has no one pair of bounds.
    if (relation.windows() instanceof HoppingWindows
        && Stream.of(conditions, keys, measures.stream().map(Measure::argument).toList())
            .flatMap(List::stream)
            .anyMatch(Gathers::readsBounds)) {
      return new Rel.Aggregate(rowsOf(relation), keys, measures);
    }
    LogicalGather gather =
        new LogicalGather(
            scanned.scan(),
            requireNonNull(relation.windows()),
            LogicalGather.Purpose.GROUPS,
            Expr.allOf(conditions),
            keys,
            measures);
    Rel groups =
        measures.stream().allMatch(measure -> measure.kind().merges())
            ? add(gather)
            : inTwoLevels(gather);
    return ofWindow.isEmpty() ? groups : new Rel.Filter(groups, Expr.allOf(ofWindow));
  }

  Rel add(LogicalGather gather) {
    gathers.add(gather);
    return new Rel.Groups(gathers.size() - 1);
  }

  /** What must be distinct is first one more key. Those finer groups are then grouped again. */
  private Rel inTwoLevels(LogicalGather gather) {
    List<Measure> merging =
        gather.measures().stream().filter(measure -> measure.kind().merges()).toList();
    List<Expr> keys =
        Stream.concat(
                gather.keys().stream(),
                gather.measures().stream()
                    .filter(measure -> !measure.kind().merges())
                    .map(Measure::argument))
            .distinct()
            .toList();
    List<Measure> again = new ArrayList<>();
    for (Measure measure : gather.measures()) {
      int place =
          measure.kind().merges()
              ? keys.size() + merging.indexOf(measure)
              : keys.indexOf(measure.argument());
      again.add(new Measure(measure.kind(), Expr.input(Rel.BOUNDS + place)));
    }
    return new Rel.Aggregate(
        add(gather.with(gather.filter(), keys, merging)),
        gather.keys().stream().map(key -> Expr.input(Rel.BOUNDS + keys.indexOf(key))).toList(),
        again);
  }

  static boolean readsBounds(Expr formula) {
    return formula.inputs().stream().anyMatch(place -> place < Rel.BOUNDS);
  }
}
