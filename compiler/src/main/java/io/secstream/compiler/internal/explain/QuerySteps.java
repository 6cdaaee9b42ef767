package io.secstream.compiler.internal.explain;

import io.secstream.compiler.internal.typing.Conditions;
import io.secstream.compiler.internal.typing.FormulaText;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.expr.Op;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Source;
import io.secstream.protocol.internal.query.Gather;
import io.secstream.protocol.internal.query.Measure;
import io.secstream.protocol.internal.query.Query;
import io.secstream.protocol.internal.query.Rel;
import io.secstream.protocol.internal.query.TableJoin;
import io.secstream.protocol.internal.window.EndlessWindow;
import io.secstream.protocol.internal.window.Windowing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Says what the trusted tier does for a query. A plan knows values only by their places, so each
 * step also gives the names of its rows' values to the next.
 */
final class QuerySteps {
  private static final List<String> BOUNDS = List.of("window_start", "window_end");

  /** A name is made of those before it, so unchecked it could double with each step. */
  private static final int MAX_NAME_LENGTH = 60;

  private final PlanView view;
  private final Operator operator;
  private final List<String> steps = new ArrayList<>();

  private QuerySteps(PlanView view, Operator operator) {
    this.view = view;
    this.operator = operator;
  }

  static List<String> of(PlanView view, Operator.RunQuery run) {
    Query query = run.query();
    QuerySteps account = new QuerySteps(view, run);
    var unused = account.rows(query.root(), query);
    account.steps.add(account.giving(query));
    return List.copyOf(account.steps);
  }

  static List<String> of(PlanView view, Operator.PickRows pick) {
    QuerySteps account = new QuerySteps(view, pick);
    var unused = account.opened(pick.gather());
    account.steps.add("gives a row for each, at once");
    return List.copyOf(account.steps);
  }

  private List<String> rows(Rel step, Query query) {
    if (step instanceof Rel.Groups groups) {
      return gathered(query.gathers().get(groups.gather()));
    } else if (step instanceof Rel.Join join) {
      List<String> left = side(join.left(), "left.", query);
      List<String> names = concat(BOUNDS, concat(left, side(join.right(), "right.", query)));
      steps.add(
          "%sjoins the two within each window, on %s"
              .formatted(
                  join.left().kept() || join.right().kept() ? "outer-" : "",
                  sql(join.condition(), names)));
      return names;
    }
    List<String> input = rows(((Rel.Unary) step).input(), query);
    if (step instanceof Rel.Filter filter) {
      steps.add("keeps rows where " + sql(filter.condition(), input));
    } else if (step instanceof Rel.Project project) {
      return concat(BOUNDS, names(project.outputs(), input));
    } else if (step instanceof Rel.Aggregate aggregate) {
      return grouped(aggregate.keys(), aggregate.measures(), input);
    } else if (step instanceof Rel.Lookup lookup) {
      return joined(lookup.join(), input);
    } else if (step instanceof Rel.Rewindow rewindow) {
      steps.add("gathers those rows for each " + Phrases.window(rewindow.windows()));
      return concat(BOUNDS, input);
    } else if (step instanceof Rel.Order order) {
      steps.add(ordering(order, input, query));
    }
    return input;
  }

  private List<String> side(Rel.Side side, String prefix, Query query) {
    return resized(rows(side.rows(), query), side.width()).stream()
        .map(name -> prefix + name)
        .toList();
  }

  private List<String> gathered(Gather gather) {
    List<String> row = opened(gather);
    if (!view.plan().hasSource(gather.stream())
        || view.cloudOperator(gather.feed()) instanceof Operator.Forward) {
      return grouped(gather.keys(), gather.measures(), row);
    }
    // The measures of partial sums read totals and extremes, which are named as such already.
    List<Expr> measures = gather.measures().stream().map(Measure::argument).toList();
    return concat(BOUNDS, names(concat(gather.keys(), measures), row));
  }

