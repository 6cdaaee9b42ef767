package io.secstream.compiler.internal.logical;

import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.query.Measure;
import io.secstream.protocol.internal.window.Windowing;
import io.secstream.protocol.internal.window.Windows;
import io.secstream.schema.TableSchema;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The part of a query that reads a stream, before it is split between the tiers. */
public record LogicalGather(
    Scan scan,
    Windowing windows,
    Purpose purpose,
    Expr filter,
    List<Expr> keys,
    List<Measure> measures) {
  /** What the query wants of the readings. */
  public enum Purpose {
    /** The keys and measures of groups. */
    GROUPS,
    /** The rows of a window: every column is a key, and the one measure counts equal rows. */
    WINDOW_ROWS,
    /** Each row at once: the keys are the reading's time and the result's columns. */
    EACH_ROW
  }

  public LogicalGather {
    keys = List.copyOf(keys);
    measures = List.copyOf(measures);
  }

  /** All that the stream's pane must fit for this gather: its windows, and its tables' steps. */
  List<Windows> grids() {
    Stream<Duration> steps =
        scan.sides().stream()
            .flatMap(side -> Optional.ofNullable(side.table()).flatMap(TableSchema::step).stream());
    return Stream.concat(
            Stream.of(windows.grid()), steps.map(step -> new Windows(step, windows.grid().zone())))
        .toList();
  }

  public LogicalGather with(Expr newFilter, List<Expr> newKeys, List<Measure> newMeasures) {
    return new LogicalGather(scan, windows, purpose, newFilter, newKeys, newMeasures);
  }

  /** A copy in which every formula is changed. */
  public LogicalGather with(UnaryOperator<Expr> change) {
    return new LogicalGather(
        new Scan(scan.sides(), scan.joins().stream().map(join -> join.with(change)).toList()),
        windows,
        purpose,
        change.apply(filter),
        keys.stream().map(change).toList(),
        measures.stream().map(measure -> measure.with(change)).toList());
  }
}
