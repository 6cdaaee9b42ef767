package io.secstream.compiler.internal.planner;

import io.secstream.compiler.internal.logical.LogicalGather;
import io.secstream.compiler.internal.logical.LogicalQuery;
import io.secstream.compiler.internal.logical.Scan;
import io.secstream.compiler.internal.rewrite.CommonSubexpressions;
import io.secstream.compiler.internal.rewrite.RewriteLog;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.query.Gather;
import io.secstream.protocol.internal.query.Query;
import io.secstream.protocol.internal.query.Rel;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.protocol.internal.window.EndlessWindow;
import io.secstream.protocol.internal.window.HoppingWindows;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;

/** Gives one query its cloud operators and its trusted one. */
final class QueryPlanner {
  private final LogicalQuery query;
  private final RewriteLog.Notes notes;
  private final List<GatherSplit> splits;

  private final Links links;

  QueryPlanner(LogicalQuery query, Links links, RewriteLog.Notes notes) {
    this.links = links;
    this.query = query;
    this.notes = notes;
    this.splits = query.gathers().stream().map(this::split).toList();
  }

  private GatherSplit split(LogicalGather gather) {
    return links
        .trustedReason(gather.scan().stream().name())
        .map(reason -> RowGathers.split(gather, reason))
        .orElseGet(() -> GatherSplitter.split(gather, notes));
  }

  /** Notes what the query will ask of each stream and table. */
  void announce(
      Function<String, FieldTypes> types,
      Function<String, QueryColumns> needs,
      JoinFamilies joins) {
    for (GatherSplit split : splits) {
      Scan scan = split.logical().scan();
      IntFunction<JoinFamilies.Member> member =
          place ->
              new JoinFamilies.Member(
                  scan.sides().get(scan.sideOf(place)).name(), scan.fieldAt(place).name());
      IntFunction<ValueType> type = place -> ValueType.of(scan.fieldAt(place));
      split.cloud().cloudKeys().stream()
          .flatMap(List::stream)
          .forEach(
              pair ->
                  joins.join(
                      member.apply(pair.probe()),
                      type.apply(pair.probe()),
                      member.apply(pair.key()),
                      type.apply(pair.key())));
      var unused = new GatherBinder(split, types, needs, new ArrayList<>()).bind(query.cadence());
    }
  }

  void plan(
      Function<String, FieldTypes> types,
      Function<String, QueryColumns> columns,
      CommonSubexpressions shared,
      PlanParts parts) {
    List<Gather> gathers = new ArrayList<>();
    for (GatherSplit split : splits) {
      if (links.inClear().containsKey(split.logical().scan().stream().name())) {
        gathers.add(RowGathers.bind(split, columns));
      } else {
        GatherBinder.Bound bound =
            new GatherBinder(split, types, columns, parts.constants()).bind(query.cadence());
        String name = gathers.isEmpty() ? query.name() : query.name() + "#" + (gathers.size() + 1);
        // Two totals over all time may begin at different upgrades, which one sum could not show.
        String feed =
            split.logical().windows() instanceof EndlessWindow
                ? shared.keepApart(bound.cloud().apply(name))
                : shared.share(name, bound.cloud(), notes);
        gathers.add(bound.trusted().apply(feed));
      }
      Optional.ofNullable(split.forwardReason())
          .ifPresent(reason -> parts.trustedReasons().putIfAbsent(query.name(), reason));
    }
    query
        .lookedUp()
        .forEach(
            (table, fields) ->
                fields.forEach(
                    place ->
                        columns
                            .apply(table)
                            .carried(types.apply(table).fieldFor(Expr.input(place)))));
    Gather first = gathers.get(0);
    if (!keepsSlicesApart(gathers)) {
      gathers.forEach(gather -> parts.pinned().add(gather.feed()));
    }
    parts
        .trusted()
        .add(
            query.givesEachRow()
                ? new Operator.PickRows(query.name(), first.stream(), first, query.columns())
                : new Operator.RunQuery(
                    query.name(),
                    first.stream(),
                    new Query(
                        gathers, query.root(), query.columns(), query.outputs(), query.cadence())));
  }

  /**
   * Whether each window needs only records of its own start, which can then go to any partition.
   */
  private boolean keepsSlicesApart(List<Gather> gathers) {
    return gathers.size() == 1
        && gathers.get(0).joins().isEmpty()
        && !(gathers.get(0).windows() instanceof HoppingWindows)
        && query.root().steps().noneMatch(Rel.Rewindow.class::isInstance);
  }
}
