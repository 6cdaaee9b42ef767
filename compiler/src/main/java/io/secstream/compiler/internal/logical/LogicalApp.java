package io.secstream.compiler.internal.logical;

import java.util.List;
import java.util.Optional;

/**
 * A whole app whose names are resolved.
 *
 * @param sheets the streams, the tables, and then the rows of each node that another reads
 */
public record LogicalApp(
    List<Sheet> sheets, List<LogicalQuery> queries, List<LogicalVertex> vertices, NodeGraph graph) {
  public Optional<LogicalVertex> vertex(String name) {
    return vertices.stream().filter(vertex -> vertex.name().equals(name)).findFirst();
  }
}
