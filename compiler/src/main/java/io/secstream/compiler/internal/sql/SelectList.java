package io.secstream.compiler.internal.sql;

import io.secstream.compiler.internal.diagnostic.Mends;
import io.secstream.protocol.internal.plan.Query;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.schema.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlSelectKeyword;

/** Reads the items of SELECT: window bounds, keys, and COUNT, SUM and AVG of a field. */
final class SelectList {
  private static final List<String> AGGREGATES = List.of("COUNT", "SUM", "AVG");
  private static final String MEND =
      "select window_start, window_end, grouped fields, and COUNT, SUM or AVG of a field";

  private final QueryText text;
  private final WindowedStream input;

  SelectList(QueryText text, WindowedStream input) {
    this.text = text;
    this.input = input;
  }

  List<Query.Output> read(SqlNodeList items) {
    List<Query.Output> outputs = new ArrayList<>();
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (SqlNode item : items) {
      Query.Output output = item.getKind() == SqlKind.AS ? aliased((SqlCall) item) : output(item);
      if (output.name().isBlank()) {
        throw text.problem(item, "a result column's name must not be empty; name it with AS");
      }
      if (!names.add(output.name())) {
        throw text.problem(
            item, "two result columns are named '" + output.name() + "'; rename one with AS");
      }
      outputs.add(output);
    }
    return outputs;
  }

  private Query.Output aliased(SqlCall item) {
    Query.Output output = output(item.operand(0));
    String alias = item.<SqlIdentifier>operand(1).getSimple();
    return new Query.Output(alias, output.kind(), output.field());
  }

  private Query.Output output(SqlNode item) {
    if (item instanceof SqlIdentifier name && !name.isStar()) {
      return column(WindowedStream.lastPart(name), input.resolve(name, text));
    }
    String function = Features.functionOf(item);
    if (!AGGREGATES.contains(function)) {
      String mend = Mends.nearest(function, AGGREGATES).orElse(MEND);
      throw text.unsupported(item, Features.nameOf(item), mend);
    }
    return aggregate(Query.Kind.valueOf(function), (SqlCall) item);
  }

  static Query.Output column(String name, String column) {
    return switch (column) {
      case WindowedStream.WINDOW_START -> new Query.Output(name, Query.Kind.WINDOW_START, null);
      case WindowedStream.WINDOW_END -> new Query.Output(name, Query.Kind.WINDOW_END, null);
      default -> new Query.Output(name, Query.Kind.KEY, column);
    };
  }

  private Query.Output aggregate(Query.Kind kind, SqlCall call) {
    SqlLiteral quantifier = call.getFunctionQuantifier();
    if (quantifier != null && quantifier.getValue() != SqlSelectKeyword.ALL) {
      throw text.unsupported(call, kind + "(DISTINCT ...)", "group by the field instead");
    }
    if (call.operandCount() != 1) {
      throw text.problem(call, kind + " takes one argument; give it one field");
    }
    SqlNode argument = call.operand(0);
    if (kind == Query.Kind.COUNT && standsForRow(argument)) {
      return new Query.Output("count", Query.Kind.COUNT_ROWS, null);
    }
    if (!(argument instanceof SqlIdentifier name) || name.isStar()) {
      throw text.unsupported(argument, Features.nameOf(argument) + " in " + kind, "give a field");
    }
    Field field =
        input
            .field(input.resolve(name, text))
            .orElseThrow(() -> text.unsupported(name, "'" + name + "' in " + kind, "give a field"));
    if (kind != Query.Kind.COUNT && !(ValueType.of(field) instanceof ValueType.Numeric)) {
      throw text.problem(
          name,
          "%s needs a number, but '%s' has the type %s; use COUNT, or another field"
              .formatted(kind, field.name(), field.type().name().toLowerCase(Locale.ROOT)));
    }
    String readableName =
        kind.name().toLowerCase(Locale.ROOT) + "_" + WindowedStream.lastPart(name);
    return new Query.Output(readableName, kind, field.name());
  }

  private static boolean standsForRow(SqlNode argument) {
    return argument instanceof SqlNumericLiteral
        || (argument instanceof SqlIdentifier name && name.isStar() && name.names.size() == 1);
  }
}
