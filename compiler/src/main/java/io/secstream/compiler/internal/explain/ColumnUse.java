package io.secstream.compiler.internal.explain;

import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.query.Check;
import io.secstream.protocol.internal.query.ColumnRef;
import io.secstream.protocol.internal.query.Selection;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** Something that a cloud operator does with a column, beyond adding it or passing it on. */
record ColumnUse(SentColumn column, Purpose purpose, Operator operator) {
  enum Purpose {
    GROUP,
    FILTER,
    JOIN,
    EXTREME,
    VERTEX
  }

  static List<ColumnUse> all(PlanView view) {
    List<ColumnUse> uses = new ArrayList<>();
    for (Operator operator : view.operators(Tier.CLOUD)) {
      BiConsumer<ColumnRef, Purpose> use =
          (column, purpose) ->
              uses.add(new ColumnUse(view.column(operator, column), purpose, operator));
      Selection selection = PlanView.selectionOf(operator);
      Check.columnsOf(selection.check()).forEach(column -> use.accept(column, Purpose.FILTER));
      for (int i = 0; i < selection.lookups().size(); i++) {
        Selection.Lookup lookup = selection.lookups().get(i);
        lookup.probes().forEach(probe -> use.accept(probe, Purpose.JOIN));
        for (int key : lookup.keyColumns()) {
          use.accept(new ColumnRef(i + 1, key), Purpose.JOIN);
        }
      }
      if (operator instanceof Operator.PartialSums sums) {
        sums.keyColumns().forEach(key -> use.accept(key, Purpose.GROUP));
        sums.extremes()
            .forEach(extreme -> use.accept(new ColumnRef(0, extreme.column()), Purpose.EXTREME));
      } else if (operator instanceof Operator.RunVertex vertex) {
        vertex.code().inputs().stream()
            .flatMap(input -> input.columns().stream())
            .forEach(place -> use.accept(new ColumnRef(0, place), Purpose.VERTEX));
      }
    }
    return List.copyOf(uses);
  }
}