  /**
   * Tells how records are opened, joined and filtered, and gives the names of what is then known.
   */
  private List<String> opened(Gather gather) {
    if (!view.plan().hasSource(gather.stream())) {
      steps.add("takes each row of " + gather.stream());
      return selected(
          gather,
          resized(concat(BOUNDS, view.fieldsOfNode(gather.stream())), gather.layout().width()));
    }
    Operator feed = view.cloudOperator(gather.feed());
    boolean isOwn = feed.name().equals(operator.name()) && view.feedsOf(operator).size() == 1;
    String from = isOwn ? "" : " from " + feed.name();
    Gather.Layout layout = gather.layout();
    List<String> row = resized(BOUNDS, layout.width());
    row.set(layout.readings(), "COUNT(*)");
    List<SentColumn> cells = view.cellsOf(feed);
    for (int i = 0; i < cells.size(); i++) {
      row.set(layout.cells().get(i), cells.get(i).sql());
    }
    if (feed instanceof Operator.PartialSums sums) {
      CloudSteps cloud = new CloudSteps(view);
      layout.totals().forEach(total -> row.set(total.place(), cloud.total(sums, total)));
      for (int i = 0; i < sums.extremes().size(); i++) {
        int place = layout.cells().get(sums.keyColumns().size() + i);
        row.set(
            place, (sums.extremes().get(i).greatest() ? "MAX(" : "MIN(") + row.get(place) + ")");
      }
      steps.add("opens and merges the cloud's partial results" + from);
    } else {
      steps.add("opens each reading" + from);
    }
    return selected(gather, row);
  }

  private List<String> selected(Gather gather, List<String> row) {
    List<String> names = row;
    for (TableJoin join : gather.joins()) {
      names = joined(join, names);
    }
    if (!gather.filter().equals(Expr.Literal.TRUE)) {
      steps.add("keeps those where " + sql(gather.filter(), names));
    }
    return names;
  }

  private List<String> joined(TableJoin join, List<String> input) {
    SheetView table = view.sheet(join.table());
    List<String> names = resized(input, Math.max(input.size(), join.offset() + join.width()));
    for (int i = 0; i < join.width(); i++) {
      names.set(join.offset() + i, table.qualified(table.valueNames().get(i)));
    }
    steps.add(
        "%sjoins %s on %s"
            .formatted(join.outer() ? "outer-" : "", join.table(), sql(join.condition(), names)));
    return names;
  }

  private List<String> grouped(List<Expr> keys, List<Measure> measures, List<String> input) {
    List<String> by = names(keys, input);
    List<String> results = measures.stream().map(measure -> name(measure, input)).toList();
    List<String> usedKeys = used(by);
    steps.add(
        (used(results).isEmpty() ? "keeps one row" : "computes " + Phrases.and(used(results)))
            + " for each "
            + Phrases.and(concat(List.of("window"), usedKeys)));
    return concat(BOUNDS, concat(by, results));
  }

  private static String ordering(Rel.Order order, List<String> input, Query query) {
    List<String> parts = new ArrayList<>();
    if (!order.keys().isEmpty()) {
      StringJoiner keys = new StringJoiner(", ", "sorts by ", "");
      for (Rel.SortKey key : order.keys()) {
        Optional<String> alias =
            order.equals(query.root()) ? columnOf(key.value(), query) : Optional.empty();
        keys.add(
            alias.orElseGet(() -> sql(key.value(), input)) + (key.descending() ? " DESC" : ""));
      }
      parts.add(keys.toString());
    }
    if (order.offset() > 0) {
      parts.add("skips " + order.offset());
    }
    if (order.limit() < Long.MAX_VALUE) {
      parts.add("keeps the first " + order.limit());
    }
    return parts.isEmpty() ? "keeps all rows" : Phrases.and(parts);
  }

