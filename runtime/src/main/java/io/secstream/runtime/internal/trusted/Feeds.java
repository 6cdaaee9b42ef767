package io.secstream.runtime.internal.trusted;

import static java.util.Objects.requireNonNull;

import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.query.Gather;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.Row;
import io.secstream.protocol.internal.wire.StageRecord;
import io.secstream.runtime.internal.query.Opened;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The queries and vertices that take the records of one version's cloud operators. */
final class Feeds {
  /** A cloud operator that queries read, or a vertex, which is then both stream and name. */
  private record Feed(String stream, String name) {}

  private record Reader(QueryOperator.Intake query, boolean catchesUp) {}

  /** The queries of a feed, and the form of its records. */
  private record Readers(Gather.Layout layout, Set<Reader> queries) {}

  private record Vertex(List<String> inputs, VertexOperator operator, VertexOperator.Intake rows) {}

  private final Generations.Opening opening;
  private final boolean current;
  private final Map<Feed, Readers> readers = new LinkedHashMap<>();
  private final Map<String, Vertex> vertices = new HashMap<>();

  /**
   * Unless the version is the {@code current} one, records for what an upgrade has dropped are too.
   */
  Feeds(Generations.Opening opening, boolean current) {
    this.opening = opening;
    this.current = current;
  }

  /** Lets a running node take what this version's cloud sends for its definition of that node. */
  void add(Operator definition, TrustedOperator running, boolean catchesUp) {
    if (running instanceof VertexOperator vertex) {
      vertices.put(
          definition.name(),
          new Vertex(definition.inputs(), vertex, vertex.intake(definition, opening.openers())));
      return;
    }
    Reader reader =
        new Reader(
            ((QueryOperator) running).intake(definition.gathers(), opening.tables()), catchesUp);
    for (Gather gather : definition.gathers()) {
      // Queries that share a feed have the same cells and use all of its sums.
      readers
          .computeIfAbsent(
              new Feed(gather.stream(), gather.feed()),
              absent -> new Readers(gather.layout(), new LinkedHashSet<>()))
          .queries()
          .add(reader);
    }
  }

  boolean hasVertex(String name) {
    return vertices.containsKey(name);
  }

  /** Takes a record that has a partial or a row. */
  void accept(StageRecord record) {
    String stream = record.getStream();
    Row row = record.getRow();
    Feed feed =
        new Feed(stream, record.hasRow() ? row.getOperator() : record.getPartial().getOperator());
    Vertex vertex = vertices.get(feed.name());
    if (readers.containsKey(feed)) {
      Openers openers = opening.openers();
      give(
          feed,
          record.hasRow() ? openers.open(stream, row) : openers.open(stream, record.getPartial()),
          record.getCatchingUp());
    } else if (record.hasRow() && vertex != null && vertex.inputs().contains(stream)) {
      if (row.hasFailure()) {
        vertex.operator().fail(row.getTimeMillis(), row.getFailure());
      } else {
        vertex.rows().accept(stream, row);
      }
    } else if (current) {
      throw Format.STAGE_RECORD.malformed("it is for an operator that the plan does not have");
    }
  }

  /** Gives a node's row to the queries that read it in the clear. */
  void passOn(String node, long timeMillis, List<Value> values) {
    Feed feed = new Feed(node, node);
    if (readers.containsKey(feed)) {
      give(feed, new Opened(timeMillis, 1, new ArrayList<>(values), List.of(), null), false);
    }
  }

  /** Fails the windows that a row of this source and time would have reached. */
  void fail(String source, long timeMillis, String reason, boolean catchingUp) {
    readers.forEach(
        (feed, own) -> {
          if (feed.stream().equals(source)) {
            give(feed, failure(own.layout(), timeMillis, reason), catchingUp);
          }
        });
  }

  private void give(Feed feed, Opened record, boolean catchingUp) {
    for (Reader reader : requireNonNull(readers.get(feed)).queries()) {
      if (reader.catchesUp() || !catchingUp) {
        reader.query().accept(feed.name(), record);
      }
    }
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
}
