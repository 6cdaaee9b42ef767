package io.secstream.compiler.internal.upgrade;

import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.compiler.internal.Inheritance;
import io.secstream.compiler.internal.TopologyCompiler;
import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.compiler.internal.logical.LogicalQuery;
import io.secstream.protocol.internal.plan.Life;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Plan;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Settles which queries and vertices of the running plan go on, which only finish their windows,
 * and which end at once, and compiles the app with those that finish.
 */
final class Handover {
  private final Plan running;
  private final CompileOptions options;
  private final SecTopology topology;
  private final Situation situation;

  /** By the running lives' names: what those that go on or finish are called in the next plan. */
  private final Map<String, String> heirs = new LinkedHashMap<>();

  private final Map<String, Inheritance.Leaving> leaving = new LinkedHashMap<>();

  /** Why those that end at once must. */
  private final Map<String, String> obstacles = new HashMap<>();

  private Plan next;
  private Map<String, String> routes = Map.of();

  Handover(Plan running, CompileOptions options, SecTopology topology, Situation situation) {
    this.running = running;
    this.options = options;
    this.topology = topology;
    this.situation = situation;
    for (Life life : running.lives()) {
      if (!isOver(life) && !isUnsettled(life)) {
        propose(life);
      }
    }
    // Dropping one that leaves may change the contracts, and so what the others can keep.
    do {
      next = compile();
    } while (dropIncompatible());
  }

  /** Without its lineage. */
  Plan next() {
    return next;
  }

  CompileOptions options() {
    return options.with(
        new Inheritance(
            Inheritance.QuerySource.allOf(topology),
            List.copyOf(leaving.values()),
            List.copyOf(heirs.values())));
  }

  CompileOptions runningOptions() {
    return options;
  }

  /** Whether the app is as it was, and no query that was leaving is over. */
  boolean compilesToTheRunningPlan() {
    return running.isVersionOf(next)
        && running.isVersionOf(TopologyCompiler.compile(topology, options).plan());
  }

  Map<String, String> routes() {
    return routes;
  }

  /** What a running life is called in the next plan, if it has a place there. */
  Optional<String> heirOf(Life life) {
    return Optional.ofNullable(heirs.get(life.name()));
  }

  Optional<String> obstacleOf(Life life) {
    return Optional.ofNullable(obstacles.get(life.name()));
  }

  /** Whether all its windows are final. */
  boolean isOver(Life life) {
    long corrections =
        running.sources().stream()
            .mapToLong(source -> source.corrections().toMillis())
            .max()
            .orElse(0);
    long until = life.panes().untilMillis();
    return until != Long.MAX_VALUE && until + corrections <= situation.watermarkMillis();
  }

  /** Whether it may lack readings from before its upgrade, and so must begin again. */
  boolean isUnsettled(Life life) {
    return life.catchesUp()
        && (life.born() > situation.versionInForce()
            || (life.born() == running.version() && situation.catchingUp()));
  }

  private void propose(Life life) {
    Operator node = running.node(life.name());
    if (node.vertexCode().isPresent()) {
      if (topology.vertices().stream().anyMatch(vertex -> vertex.name().equals(life.name()))) {
        heirs.put(life.name(), life.name());
      } else {
        obstacles.put(life.name(), "it is removed");
      }
      return;
    }
    Inheritance.Leaving earlier =
        options.inheritance().leaving().stream()
            .filter(query -> query.name().equals(life.name()))
            .findFirst()
            .orElse(
                new Inheritance.Leaving(
                    life.leavingName(), life.result(), options.inheritance().queries()));
    LogicalQuery before;
    try {
      before = TopologyCompiler.logical(topology, earlier);
    } catch (InvalidAppException e) {
      obstacles.put(life.name(), "its text does not fit the new streams and tables");
      return;
    }
    if (life.name().equals(life.result()) && isStillDefinedAs(life.name(), before)) {
      heirs.put(life.name(), life.name());
    } else if (new Boundaries(running, node).isEndless()) {
      obstacles.put(life.name(), "its one window never ends");
    } else if (!node.inputs().stream()
        .allMatch(input -> running.hasSource(input) && !running.isReencrypted(input))) {
      obstacles.put(life.name(), "it reads a vertex, and so cannot run beside its successor");
    } else if (!situation.isUnused()) {
      heirs.put(life.name(), earlier.name());
      leaving.put(life.name(), earlier);
    }
  }

  private boolean isStillDefinedAs(String name, LogicalQuery before) {
    List<Inheritance.QuerySource> queries = Inheritance.QuerySource.allOf(topology);
    return queries.stream().anyMatch(query -> query.name().equals(name))
        && before.meansTheSameAs(
            TopologyCompiler.logical(topology, new Inheritance.Leaving(name, name, queries)));
  }

  private Plan compile() {
    Plan plan =
        TopologyCompiler.compile(topology, options()).plan().inGeneration(running.generation());
    return Set.copyOf(plan.contracts()).equals(Set.copyOf(running.contracts()))
        ? plan
        : plan.inGeneration(running.generation() + 1);
  }

  /** Returns whether there was any. Lives are in the order in which rows flow. */
  private boolean dropIncompatible() {
    Compatibility compatibility = new Compatibility(running, next);
    Set<String> nodes = running.lives().stream().map(Life::name).collect(Collectors.toSet());
    for (Map.Entry<String, String> heir : heirs.entrySet()) {
      Operator before = running.node(heir.getKey());
      Optional<String> obstacle =
          before.inputs().stream()
              .filter(input -> nodes.contains(input) && !input.equals(heirs.get(input)))
              .findFirst()
              .map(input -> "it reads '" + input + "', which does not carry over")
              .or(() -> compatibility.obstacle(before, next.node(heir.getValue())));
      if (obstacle.isPresent()) {
        obstacles.put(heir.getKey(), obstacle.get());
        leaving.remove(heir.getKey());
        heirs.remove(heir.getKey());
        return true;
      }
    }
    routes = compatibility.routes();
    return false;
  }
}
