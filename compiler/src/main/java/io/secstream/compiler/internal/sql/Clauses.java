package io.secstream.compiler.internal.sql;

import java.util.Arrays;
import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.jspecify.annotations.Nullable;

/** Admits a statement that has no clause but SELECT, FROM and GROUP BY. */
final class Clauses {
  private static final String MEND = "a query has only SELECT, FROM and GROUP BY";

  private Clauses() {}

  static SqlSelect plainSelect(SqlNode statement, QueryText text) {
    if (statement instanceof SqlOrderBy ordered) {
      refuse(ordered.orderList, "ORDER BY", text);
      refuse(ordered.fetch, "LIMIT", text);
      refuse(ordered.offset, "OFFSET", text);
    }
    if (!(statement instanceof SqlSelect select)) {
      throw text.unsupported(statement, statement.getKind().name().replace('_', ' '), MEND);
    }
    refuse(select.getModifierNode(SqlSelectKeyword.DISTINCT), "SELECT DISTINCT", text);
    refuse(select.getModifierNode(SqlSelectKeyword.STREAM), "SELECT STREAM", text);
    refuse(select.getWhere(), "WHERE", text);
    refuse(select.getHaving(), "HAVING", text);
    refuse(select.getWindowList(), "WINDOW", text);
    refuse(select.getQualify(), "QUALIFY", text);
    refuse(select.getOrderList(), "ORDER BY", text);
    refuse(select.getHints(), "a hint", text);
    // The first operand holds the modifiers. Any clause that Calcite gains is refused here.
    List<@Nullable SqlNode> admitted =
        Arrays.asList(
            select.operand(0), select.getSelectList(), select.getFrom(), select.getGroup());
    for (SqlNode clause : select.getOperandList()) {
      if (!admitted.contains(clause)) {
        refuse(clause, "this clause", text);
      }
    }
    return select;
  }

  private static void refuse(@Nullable SqlNode clause, String name, QueryText text) {
    if (clause != null && !(clause instanceof SqlNodeList list && list.isEmpty())) {
      throw text.unsupported(clause, name, MEND);
    }
  }
}
