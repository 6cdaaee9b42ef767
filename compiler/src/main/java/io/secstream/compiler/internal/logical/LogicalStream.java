package io.secstream.compiler.internal.logical;

import io.secstream.protocol.internal.window.Windows;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import java.util.List;
import java.util.stream.Stream;

/** A stream with all that reads it: the unit for which columns and a pane are chosen. */
public record LogicalStream(
    StreamSchema schema, List<LogicalQuery> queries, List<LogicalVertex> vertices) {

  /** Picks the stream's own from all of an app's queries and vertices. */
  public static LogicalStream of(
      StreamSchema schema, List<LogicalQuery> queries, List<LogicalVertex> vertices) {
    return new LogicalStream(
        schema,
        queries.stream().filter(query -> query.stream().equals(schema.name())).toList(),
        vertices.stream().filter(vertex -> vertex.stream().equals(schema.name())).toList());
  }

  public String name() {
    return schema.name();
  }

  public Sensitivity sensitivityOf(String field) {
    return schema.fields().stream()
        .filter(candidate -> candidate.name().equals(field))
        .findFirst()
        .orElseThrow()
        .sensitivity();
  }

  public boolean isDevice(String field) {
    return schema.device().filter(device -> device.name().equals(field)).isPresent();
  }

  public List<Windows> windows() {
    return Stream.concat(
            queries.stream().map(query -> query.query().windows()),
            vertices.stream().map(LogicalVertex::steps))
        .toList();
  }
}
