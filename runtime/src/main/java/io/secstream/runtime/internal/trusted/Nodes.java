package io.secstream.runtime.internal.trusted;

import static java.util.Objects.requireNonNull;

import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.VertexCode;
import io.secstream.protocol.internal.query.Gather;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.protocol.internal.wire.Partial;
import io.secstream.protocol.internal.wire.Row;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.query.ClearTables;
import io.secstream.runtime.internal.query.Opened;
import io.secstream.runtime.internal.query.QueryRunner;
import io.secstream.runtime.internal.stage.StageException;
import io.secstream.runtime.internal.stage.Watermarks;
import io.secstream.runtime.internal.state.StateWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The queries and vertices of one trusted partition, and the ways by which rows reach each. */
final class Nodes {
  private record Node(Operator plan, List<String> inputs, TrustedOperator operator) {}

  /** A cloud operator that queries read, or a vertex, which is then both stream and name. */
  private record Feed(String stream, String name) {}

  /** The queries of a feed, and the form of its records. */
  private record Readers(Gather.Layout layout, Set<QueryOperator> queries) {}

  private final Plan plan;
  private final ClassLoader classes;
  private final Openers openers;
  private final ClearTables tables;
  private final Consumer<Result> output;
  private final Function<String, Reencryptor> reencryptors;
  private final FailedVertices failed = new FailedVertices();

  /** Each after those that it reads. */
  private final Map<String, Node> nodes = new LinkedHashMap<>();

  private final Map<Feed, Readers> readers = new LinkedHashMap<>();
  private final Set<String> readInClear = new HashSet<>();

  Nodes(
      TrustedStage stage,
      Openers openers,
      ClearTables tables,
      Consumer<Result> output,
      Function<String, Reencryptor> reencryptors) {
    this.plan = stage.plan();
    this.classes = stage.classes();
    this.openers = openers;
    this.tables = tables;
    this.output = output;
    this.reencryptors = reencryptors;
    for (Operator operator : stage.stage().operators()) {
      operator.inputs().stream().filter(nodes::containsKey).forEach(readInClear::add);
      nodes.put(operator.name(), new Node(operator, operator.inputs(), start(operator)));
    }
  }

  /** A result as its readers get it: the values, and then the time. */
  static List<Value> readingOf(Result row) {
    return Stream.concat(row.values().stream(), Stream.of(new Value.Time(timeOf(row)))).toList();
  }

  void accept(String stream, Partial partial) {
    feed(new Feed(stream, partial.getOperator()), openers.open(stream, partial));
  }

  void accept(String stream, Row row) {
    Feed sender = new Feed(stream, row.getOperator());
    Node vertex = nodes.get(sender.name());
    if (readers.containsKey(sender) || vertex == null || !vertex.inputs().contains(stream)) {
      feed(sender, openers.open(stream, row));
    } else if (row.hasFailure() && vertex.operator() instanceof VertexOperator rows) {
      rows.fail(row.getTimeMillis(), row.getFailure());
    } else {
      vertex.operator().accept(stream, row);
    }
  }

