package io.secstream.testkit.differential;

import io.secstream.compiler.internal.Compilation;
import io.secstream.compiler.internal.rewrite.AggregatesAsSums;
import io.secstream.compiler.internal.rewrite.CommonFactors;
import io.secstream.compiler.internal.rewrite.CommonSubexpressions;
import io.secstream.compiler.internal.rewrite.CompositeFields;
import io.secstream.compiler.internal.rewrite.ConditionsDecidedByRanges;
import io.secstream.compiler.internal.rewrite.FewestSchemes;
import io.secstream.compiler.internal.rewrite.MaskedFilters;
import io.secstream.compiler.internal.rewrite.PackingLayout;
import io.secstream.protocol.internal.expr.Op;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.PlanJson;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Stage;
import io.secstream.protocol.internal.plan.Tier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Counts the cases that reach each part of the compiler, so that the test cannot go hollow. */
final class Coverage {
  private static final Pattern PLAN_NODE = Pattern.compile("\"(?:kind|op)\" : \"([\\w-]+)\"");

  private final Map<String, Integer> cases = new TreeMap<>();
  private int queries;
  private int queriesWithRows;
  private long rows;

  /** Each rewrite and each scheme that a query can have, and each kind of node in a plan. */
  static List<String> expected() {
    List<String> all =
        new ArrayList<>(
            List.of(
                AggregatesAsSums.NAME,
                CommonFactors.NAME,
                CommonSubexpressions.NAME,
                CompositeFields.NAME,
                ConditionsDecidedByRanges.NAME,
                FewestSchemes.NAME,
                MaskedFilters.NAME,
                PackingLayout.NAME,
                "plaintext",
                "canary",
                "cloud join",
                "trusted join",
                "cloud extreme"));
    Arrays.stream(Scheme.values())
        .filter(scheme -> !scheme.isMultiplicative() && scheme != Scheme.PANE)
        .forEach(scheme -> all.add(scheme.label()));
    all.addAll(List.of("partial-sums", "forward", "query", "pick-rows"));
    all.addAll(List.of("tumbling", "hopping", "calendar", "endless"));
    all.addAll(List.of("any", "among", "bound", "clear", "searches"));
    all.addAll(
        List.of("filter", "project", "repeat", "aggregate", "join", "lookup", "rewindow", "order"));
    Arrays.stream(Op.values()).forEach(op -> all.add(op.name()));
    return all;
  }

  void add(Compilation compilation) {
    Plan plan = compilation.plan();
    Set<String> reached = new HashSet<>();
    compilation.explanation().rewrites().forEach(entry -> reached.add(entry.rewrite()));
    PLAN_NODE
        .matcher(PlanJson.write(plan))
        .results()
        .forEach(node -> reached.add(node.group(1).equals("search") ? "searches" : node.group(1)));
    if (plan.plaintext()) {
      reached.add("plaintext");
    } else {
      plan.contracts().stream()
          .flatMap(contract -> contract.columns().stream())
          .forEach(column -> reached.add(column.key().scheme().label()));
      if (LeakAudit.holdsCanary(plan)) {
        reached.add("canary");
      }
    }
    for (Stage stage : plan.stages()) {
      for (Operator operator : stage.operators()) {
        if (!operator.tables().isEmpty()) {
          reached.add(stage.tier() == Tier.CLOUD ? "cloud join" : "trusted join");
        }
        if (operator instanceof Operator.PartialSums sums && !sums.extremes().isEmpty()) {
          reached.add("cloud extreme");
        }
      }
    }
    reached.forEach(part -> cases.merge(part, 1, Integer::sum));
  }

  void addQuery(int resultRows) {
    queries++;
    queriesWithRows += resultRows > 0 ? 1 : 0;
    rows += resultRows;
  }

  Set<String> reached() {
    return cases.keySet();
  }

  double shareOfQueriesWithRows() {
    return (double) queriesWithRows / queries;
  }

  @Override
  public String toString() {
    return "%d queries, %d with rows, %d rows; cases that reach: %s"
        .formatted(queries, queriesWithRows, rows, cases);
  }
}
