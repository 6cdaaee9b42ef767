package io.secstream.cli.internal.chart;

import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.query.Query;
import io.secstream.protocol.internal.query.Rel;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the result columns that name a row's group, so that a numeric id is not plotted as an
 * amount.
 */
final class GroupColumns {
  private GroupColumns() {}

  static Set<String> of(Plan plan, String node) {
    return plan.nodes().stream()
        .filter(operator -> operator.name().equals(node))
        .flatMap(operator -> of(plan, operator))
        .collect(Collectors.toSet());
  }

  private static Stream<String> of(Plan plan, Operator operator) {
    if (operator instanceof Operator.RunQuery run) {
      Query query = run.query();
      return IntStream.range(0, query.columns().size())
          .filter(column -> readsOnlyKeys(query, query.root(), query.outputs().get(column)))
          .mapToObj(query.columns()::get);
    }
    Stream<String> devices =
        plan.contracts().stream().flatMap(contract -> Stream.ofNullable(contract.deviceField()));
    return Stream.concat(
        devices, operator.vertexCode().stream().flatMap(code -> code.keyFields().stream()));
  }

  private static boolean readsOnlyKeys(Query query, Rel rows, Expr formula) {
    return formula.inputs().stream().anyMatch(place -> place >= Rel.BOUNDS)
        && formula.inputs().stream()
            .allMatch(place -> place < Rel.BOUNDS || isKey(query, rows, place));
  }

  private static boolean isKey(Query query, Rel rows, int place) {
    int column = place - Rel.BOUNDS;
    if (rows instanceof Rel.Groups groups) {
      return column < query.gathers().get(groups.gather()).keys().size();
    } else if (rows instanceof Rel.Aggregate aggregate) {
      return column < aggregate.keys().size();
    } else if (rows instanceof Rel.Project project) {
      return readsOnlyKeys(query, project.input(), project.outputs().get(column));
    }
    return (rows instanceof Rel.Filter || rows instanceof Rel.Order)
        && isKey(query, ((Rel.Unary) rows).input(), place);
  }
}
