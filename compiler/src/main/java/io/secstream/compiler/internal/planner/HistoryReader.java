package io.secstream.compiler.internal.planner;

import static java.util.Objects.requireNonNull;

import io.secstream.api.History;
import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.diagnostic.HistoryPlaces;
import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.compiler.internal.diagnostic.Mends;
import io.secstream.compiler.internal.logical.LogicalApp;
import io.secstream.compiler.internal.logical.LogicalHistory;
import io.secstream.compiler.internal.logical.LogicalQuery;
import io.secstream.compiler.internal.logical.LogicalVertex;
import io.secstream.compiler.internal.logical.RowSheets;
import io.secstream.compiler.internal.logical.Sheet;
import io.secstream.compiler.internal.typing.Type;
import io.secstream.protocol.internal.plan.HistoryPlan;
import io.secstream.protocol.internal.plan.Sharing;
import io.secstream.protocol.internal.window.Windows;
import io.secstream.schema.StreamSchema;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Resolves the names under an app's history, and refuses what cannot be kept. */
public record HistoryReader(SecTopology topology, LogicalApp app, HistoryPlaces places) {
  /** Streams and results come in the app's order, so that of the entries does not matter. */
  public LogicalHistory read() {
    topology.history().keySet().forEach(this::requireKeepable);
    IndexChoice indexes = new IndexChoice(places);
    List<LogicalHistory.KeptSheet> streams = new ArrayList<>();
    for (Sheet sheet : app.sheets()) {
      if (sheet.isTable() || streamNames().anyMatch(sheet.name()::equals)) {
        entryOf(sheet.name())
            .ifPresentOrElse(
                entry -> streams.add(stream(entry, sheet, indexes)),
                () -> indexes.requireNone(sheet));
      }
    }
    List<HistoryPlan.KeptResults> results = new ArrayList<>();
    nodeNames()
        .forEach(node -> entryOf(node).ifPresent(entry -> results.add(results(entry, node))));
    return new LogicalHistory(streams, results);
  }

  private void requireKeepable(String entry) {
    if (topology.tables().stream().anyMatch(table -> table.name().equalsIgnoreCase(entry))) {
      throw refusal(entry, "a table cannot be kept; keep a query that joins it");
    }
    List<String> names = Stream.concat(streamNames(), nodeNames()).toList();
    if (names.stream().noneMatch(entry::equalsIgnoreCase)) {
      throw refusal(
          entry, "no stream, query or vertex has this name; " + Mends.choose(entry, names));
    }
  }

  private LogicalHistory.KeptSheet stream(String entry, Sheet sheet, IndexChoice indexes) {
    if (Sharing.of(sheet.schema()).shares()) {
      String key = sheet.schema().aggregate().isPresent() ? "aggregate" : "pack";
      throw refusal(
          entry,
          "with '%s' a stream sends no single readings to keep; remove '%s', or keep a query's results"
              .formatted(key, key));
    }
    return new LogicalHistory.KeptSheet(
        sheet,
        retentionOf(entry),
        new Windows(settingsOf(entry).step(), topology.timezone()),
        indexes.ofKept(sheet));
  }

  private HistoryPlan.KeptResults results(String entry, String node) {
    List<HistoryPlan.ResultColumn> columns =
        app.vertex(node).map(vertex -> columnsOf(entry, vertex)).orElseGet(() -> columnsOf(node));
    try {
      var unused = StreamSchema.builder(node);
    } catch (IllegalArgumentException e) {
      throw refusal(
          entry,
          "history's queries read kept results as a stream, so rename them: " + e.getMessage());
    }
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (HistoryPlan.ResultColumn column : columns) {
      if (column.name().equalsIgnoreCase(RowSheets.TIME)) {
        throw refusal(
            entry,
            "history adds the column '%s' to each row; give the result's column another name"
                .formatted(RowSheets.TIME));
      } else if (!names.add(column.name())) {
        throw refusal(entry, "two of its columns are named '" + column.name() + "'; rename one");
      }
    }
    return new HistoryPlan.KeptResults(node, retentionOf(entry), settingsOf(entry).step(), columns);
  }

  private List<HistoryPlan.ResultColumn> columnsOf(String entry, LogicalVertex vertex) {
    if (vertex.outputTypes().isEmpty()) {
      throw refusal(
          entry, "a vertex cannot be kept without the types of its rows; give it outputTypes()");
    }
    return columns(vertex.outputFields(), vertex.outputTypes().stream().map(Type::of).toList());
  }

  private List<HistoryPlan.ResultColumn> columnsOf(String query) {
    LogicalQuery logical =
        app.queries().stream().filter(each -> each.name().equals(query)).findFirst().orElseThrow();
    return columns(logical.columns(), logical.outputTypes());
  }

  private static List<HistoryPlan.ResultColumn> columns(List<String> names, List<Type> types) {
    return IntStream.range(0, names.size())
        .mapToObj(place -> column(names.get(place), types.get(place)))
        .toList();
  }

  private static HistoryPlan.ResultColumn column(String name, Type type) {
    HistoryPlan.Kind kind =
        switch (type.kind()) {
          case NUMBER, NULL -> HistoryPlan.Kind.NUMBER;
          case TEXT -> HistoryPlan.Kind.TEXT;
          case BOOLEAN -> HistoryPlan.Kind.BOOLEAN;
          case TIME -> HistoryPlan.Kind.TIME;
        };
    return new HistoryPlan.ResultColumn(
        name, kind, kind == HistoryPlan.Kind.NUMBER ? type.writtenScale() : 0);
  }

  private Stream<String> streamNames() {
    return topology.streams().stream().map(StreamSchema::name);
  }

  private Stream<String> nodeNames() {
    return Stream.concat(
        topology.queries().stream().map(SecTopology.QueryNode::name),
        topology.vertices().stream().map(SecTopology.VertexNode::name));
  }

  /** The name as it is written under history, if it is there. */
  private Optional<String> entryOf(String name) {
    return topology.history().keySet().stream().filter(name::equalsIgnoreCase).findFirst();
  }

  private History settingsOf(String entry) {
    return requireNonNull(topology.history().get(entry));
  }

  private Duration retentionOf(String entry) {
    return settingsOf(entry).retention().orElse(Duration.ZERO);
  }

  private InvalidAppException refusal(String entry, String problem) {
    return new InvalidAppException(places.ofEntry(entry), problem);
  }
}
