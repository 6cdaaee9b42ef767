package io.secstream.compiler.internal.upgrade;

import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Stage;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.plan.VertexCode;
import io.secstream.protocol.internal.query.Gather;
import io.secstream.protocol.internal.query.Measure;
import io.secstream.protocol.internal.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Whether a node of the next plan can go on from the state of one of the running plan. */
final class Compatibility {
  private final Plan running;
  private final Plan next;

  /** For each feed of the next plan, the name that picks its trusted partition. */
  private final Map<String, String> routes = new TreeMap<>();

  Compatibility(Plan running, Plan next) {
    this.running = running;
    this.next = next;
  }

  /** Those that the nodes found compatible so far need. */
  Map<String, String> routes() {
    Map<String, String> renamed = new TreeMap<>(routes);
    renamed.entrySet().removeIf(route -> route.getKey().equals(route.getValue()));
    return renamed;
  }

  /** Why not, for two definitions of the same query, or for two vertices. */
  Optional<String> obstacle(Operator before, Operator after) {
    if (before.getClass() != after.getClass() || !before.inputs().equals(after.inputs())) {
      return Optional.of("its inputs or its tier change");
    }
    return (before.vertexCode().isPresent() ? ofVertex(before, after) : ofQuery(before, after))
        .or(() -> ofPlacement(before, after));
  }

  private Optional<String> ofQuery(Operator before, Operator after) {
    for (String stream : before.inputs()) {
      if (running.hasSource(stream) != next.hasSource(stream)) {
        return Optional.of("its inputs or its tier change");
      }
      if (running.hasSource(stream)
          && !running.source(stream).corrections().equals(next.source(stream).corrections())) {
        return Optional.of("the corrections period of '" + stream + "' changes");
      }
    }
    return stateOf(before).equals(stateOf(after))
        ? Optional.empty()
        : Optional.of("its windows or its sums change with the fields or the time zone");
  }

  /**
   * All that the meaning of a query's stored groups rests on, once its text is known to be the
   * same.
   */
  private static List<Object> stateOf(Operator query) {
    List<Object> parts = new ArrayList<>();
    if (query instanceof Operator.RunQuery run) {
      parts.add(run.query().root());
    }
    for (Gather gather : query.gathers()) {
      parts.addAll(
          List.of(
              gather.windows(),
              gather.keys().size(),
              gather.measures().stream().map(Measure::kind).toList()));
    }
    return parts;
  }

  private Optional<String> ofVertex(Operator before, Operator after) {
    VertexCode was = before.vertexCode().orElseThrow();
    VertexCode code = after.vertexCode().orElseThrow();
    if (!declarationOf(was).equals(declarationOf(code))
        || (before instanceof Operator.OpenRows rows
            && rows.combine() != ((Operator.OpenRows) after).combine())) {
      return Optional.of("its declarations change");
    } else if (before instanceof Operator.RunVertex) {
      // It runs in the trusted tier, on values that owe nothing to columns.
      return Optional.empty();
    } else if (code.stateful() && !valuesOf(was).equals(valuesOf(code))) {
      return Optional.of("its encrypted state may hold a constant that changes");
    } else if (running.generation() == next.generation()) {
      return code.stateful() && !was.equals(code)
          ? Optional.of("its columns change")
          : Optional.empty();
    }
    boolean followsDevices =
        running.stages().stream().anyMatch(stage -> stage.rekeyed().contains(before.name()));
    return followsDevices || code.broadcast() != null
        ? Optional.of("that is encrypted under the contract that ends")
        : Optional.empty();
  }

  private static List<Object> declarationOf(VertexCode code) {
    Optional<VertexCode.Broadcast> broadcast = Optional.ofNullable(code.broadcast());
    return List.of(
        code.className(),
        code.steps(),
        code.stateful(),
        code.keyFields(),
        code.outputFields(),
        code.outputTypes(),
        fieldsOf(code.inputs()),
        fieldsOf(code.constants().stream().map(VertexCode.Given::input).toList()),
        broadcast.map(second -> List.of(second.keys(), fieldsOf(second.inputs()))));
  }

  private static List<String> fieldsOf(List<VertexCode.Input> inputs) {
    return inputs.stream().map(VertexCode.Input::field).toList();
  }

  private static List<Optional<Value>> valuesOf(VertexCode code) {
    return code.constants().stream().map(given -> Optional.ofNullable(given.value())).toList();
  }

  /** State lies in the trusted partition that its records went to. */
  private Optional<String> ofPlacement(Operator before, Operator after) {
    if (running.stagesIn(Tier.TRUSTED).get(0).input().partitions() == 1) {
      return Optional.empty();
    }
    List<String> were = feedsOf(before);
    List<String> feeds = feedsOf(after);
    Map<String, String> wanted = new TreeMap<>(routes);
    for (int i = 0; i < feeds.size(); i++) {
      Spread spread = spreadOf(next, feeds.get(i));
      String route = running.lineage().routes().getOrDefault(were.get(i), were.get(i));
      if (spread != spreadOf(running, were.get(i))
          || (spread != Spread.FIRST_PARTITION
              && !wanted.computeIfAbsent(feeds.get(i), absent -> route).equals(route))) {
        return Optional.of("it moves to another trusted partition");
      }
    }
    routes.putAll(wanted);
    return Optional.empty();
  }

  private enum Spread {
    FIRST_PARTITION,
    BY_NAME,
    BY_NAME_AND_WINDOW
  }

  private static List<String> feedsOf(Operator node) {
    return node.gathers().isEmpty()
        ? List.of(node.name())
        : node.gathers().stream().map(Gather::feed).toList();
  }

  private static Spread spreadOf(Plan plan, String feed) {
    for (Stage stage : plan.stagesIn(Tier.CLOUD)) {
      for (Operator operator : stage.operators()) {
        if (operator.name().equals(feed) && !stage.pinned().contains(feed)) {
          return operator instanceof Operator.PartialSums
              ? Spread.BY_NAME_AND_WINDOW
              : Spread.BY_NAME;
        }
      }
    }
    return Spread.FIRST_PARTITION;
  }
}
