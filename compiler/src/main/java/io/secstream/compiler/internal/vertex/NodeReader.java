package io.secstream.compiler.internal.vertex;

import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.compiler.internal.logical.LogicalApp;
import io.secstream.compiler.internal.logical.LogicalGather;
import io.secstream.compiler.internal.logical.LogicalQuery;
import io.secstream.compiler.internal.logical.LogicalVertex;
import io.secstream.compiler.internal.logical.NodeGraph;
import io.secstream.compiler.internal.logical.RowSheets;
import io.secstream.compiler.internal.logical.Sheet;
import io.secstream.protocol.internal.window.EndlessWindow;
import io.secstream.schema.StreamSchema;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads a topology's vertices, and ties them and its queries into one app. */
public final class NodeReader {
  private final SecTopology topology;
  private final List<Sheet> given;
  private final List<LogicalQuery> queries;
  private final Function<String, Optional<Sheet>> vertexRows;

  /**
   * Takes what the SQL front end has read.
   *
   * @param given the streams and tables
   * @param vertexRows the sheet of a vertex's rows, if it declares their types
   */
  public NodeReader(
      SecTopology topology,
      List<Sheet> given,
      List<LogicalQuery> queries,
      Function<String, Optional<Sheet>> vertexRows) {
    this.topology = topology;
    this.given = given;
    this.queries = queries;
    this.vertexRows = vertexRows;
  }

  public LogicalApp read() {
    List<String> sources =
        Stream.of(
                topology.streams().stream().map(StreamSchema::name),
                queries.stream().map(LogicalQuery::name),
                topology.vertices().stream().map(SecTopology.VertexNode::name))
            .flatMap(names -> names)
            .toList();
    List<LogicalVertex> vertices =
        topology.vertices().stream()
            .map(
                node ->
                    VertexFrontEnd.read(
                        node,
                        sources,
                        name -> sheetOf(name).map(Sheet::schema),
                        topology.timezone()))
            .toList();
    NodeGraph graph = new NodeGraph(queries, vertices);
    List<Sheet> sheets =
        Stream.concat(
                given.stream(), graph.readNodes().stream().map(node -> sheetOf(node).orElseThrow()))
            .toList();
    LogicalApp app = new LogicalApp(sheets, queries, vertices, graph);
    for (LogicalQuery query : queries) {
      for (LogicalGather gather : query.gathers()) {
        app.vertex(gather.scan().stream().name())
            .ifPresent(vertex -> requireWholeSteps(query, gather, vertex));
      }
    }
    return app;
  }

  private Optional<Sheet> sheetOf(String name) {
    return given.stream()
        .filter(sheet -> sheet.name().equals(name))
        .findFirst()
        .or(
            () ->
                queries.stream()
                    .filter(query -> query.name().equals(name))
                    .findFirst()
                    .map(RowSheets::ofQuery))
        .or(() -> vertexRows.apply(name));
  }

  /**
   * All readings of a step give rows of one time, which a finer window would take for their own.
   */
  private static void requireWholeSteps(
      LogicalQuery query, LogicalGather gather, LogicalVertex vertex) {
    Duration slice = gather.windows().grid().size();
    boolean cutsTime =
        gather.purpose() != LogicalGather.Purpose.EACH_ROW
            && !(gather.windows() instanceof EndlessWindow);
    if (cutsTime && slice.toMillis() % vertex.steps().size().toMillis() != 0) {
      throw new InvalidAppException(
          "query '" + query.name() + "'",
          "its windows cut through the time steps of '%s', which last %s; give that vertex a timeStep() that divides %s"
              .formatted(vertex.name(), vertex.steps().size(), slice));
    }
  }
}
