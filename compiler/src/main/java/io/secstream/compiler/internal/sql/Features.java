package io.secstream.compiler.internal.sql;

import java.util.Locale;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;

/** Names a piece of SQL in a refusal. */
final class Features {
  private Features() {}

  static String nameOf(SqlNode node) {
    if (node instanceof SqlLiteral) {
      return "a constant";
    }
    if (node instanceof SqlIdentifier name) {
      return name.isStar() ? "'*'" : "'" + name + "'";
    }
    return switch (node.getKind()) {
      case SELECT, SCALAR_QUERY, ORDER_BY, WITH, UNION, INTERSECT, EXCEPT -> "a subquery";
      case JOIN -> "JOIN";
      case DYNAMIC_PARAM -> "a parameter";
      case SET_SEMANTICS_TABLE -> "PARTITION BY or ORDER BY";
      case ROW -> "a list in parentheses";
      case GROUP_BY_DISTINCT -> "DISTINCT";
      case OVER,
          FILTER,
          TABLESAMPLE,
          CASE,
          ROLLUP,
          CUBE,
          GROUPING_SETS,
          WITHIN_GROUP,
          WITHIN_DISTINCT ->
          node.getKind().name().replace('_', ' ');
      default -> node instanceof SqlCall call ? nameOfCall(call) : "an empty list";
    };
  }

  /** The function's name in capitals, or the empty string if the node calls none. */
  static String functionOf(SqlNode node) {
    return node instanceof SqlCall call && call.getOperator() instanceof SqlFunction function
        ? function.getNameAsId().toString().toUpperCase(Locale.ROOT).replaceFirst("^\\$", "")
        : "";
  }

  private static String nameOfCall(SqlCall call) {
    String function = functionOf(call);
    return function.isEmpty() ? "'" + call.getOperator().getName() + "'" : function;
  }
}
