package io.secstream.compiler.internal.sql;

import io.secstream.protocol.internal.plan.Query;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlSelect;

/** Reads GROUP BY: at least one bound of the window, and any fields, by name or by alias. */
final class GroupByClause {
  private final QueryText text;
  private final WindowedStream input;
  private final List<Query.Output> outputs;

  GroupByClause(QueryText text, WindowedStream input, List<Query.Output> outputs) {
    this.text = text;
    this.input = input;
    this.outputs = outputs;
  }

  List<String> keyFields(SqlSelect select) {
    SqlNodeList items = Objects.requireNonNullElse(select.getGroup(), SqlNodeList.EMPTY);
    List<Query.Output> keys = items.stream().map(this::key).toList();
    if (keys.stream().allMatch(key -> key.kind() == Query.Kind.KEY)) {
      throw text.unsupported(
          items.isEmpty() ? select : items.get(0),
          "a query that does not group by its window",
          "add GROUP BY window_start, window_end");
    }
    return keys.stream().map(Query.Output::field).filter(Objects::nonNull).distinct().toList();
  }

  private Query.Output key(SqlNode item) {
    if (!(item instanceof SqlIdentifier name) || name.isStar()) {
      String feature = item instanceof SqlNumericLiteral ? "a position" : Features.nameOf(item);
      throw text.unsupported(item, feature + " in GROUP BY", "list the columns by name");
    }
    return outputs.stream()
        .filter(output -> name.isSimple() && output.name().equalsIgnoreCase(name.getSimple()))
        .findFirst()
        .map(output -> selected(name, output))
        .orElseGet(() -> SelectList.column(name.toString(), input.resolve(name, text)));
  }

  /** SQL engines disagree on whether an alias hides a field, so a name may not be both. */
  private Query.Output selected(SqlIdentifier name, Query.Output output) {
    Optional<String> column = input.find(name.getSimple());
    if (column.isPresent() && !SelectList.column(output.name(), column.get()).equals(output)) {
      throw text.problem(
          name, "'" + name + "' is both a field and the alias of something else; change the alias");
    }
    return switch (output.kind()) {
      case WINDOW_START, WINDOW_END, KEY -> output;
      case COUNT_ROWS, COUNT, SUM, AVG ->
          throw text.problem(name, "'" + name + "' is an aggregate; remove it from GROUP BY");
    };
  }
}
