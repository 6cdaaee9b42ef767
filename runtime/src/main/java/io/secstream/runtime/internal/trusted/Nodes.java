package io.secstream.runtime.internal.trusted;

import static java.util.Objects.requireNonNull;

import io.secstream.protocol.internal.plan.Life;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.protocol.internal.wire.StageRecord;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.query.QueryRunner;
import io.secstream.runtime.internal.stage.StageException;
import io.secstream.runtime.internal.stage.Watermarks;
import io.secstream.runtime.internal.state.StateWriter;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** The queries and vertices of one trusted partition, and the ways by which rows reach each. */
final class Nodes {
  private record Node(Operator plan, Life life, List<String> inputs, TrustedOperator operator) {}

  private final Plan plan;
  private final ClassLoader classes;
  private final Generations.Opening opening;
  private final BiConsumer<Result, Life> output;
  private final Function<String, Reencryptor> reencryptors;
  private final FailedVertices failed = new FailedVertices(name -> node(name).life().id());

  /** Each after those that it reads. */
  private final Map<String, Node> nodes = new LinkedHashMap<>();

  private final Map<String, Node> byId = new HashMap<>();

  /** By the number of upgrades before their version. */
  private final Map<Integer, Feeds> feeds = new HashMap<>();

  private final Set<String> readInClear = new HashSet<>();

  Nodes(
      TrustedStage stage,
      Generations generations,
      BiConsumer<Result, Life> output,
      Function<String, Reencryptor> reencryptors) {
    this.plan = stage.plan();
    this.classes = stage.classes();
    this.opening = generations.of(plan);
    this.output = output;
    this.reencryptors = reencryptors;
    for (Operator operator : stage.stage().operators()) {
      operator.inputs().stream().filter(nodes::containsKey).forEach(readInClear::add);
      Life life = plan.life(operator.name());
      Node node = new Node(operator, life, operator.inputs(), start(operator, life));
      nodes.put(operator.name(), node);
      byId.put(life.id(), node);
    }
    for (Plan version : plan.versions()) {
      Feeds own = new Feeds(generations.of(version), version.version() == plan.version());
      for (Life life : version.lives()) {
        Node heir = byId.get(life.id());
        if (heir != null) {
          own.add(version.node(life.name()), heir.operator(), life.catchesUpIn(version.lineage()));
        }
      }
      feeds.put(version.lineage().upgrades(), own);
    }
  }

  /** A result as its readers get it: the values, and then the time. */
  static List<Value> readingOf(Result row) {
    return Stream.concat(row.values().stream(), Stream.of(new Value.Time(timeOf(row)))).toList();
  }

  /** Those of the version that a record comes from. */
  Feeds feedsOf(StageRecord record) {
    return requireNonNull(feeds.get(record.getUpgrades()));
  }

  /** Fails all that a row of this source and time would have reached. */
  void fail(String source, long timeMillis, String reason) {
    currentFeeds().fail(source, timeMillis, reason, /* catchingUp= */ false);
    for (Node node : nodes.values()) {
      if (node.operator() instanceof VertexOperator && node.inputs().contains(source)) {
        failVertex(node, source, timeMillis, reason);
      }
    }
  }

  /** Moves each node to the least watermark of its inputs. */
  void advance(Senders senders) {
    for (Node node : nodes.values()) {
      long watermark = Watermarks.END;
      for (String input : node.inputs()) {
        watermark =
            Math.min(
                watermark,
                readInClear.contains(input)
                    ? node(input).operator().completeUntilMillis()
                    : senders.watermark(input, node.life()));
      }
      node.operator().advance(watermark);
    }
  }

  void drain(StateWriter state) {
    byId.forEach((id, node) -> node.operator().drain(state.ownedBy(id)));
    failed.drain(state);
  }

  boolean owns(StateEntry entry) {
    return byId.containsKey(entry.getOperator());
  }

  void restore(StateEntry entry) {
    Node node = byId.get(entry.getOperator());
    if (node == null) {
      throw StageException.stateOfAnotherPlan();
    } else if (entry.hasFailure()) {
      failed.restore(entry);
    } else {
      node.operator().restore(entry);
    }
  }

  private Node node(String name) {
    return requireNonNull(nodes.get(name));
  }

  private Feeds currentFeeds() {
    return requireNonNull(feeds.get(plan.lineage().upgrades()));
  }

  private void failVertex(Node node, String source, long timeMillis, String reason) {
    boolean isBroadcast = !source.equals(node.plan().stream());
    if (isBroadcast
        || node.operator() instanceof CombineOperator
        || node.plan().vertexCode().orElseThrow().stateful()) {
      failed.add(node.plan().name(), reason);
    }
    ((VertexOperator) node.operator()).fail(timeMillis, reason);
  }

  private void give(Result given) {
    Result row = failed.checked(given);
    Node node = node(row.node());
    boolean numbered =
        !(node.operator() instanceof QueryOperator.Windowed
            || node.operator() instanceof CombineOperator);
    int first = node.life().firstRevision();
    output.accept(
        first == 0 ? row : numbered ? NumberedRows.after(first, row) : row.revised(first),
        node.life());
  }

  /** Hands a row that can no longer change to the nodes that read it. */
  private void passOn(Result given) {
    String source = given.node();
    if (!readInClear.contains(source)) {
      return;
    }
    Result row = failed.checked(given);
    if (row.failure() != null) {
      fail(source, timeOf(row), "a row of '" + source + "' failed: " + row.failure());
      return;
    }
    List<Value> values = readingOf(row);
    currentFeeds().passOn(source, timeOf(row), values);
    for (Node node : nodes.values()) {
      if (node.operator() instanceof TrustedVertexOperator vertex
          && node.inputs().contains(source)
          && node.life().panes().contains(timeOf(row))) {
        vertex.accept(source, timeOf(row), values);
      }
    }
  }

  private TrustedOperator start(Operator operator, Life life) {
    String name = operator.name();
    Consumer<Result> atOnce =
        row -> {
          if (life.windows().contains(row.windowStartMillis())) {
            give(row);
            passOn(row);
          }
        };
    if (operator instanceof Operator.RunQuery run) {
      return new QueryOperator.Windowed(
          new QueryRunner(
              run, life.windows(), correctionsOf(run), opening.tables(), this::give, this::passOn));
    } else if (operator instanceof Operator.PickRows pick) {
      return new QueryOperator.EachRow(pick, correctionsOf(pick), atOnce);
    } else if (operator instanceof Operator.RunVertex vertex) {
      return new TrustedVertexOperator(
          vertex,
          classes,
          atOnce,
          (time, reason) -> failVertex(node(name), vertex.inputs().get(1), time, reason));
    } else if (operator instanceof Operator.OpenRows rows) {
      return rows.combine()
          ? new CombineOperator(rows, classes, this::give, this::passOn)
          : new OpenRowsOperator(name, rows.code(), atOnce);
    } else if (operator instanceof Operator.Reencrypt rows) {
      return new ReencryptOperator(rows, reencryptors.apply(name), failed, this::give);
    }
    throw new StageException("'" + name + "' reads envelopes and belongs in the cloud");
  }

  /** A node's rows are final when they are passed on, so only streams bring corrections. */
  private Duration correctionsOf(Operator query) {
    return query.inputs().stream()
        .filter(plan::hasSource)
        .map(stream -> plan.source(stream).corrections())
        .max(Comparator.naturalOrder())
        .orElse(Duration.ZERO);
  }

  /** The window over all time starts before any time that a field can hold. */
  private static long timeOf(Result row) {
    return Math.max(row.windowStartMillis(), ValueType.Temporal.YEAR_1_MILLIS);
  }
}