  /** The result column that has this value, but for its rounding. */
  private static Optional<String> columnOf(Expr value, Query query) {
    return IntStream.range(0, query.columns().size())
        .filter(
            i ->
                query.outputs().get(i).equals(value)
                    || (query.outputs().get(i) instanceof Expr.Call call
                        && call.op() == Op.ROUND
                        && call.operand(0).equals(value)))
        .mapToObj(query.columns()::get)
        .findFirst();
  }

  private String giving(Query query) {
    Windowing windows =
        query
            .root()
            .steps()
            .flatMap(step -> windowsSetBy(step, query).stream())
            .findFirst()
            .orElseThrow();
    if (windows instanceof EndlessWindow) {
      return "gives the rows so far " + Phrases.early(query.cadence());
    }
    List<Source> sources =
        operator.inputs().stream().filter(view.plan()::hasSource).map(view.plan()::source).toList();
    if (sources.isEmpty() || operator.inputs().stream().anyMatch(view.plan()::isReencrypted)) {
      return "gives the rows of each " + Phrases.window(windows) + ", once its input is complete";
    }
    Duration lateness = Collections.max(sources.stream().map(Source::lateness).toList());
    Duration corrections = Collections.max(sources.stream().map(Source::corrections).toList());
    List<String> times = new ArrayList<>();
    if (query.cadence().early()) {
      times.add(Phrases.early(query.cadence()) + " while it is open");
    }
    times.add(lateness.isZero() ? "at its end" : Phrases.duration(lateness) + " after its end");
    if (!corrections.isZero()) {
      times.add("again after late readings for " + Phrases.duration(corrections));
    }
    return "gives the rows of each " + Phrases.window(windows) + ", " + Phrases.and(times);
  }

  private static Optional<Windowing> windowsSetBy(Rel step, Query query) {
    if (step instanceof Rel.Groups groups) {
      return Optional.of(query.gathers().get(groups.gather()).windows());
    }
    return step instanceof Rel.Rewindow again ? Optional.of(again.windows()) : Optional.empty();
  }

  private static String name(Measure measure, List<String> input) {
    Expr argument = measure.argument();
    if (argument.equals(Expr.Literal.NULL)) {
      return "NULL";
    }
    String value = shortened(sql(argument, input));
    return switch (measure.kind()) {
      case TOTAL ->
          argument.equals(Expr.Literal.ONE)
              ? "COUNT(*)"
              : Conditions.indicated(argument)
                  .flatMap(Conditions::requiredValue)
                  .map(counted -> "COUNT(" + shortened(sql(counted, input)) + ")")
                  .orElse("SUM(" + value + ")");
      case MIN, MAX -> measure.kind() + "(" + value + ")";
      case DISTINCT_COUNT -> "COUNT(DISTINCT " + value + ")";
      case DISTINCT_TOTAL -> "SUM(DISTINCT " + value + ")";
    };
  }

  private static List<String> names(List<Expr> formulas, List<String> input) {
    return formulas.stream()
        .map(
            formula ->
                formula instanceof Expr.Call
                    ? "(" + shortened(sql(formula, input)) + ")"
                    : sql(formula, input))
        .toList();
  }

  /** What no result depends on is NULL. */
  private static List<String> used(List<String> names) {
    return names.stream().filter(name -> !name.equals("NULL")).distinct().toList();
  }

  private static String sql(Expr formula, List<String> names) {
    return new FormulaText(names).of(formula);
  }

  private static String shortened(String name) {
    return name.codePointCount(0, name.length()) <= MAX_NAME_LENGTH
        ? name
        : name.substring(0, name.offsetByCodePoints(0, MAX_NAME_LENGTH)) + "...";
  }

  private static List<String> resized(List<String> names, int width) {
    List<String> row = new ArrayList<>(names.subList(0, Math.min(width, names.size())));
    row.addAll(Collections.nCopies(width - row.size(), "NULL"));
    return row;
  }

  private static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