  /** Fails all that a row of this source and time would have reached. */
  void fail(String source, long timeMillis, String reason) {
    readers.forEach(
        (feed, own) -> {
          if (feed.stream().equals(source)) {
            feed(feed, failure(own.layout(), timeMillis, reason));
          }
        });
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
        watermark = Math.min(watermark, watermarkOf(input, node.plan(), senders));
      }
      node.operator().advance(watermark);
    }
  }

  void drain(StateWriter state) {
    nodes.forEach((name, node) -> node.operator().drain(state.ownedBy(name)));
    failed.drain(state);
  }

  void restore(StateEntry entry) {
    Node node = nodes.get(entry.getOperator());
    if (node == null) {
      throw StageException.stateOfAnotherPlan();
    } else if (entry.hasFailure()) {
      failed.restore(entry);
    } else {
      node.operator().restore(entry);
    }
  }

  private long watermarkOf(String input, Operator reader, Senders senders) {
    if (readInClear.contains(input)) {
      return requireNonNull(nodes.get(input)).operator().completeUntilMillis();
    }
    return senders.watermark(input, reader.name());
  }

  private void failVertex(Node node, String source, long timeMillis, String reason) {
    boolean isBroadcast = !source.equals(node.plan().stream());
    if (isBroadcast
        || node.operator() instanceof CombineOperator
        || codeOf(node.plan()).orElseThrow().stateful()) {
      failed.add(node.plan().name(), reason);
    }
    ((VertexOperator) node.operator()).fail(timeMillis, reason);
  }

  private void feed(Feed sender, Opened record) {
    Readers own = readers.get(sender);
    if (own == null) {
      throw Format.STAGE_RECORD.malformed("it is for an operator that the plan does not have");
    }
    own.queries().forEach(query -> query.accept(sender.name(), record));
  }

  private void give(Result row) {
    output.accept(failed.checked(row));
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
    Feed feed = new Feed(source, source);
    if (readers.containsKey(feed)) {
      feed(feed, new Opened(timeOf(row), 1, new ArrayList<>(values), List.of(), null));
    }
    for (Node node : nodes.values()) {
      if (node.operator() instanceof TrustedVertexOperator vertex
          && node.inputs().contains(source)) {
        vertex.accept(source, timeOf(row), values);
      }
    }
  }

  private TrustedOperator start(Operator operator) {
    String name = operator.name();
    Consumer<Result> atOnce =
        row -> {
          give(row);
          passOn(row);
        };
    if (operator instanceof Operator.RunQuery run) {
      QueryRunner runner =
          new QueryRunner(name, run.query(), correctionsOf(run), tables, this::give, this::passOn);
      return reading(run.query().gathers(), new QueryOperator.Windowed(runner));
    } else if (operator instanceof Operator.PickRows pick) {
      return reading(
          List.of(pick.gather()),
          new QueryOperator.EachRow(pick, correctionsOf(pick), tables, atOnce));
    } else if (operator instanceof Operator.RunVertex vertex) {
      return new TrustedVertexOperator(
          vertex,
          classes,
          openers,
          atOnce,
          (time, reason) ->
              failVertex(requireNonNull(nodes.get(name)), vertex.inputs().get(1), time, reason));
    }
    Opener opener = openers.of(operator.stream());
    if (operator instanceof Operator.OpenRows rows) {
      return rows.combine()
          ? new CombineOperator(rows, classes, opener, this::give, this::passOn)
          : new OpenRowsOperator(name, rows.code(), opener, atOnce);
    } else if (operator instanceof Operator.Reencrypt rows) {
      return new ReencryptOperator(rows, opener, reencryptors.apply(name), failed, this::give);
    }
    throw new StageException("'" + name + "' reads envelopes and belongs in the cloud");
  }

  private QueryOperator reading(List<Gather> gathers, QueryOperator query) {
    for (Gather gather : gathers) {
      // Queries that share a feed have the same cells and use all of its sums.
      readers
          .computeIfAbsent(
              new Feed(gather.stream(), gather.feed()),
              absent -> new Readers(gather.layout(), new LinkedHashSet<>()))
          .queries()
          .add(query);
    }
    return query;
  }

  /** A node's rows are final when they are passed on, so only streams bring corrections. */
  private Duration correctionsOf(Operator query) {
    return query.inputs().stream()
        .filter(plan::hasSource)
        .map(stream -> plan.source(stream).corrections())
        .max(Comparator.naturalOrder())
        .orElse(Duration.ZERO);
  }

  private static Opened failure(Gather.Layout layout, long timeMillis, String reason) {
    int sums = 1 + layout.totals().stream().mapToInt(Gather.Total::sum).max().orElse(-1);
    return new Opened(
        timeMillis,
        1,
        Collections.<@Nullable Value>nCopies(layout.cells().size(), null),
        Collections.<@Nullable List<Value>>nCopies(sums, null),
        reason);
  }

  private static Optional<VertexCode> codeOf(Operator operator) {
    if (operator instanceof Operator.RunVertex vertex) {
      return Optional.of(vertex.code());
    } else if (operator instanceof Operator.OpenRows rows) {
      return Optional.of(rows.code());
    }
    return operator instanceof Operator.Reencrypt rows
        ? Optional.of(rows.code())
        : Optional.empty();
  }

  /** The window over all time starts before any time that a field can hold. */
  private static long timeOf(Result row) {
    return Math.max(row.windowStartMillis(), ValueType.Temporal.YEAR_1_MILLIS);
  }
}
