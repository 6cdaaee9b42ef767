package io.secstream.compiler.internal.planner;

import static java.util.Objects.requireNonNull;

import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.compiler.internal.diagnostic.Mends;
import io.secstream.compiler.internal.logical.LogicalApp;
import io.secstream.compiler.internal.logical.LogicalVertex;
import io.secstream.compiler.internal.rewrite.RewriteLog;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.schema.StreamSchema;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Decides, for each node that others read, between finishing in the trusted tier and re-encrypting.
 * It goes downstream, plans the app both ways, and takes the plan that costs the trusted tier less.
 */
public final class LinkPlanner {
  private final SecTopology topology;
  private final LogicalApp app;
  private final Function<RewriteLog, AppPlanner> planners;
  private final Map<String, Double> rates = new HashMap<>();

  /** {@code planners} gives a planner that notes its rewrites in a log. */
  public LinkPlanner(
      SecTopology topology, LogicalApp app, Function<RewriteLog, AppPlanner> planners) {
    this.topology = topology;
    this.app = app;
    this.planners = planners;
  }

  public PlanParts plan(RewriteLog log) {
    requireKnownNames();
    estimateRates();
    Links links = new Links(Map.of(), Map.of());
    for (String node : app.graph().readNodes()) {
      links = links.inClear(node, "");
    }
    for (String node : app.graph().readNodes()) {
      links = decide(node, links);
    }
    return planners.apply(log).plan(app, links);
  }

  private Links decide(String node, Links links) {
    Boolean wanted = topology.reencryptions().get(node);
    Optional<String> obstacle = obstacle(node, links);
    if (obstacle.isPresent() && Boolean.TRUE.equals(wanted)) {
      throw new InvalidAppException(
          "'" + node + "'",
          "its rows cannot be re-encrypted: %s; change that, or drop reencrypt()"
              .formatted(obstacle.get()));
    } else if (obstacle.isPresent()) {
      return links.inClear(node, obstacle.get());
    } else if (wanted != null) {
      return wanted
          ? links.reencrypting(node, "the app asks for re-encryption")
          : links.inClear(node, "the app rules that out");
    } else if (!rates.containsKey(node)) {
      return links.inClear(node, "the app declares no rate() to weigh that by, and no reencrypt()");
    }
    return weigh(node, links);
  }

  private Links weigh(String vertex, Links links) {
    TrustedCost cost = new TrustedCost(rates, app.graph().downstreamOf(vertex));
    double finishing = cost.microsPerSecond(trial(links));
    double reencrypting;
    try {
      reencrypting = cost.microsPerSecond(trial(links.reencrypting(vertex, "")));
    } catch (InvalidAppException e) {
      return links.inClear(vertex, "the cloud could not run its readers: " + e.getMessage());
    }
    String reason =
        "at %s rows a second, re-encrypting costs the trusted tier about %s ms a second, and finishing there %s"
            .formatted(
                rough(requireNonNull(rates.get(vertex))),
                rough(reencrypting / 1000),
                rough(finishing / 1000));
    return reencrypting < finishing
        ? links.reencrypting(vertex, reason)
        : links.inClear(vertex, reason);
  }

  /** The cloud may get back only rows whose number and times it knows already. */
  private Optional<String> obstacle(String node, Links links) {
    Optional<LogicalVertex> vertex = app.vertex(node);
    if (vertex.isEmpty()) {
      return Optional.of("it is a query, and the cloud may not learn how many rows it gives");
    } else if (trial(links).cloud().stream()
        .noneMatch(step -> step instanceof Operator.RunVertex && step.name().equals(node))) {
      return Optional.of(
          "it runs in the trusted tier, and the cloud may not learn how many rows it emits");
    }
    return vertex
        .filter(LogicalVertex::hasCombiner)
        .map(same -> "it has a combiner, and the cloud may not learn which of its rows merge");
  }

  private PlanParts trial(Links links) {
    return planners.apply(new RewriteLog()).plan(app, links);
  }

  /**
   * Unless it is declared, a node gives a row for each that it gets; with a combiner, one a step.
   */
  private void estimateRates() {
    rates.putAll(topology.rates());
    for (String node : app.graph().order()) {
      Double incoming = rates.get(app.graph().inputsOf(node).get(0));
      if (incoming != null) {
        rates.putIfAbsent(
            node,
            app.vertex(node)
                .filter(LogicalVertex::hasCombiner)
                .map(vertex -> Math.min(incoming, TrustedCost.perSecond(vertex.steps().size())))
                .orElse(incoming));
      }
    }
  }

  private void requireKnownNames() {
    List<String> names =
        Stream.concat(
                topology.streams().stream().map(StreamSchema::name), app.graph().order().stream())
            .toList();
    requireAmong(
        topology.rates().keySet(), names, "rate() names '%s', which is no stream, query or vertex");
    requireAmong(
        topology.reencryptions().keySet(),
        app.graph().readNodes(),
        "reencrypt() names '%s', which is no vertex that another node reads");
  }

  private void requireAmong(Set<String> written, List<String> known, String complaint) {
    for (String name : new TreeSet<>(written)) {
      if (!known.contains(name)) {
        throw new InvalidAppException(
            "app '" + topology.name() + "'",
            complaint.replace("%s", name)
                + "; "
                + (known.isEmpty() ? "drop it" : Mends.choose(name, known)));
      }
    }
  }

  private static String rough(double number) {
    return BigDecimal.valueOf(Math.min(number, Double.MAX_VALUE))
        .round(new MathContext(3))
        .stripTrailingZeros()
        .toPlainString();
  }
}
