package io.secstream.compiler.internal.explain;

import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Slot;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.query.Extreme;
import io.secstream.protocol.internal.query.Gather;
import io.secstream.protocol.internal.query.Selection;
import io.secstream.protocol.internal.window.EndlessWindow;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Says what the cloud does for a query, or for a vertex that it may not run. */
record CloudSteps(PlanView view) {
  List<String> of(Operator.PartialSums sums) {
    List<String> results = new ArrayList<>(List.of("COUNT(*)"));
    view.operators(Tier.TRUSTED).stream()
        .flatMap(trusted -> trusted.gathers().stream())
        .filter(gather -> gather.feed().equals(sums.name()))
        .flatMap(gather -> gather.layout().totals().stream())
        .map(total -> total(sums, total))
        .distinct()
        .forEach(results::add);
    sums.extremes().forEach(extreme -> results.add(extreme(sums, extreme)));
    List<String> groups = new ArrayList<>(keys(sums));
    if (sums.byPane()) {
      groups.add(0, Phrases.duration(view.sheet(sums.stream()).contract().pane()) + " pane");
    } else if (!(sums.windows() instanceof EndlessWindow)) {
      groups.add(0, Phrases.slice(sums.windows()));
    }
    List<String> steps = selecting(sums);
    steps.add(
        "computes "
            + Phrases.and(results)
            + (groups.isEmpty() ? " over all time" : " for each " + Phrases.and(groups)));
    if (sums.cadence().early()) {
      steps.add("sends open windows' results " + Phrases.early(sums.cadence()));
    }
    return serving(sums, steps);
  }

  List<String> of(Operator.Forward forward) {
    List<String> values = view.cellsOf(forward).stream().map(SentColumn::sql).distinct().toList();
    List<String> steps = selecting(forward);
    steps.add(
        "passes on each "
            + view.sheet(forward.stream()).unit()
            + (values.isEmpty() ? "" : "'s " + Phrases.and(values)));
    return serving(forward, steps);
  }

  List<String> of(Operator.Relay relay) {
    SheetView sheet = view.sheet(relay.stream());
    List<String> values =
        relay.columns().stream().map(place -> sheet.column(place).sql()).distinct().toList();
    return List.of(
        "hands each reading's %s to every partition of %s"
            .formatted(Phrases.and(values), relay.target()));
  }

  /** What partial sums are kept apart by. A table's sealed value stands for its row. */
  List<String> keys(Operator.PartialSums sums) {
    return sums.keyColumns().stream()
        .map(key -> view.column(sums, key))
        .map(
            column ->
                column.sheet().isTable() && column.scheme() == Scheme.RANDOM
                    ? "row of " + column.sheet().name()
                    : column.sql())
        .distinct()
        .toList();
  }

  String total(Operator.PartialSums sums, Gather.Total total) {
    Column column = view.sheet(sums.stream()).column(sums.sumColumns().get(total.sum())).column();
    Slot slot = ((Column.Packed) column).slots().get(total.slot());
    return (slot.content() == Slot.Content.PRESENCE ? "COUNT(" : "SUM(") + slot.field() + ")";
  }

  private String extreme(Operator.PartialSums sums, Extreme extreme) {
    String value = view.sheet(sums.stream()).column(extreme.column()).sql();
    return (extreme.greatest() ? "MAX(" : "MIN(") + value + ")";
  }

  private List<String> selecting(Operator operator) {
    List<String> steps = new ArrayList<>();
    for (Selection.Lookup lookup : PlanView.selectionOf(operator).lookups()) {
      StringJoiner keys = new StringJoiner(" AND ");
      for (int i = 0; i < lookup.probes().size(); i++) {
        SentColumn key = view.sheet(lookup.table()).column(lookup.keyColumns().get(i));
        keys.add(view.column(operator, lookup.probes().get(i)).sql() + " = " + key.sql());
      }
      steps.add("joins " + lookup.table() + " on " + keys);
    }
    CheckText.of(view, operator).ifPresent(check -> steps.add("keeps readings where " + check));
    return steps;
  }

  private List<String> serving(Operator operator, List<String> steps) {
    List<String> served = view.servedBy(operator);
    if (served.size() > 1) {
      steps.add("serves " + Phrases.and(served));
    }
    return List.copyOf(steps);
  }
}
