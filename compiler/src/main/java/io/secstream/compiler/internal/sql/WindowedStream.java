package io.secstream.compiler.internal.sql;

import io.secstream.compiler.internal.diagnostic.Mends;
import io.secstream.protocol.internal.window.Windows;
import io.secstream.schema.Field;
import io.secstream.schema.StreamSchema;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlIdentifier;

/** What a FROM clause offers: a stream's fields, and the bounds of each reading's window. */
record WindowedStream(StreamSchema stream, Windows windows, Optional<String> alias) {
  static final String WINDOW_START = "window_start";
  static final String WINDOW_END = "window_end";

  /** The column of this name in any case, as the schema spells it. */
  Optional<String> find(String name) {
    return columns().stream().filter(name::equalsIgnoreCase).findFirst();
  }

  /** The column that a name stands for, as the schema spells it. */
  String resolve(SqlIdentifier name, QueryText text) {
    if (!name.isSimple()) {
      String qualifier = name.skipLast(1).toString();
      if (alias.filter(qualifier::equalsIgnoreCase).isEmpty()) {
        String mend =
            alias
                .map(known -> "did you mean '" + known + "'?")
                .orElse("leave it out, or write AS " + qualifier + " after TABLE(...)");
        throw text.problem(name, "unknown table alias '" + qualifier + "'; " + mend);
      }
    }
    String written = lastPart(name);
    return find(written)
        .orElseThrow(
            () ->
                text.problem(
                    name,
                    "stream '%s' has no field '%s'; %s"
                        .formatted(stream.name(), written, Mends.choose(written, columns()))));
  }

  /** The stream's field for a resolved column; empty for a window's bound. */
  Optional<Field> field(String column) {
    return stream.fields().stream().filter(field -> field.name().equals(column)).findFirst();
  }

  static String lastPart(SqlIdentifier name) {
    return name.names.get(name.names.size() - 1);
  }

  private List<String> columns() {
    return Stream.concat(
            stream.fields().stream().map(Field::name), Stream.of(WINDOW_START, WINDOW_END))
        .toList();
  }
}
