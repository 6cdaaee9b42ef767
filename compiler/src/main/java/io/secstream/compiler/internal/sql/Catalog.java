package io.secstream.compiler.internal.sql;

import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.logical.RowSheets;
import io.secstream.compiler.internal.logical.Sheet;
import io.secstream.schema.Field;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlNode;

/** An app's streams, tables, queries and vertices, by their names in any case. */
public final class Catalog {
  private static final Pattern ALIAS = Pattern.compile("(?i)\\bAS\\s+(\\w+)");

  private final SecTopology topology;
  private final Map<String, Sheet> sheets = new LinkedHashMap<>();
  private final Map<String, QueryText> queries = new LinkedHashMap<>();
  private final Map<String, List<Field>> typedVertices =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, Sheet> vertexRows = new HashMap<>();
  private final List<String> words = new ArrayList<>();

  /** Reads the formulas of derived fields. Queries are read when they are asked for. */
  public Catalog(
      SecTopology topology,
      SqlPlaces places,
      Function<SecTopology.VertexNode, List<Field>> outputTypes) {
    this.topology = topology;
    for (SecTopology.VertexNode vertex : topology.vertices()) {
      List<Field> fields = outputTypes.apply(vertex);
      if (!fields.isEmpty()) {
        typedVertices.put(vertex.name(), fields);
        words.addAll(SheetReader.wordsOf(fields));
      }
    }
    SheetReader reader = new SheetReader(topology.timezone(), places);
    Stream.concat(
            topology.streams().stream().map(reader::read),
            topology.tables().stream().map(reader::read))
        .forEach(sheet -> sheets.put(keyOf(sheet.name()), sheet));
    for (SecTopology.QueryNode query : topology.queries()) {
      queries.put(
          keyOf(query.name()),
          new QueryText(query.name(), query.sql(), offset -> places.inQuery(query.name(), offset)));
      ALIAS.matcher(query.sql()).results().forEach(alias -> words.add(alias.group(1)));
    }
    words.addAll(names());
    sheets().forEach(sheet -> words.addAll(SheetReader.wordsOf(sheet.fields())));
  }

  /** The streams, and then the tables. */
  public List<Sheet> sheets() {
    return List.copyOf(sheets.values());
  }

  /** The rows of a vertex that declares their types. */
  public Optional<Sheet> vertexRows(String name) {
    return typedVertices.entrySet().stream()
        .filter(vertex -> vertex.getKey().equalsIgnoreCase(name))
        .findFirst()
        .map(
            vertex ->
                vertexRows.computeIfAbsent(
                    vertex.getKey(), own -> RowSheets.ofVertex(own, vertex.getValue())));
  }

  ZoneId zone() {
    return topology.timezone();
  }

  List<String> names() {
    return Stream.of(
            sheets.values().stream().map(Sheet::name),
            queries.values().stream().map(QueryText::name),
            typedVertices.keySet().stream())
        .flatMap(names -> names)
        .toList();
  }

  Optional<Sheet> sheet(String name) {
    return Optional.ofNullable(sheets.get(keyOf(name))).or(() -> vertexRows(name));
  }

  Optional<QueryText> query(String name) {
    return Optional.ofNullable(queries.get(keyOf(name)));
  }

  boolean hasVertex(String name) {
    return topology.vertices().stream().anyMatch(vertex -> vertex.name().equalsIgnoreCase(name));
  }

  SqlNode parse(QueryText text) {
    return QueryParser.parse(text, words);
  }

  private static String keyOf(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
