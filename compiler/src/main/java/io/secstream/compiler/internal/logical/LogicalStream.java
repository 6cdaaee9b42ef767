package io.secstream.compiler.internal.logical;

import io.secstream.protocol.internal.query.Rel;
import io.secstream.protocol.internal.window.Windows;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import java.util.ArrayList;
import java.util.List;

/**
 * A stream or table with all that reads it: the unit for which columns and a pane are chosen.
 *
 * @param windows all that its pane must fit; for a table, those of the streams that meet it
 */
public record LogicalStream(Sheet sheet, List<Windows> windows, List<LogicalVertex> vertices) {
  public static List<LogicalStream> all(
      List<Sheet> sheets, List<LogicalQuery> queries, List<LogicalVertex> vertices) {
    List<LogicalStream> all = new ArrayList<>();
    for (Sheet sheet : sheets) {
      List<Windows> windows = new ArrayList<>();
      for (String stream :
          sheet.isTable() ? streamsMeeting(sheet, queries) : List.of(sheet.name())) {
        queries.stream()
            .flatMap(query -> query.gathers().stream())
            .filter(gather -> gather.scan().stream().name().equals(stream))
            .forEach(gather -> windows.addAll(gather.grids()));
        vertices.stream()
            .filter(vertex -> vertex.sources().contains(stream))
            .forEach(vertex -> windows.add(vertex.steps()));
      }
      if (sheet.isTable()) {
        queries.stream()
            .filter(query -> query.lookedUp().containsKey(sheet.name()))
            .flatMap(query -> query.root().steps())
            .filter(Rel.Rewindow.class::isInstance)
            .forEach(step -> windows.add(((Rel.Rewindow) step).windows().grid()));
      }
      all.add(
          new LogicalStream(
              sheet,
              windows,
              vertices.stream().filter(vertex -> vertex.stream().equals(sheet.name())).toList()));
    }
    return all;
  }

  public LogicalStream withVertices(List<LogicalVertex> some) {
    return new LogicalStream(sheet, windows, some);
  }

  public StreamSchema schema() {
    return sheet.schema();
  }

  public String name() {
    return sheet.name();
  }

  public Sensitivity sensitivityOf(String field) {
    return sheet.fields().get(sheet.placeOf(field)).sensitivity();
  }

  public boolean isDevice(String field) {
    return sheet.isDevice(field);
  }

  private static List<String> streamsMeeting(Sheet table, List<LogicalQuery> queries) {
    return queries.stream()
        .flatMap(
            query ->
                query.gathers().stream()
                    .filter(
                        gather ->
                            query.lookedUp().containsKey(table.name())
                                || gather.scan().reads(table.name())))
        .map(gather -> gather.scan().stream().name())
        .distinct()
        .toList();
  }
}
