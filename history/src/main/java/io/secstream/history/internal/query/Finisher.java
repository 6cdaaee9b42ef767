package io.secstream.history.internal.query;

import io.secstream.compiler.internal.logical.LogicalGather;
import io.secstream.compiler.internal.logical.LogicalQuery;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.history.HistoryException.Problem;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Span;
import io.secstream.protocol.internal.query.Cadence;
import io.secstream.protocol.internal.query.Gather;
import io.secstream.protocol.internal.query.Measure;
import io.secstream.protocol.internal.query.Query;
import io.secstream.protocol.internal.query.Rel;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Ranks;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.protocol.internal.window.EndlessWindow;
import io.secstream.protocol.internal.window.Windowing;
import io.secstream.protocol.internal.wire.TimeSpan;
import io.secstream.runtime.internal.query.ClearTables;
import io.secstream.runtime.internal.query.Opened;
import io.secstream.runtime.internal.query.QueryRunner;
import io.secstream.runtime.internal.stage.Watermarks;
import io.secstream.runtime.internal.table.Editions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a query's rows of what its gathers give, with the code that finishes a stream's windows.
 */
final class Finisher {
  /** A window's two bounds and a count come first in a gathered row. */
  private static final int FIRST_CELL = Rel.BOUNDS + 1;

  private static final int MAX_FAILED_SLICES = 100_000;

  private final LogicalQuery query;
  private final Consumer<Result> rows;
  private final QueryRunner runner;
  private final BiConsumer<String, Opened> intake;

  Finisher(LogicalQuery query, Consumer<Result> rows) {
    this.query = query;
    this.rows = rows;
    List<Gather> gathers =
        IntStream.range(0, query.gathers().size())
            .mapToObj(number -> merging(number, query.gathers().get(number)))
            .toList();
    ClearTables none =
        new ClearTables((table, edition) -> List.of(), new Editions(), (table, row) -> List.of());
    Query steps =
        new Query(gathers, query.root(), query.columns(), query.outputs(), Cadence.ON_CLOSE);
    runner =
        new QueryRunner(
            new Operator.RunQuery(query.name(), gathers.get(0).stream(), steps),
            Span.ALL,
            Duration.ZERO,
            none,
            revision -> {},
            rows);
    intake = runner.intake(gathers, none);
  }

  Contributions of(int gather) {
    return query.givesEachRow() ? new EachRow() : new Grouped(gather);
  }

  /** Gives the rows of all windows, in their order. */
  void finish() {
    runner.advance(Watermarks.END);
  }

  /**
   * The times whose entries can reach a window that the query's conditions on its bounds let
   * through.
   */
  TimeSpan timesOf(int gather) {
    ValueType time = new ValueType.Temporal(ValueType.Temporal.YEAR_1_MILLIS);
    List<Expr> conditions =
        query
            .root()
            .steps()
            .filter(
                step ->
                    step instanceof Rel.Filter filter
                        && filter.input().equals(new Rel.Groups(gather)))
            .flatMap(step -> ((Rel.Filter) step).condition().conjuncts().stream())
            .toList();
    IntFunction<Interval> bound =
        place ->
            conditions.stream()
                .flatMap(each -> Interval.leftBy(each, Expr.input(place), time).stream())
                .reduce(Interval.of(Ranks.of(time)), Interval::within);
    Interval starts = bound.apply(Rel.WINDOW_START);
    Interval ends = bound.apply(Rel.WINDOW_END);
    Windowing windows = query.gathers().get(gather).windows();
    if (conditions.isEmpty()
        || windows instanceof EndlessWindow
        || starts.isEmpty()
        || ends.isEmpty()) {
      return TimeCuts.ALL_TIME;
    }
    return TimeCuts.span(
        Math.max(
            starts.least().longValueExact(),
            windows.earliestOpenStartMillis(ends.least().longValueExact() - 1)),
        Math.min(
            windows.latestEndMillis(starts.greatest().longValueExact()),
            ends.greatest().equals(Ranks.of(time).range().max())
                ? Long.MAX_VALUE
                : ends.greatest().longValueExact()));
  }

  /** A gather whose records hold their keys and measures ready. */
  private static Gather merging(int number, LogicalGather logical) {
    int keys = logical.keys().size();
    int width = FIRST_CELL + keys + logical.measures().size();
    List<Integer> cells = IntStream.range(FIRST_CELL, width).boxed().toList();
    return new Gather(
        Integer.toString(number),
        logical.scan().stream().name(),
        logical.windows(),
        new Gather.Layout(width, Rel.BOUNDS, cells, List.of()),
        List.of(),
        Expr.Literal.TRUE,
        cells.subList(0, keys).stream().map(Expr::input).toList(),
        IntStream.range(0, logical.measures().size())
            .mapToObj(
                i ->
                    new Measure(
                        logical.measures().get(i).kind(), Expr.input(FIRST_CELL + keys + i)))
            .toList());
  }

  /** The gather's keys are the time and then the columns. */
  private final class EachRow implements Contributions {
    @Override
    public void add(long timeMillis, long entry, List<Value> values) {
      rows.accept(
          new Result(
              query.name(),
              timeMillis,
              List.of(Value.of(entry)),
              0,
              values.subList(1, values.size()),
              null));
    }

    @Override
    public void fail(TimeSpan span, long entry, String reason) {
      rows.accept(
          new Result(
              query.name(), span.getFromMillis(), List.of(Value.of(entry)), 0, List.of(), reason));
    }
  }

  private final class Grouped implements Contributions {
    private final String feed;
    private final LogicalGather gather;

    Grouped(int number) {
      feed = Integer.toString(number);
      gather = query.gathers().get(number);
    }

    @Override
    public void add(long timeMillis, long entry, List<Value> values) {
      intake.accept(feed, new Opened(timeMillis, 1, new ArrayList<>(values), List.of(), null));
    }

    /** It may belong to any group of any slice that meets its pane. */
    @Override
    public void fail(TimeSpan span, long entry, String reason) {
      List<@Nullable Value> unknown =
          Collections.<@Nullable Value>nCopies(
              gather.keys().size() + gather.measures().size(), null);
      int slices = 0;
      for (long time = span.getFromMillis();
          time < span.getUntilMillis();
          time = gather.windows().sliceOf(time).endMillis()) {
        if (++slices > MAX_FAILED_SLICES) {
          throw Problem.FAILED.because(reason);
        }
        intake.accept(feed, new Opened(time, 1, unknown, List.of(), reason));
      }
    }
  }
}
