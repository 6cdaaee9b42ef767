package io.secstream.compiler.internal.sql;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.jspecify.annotations.Nullable;

/** The clauses of one SELECT. Any that cannot run is refused here. */
record Clauses(
    List<SqlWithItem> with,
    SqlSelect select,
    SqlNodeList order,
    @Nullable SqlNode offset,
    @Nullable SqlNode limit) {
  private static final String MEND =
      "a query has WITH, SELECT, FROM, WHERE, GROUP BY, HAVING, ORDER BY and LIMIT";

  static Clauses of(SqlNode statement, QueryText text) {
    SqlNode body = statement instanceof SqlOrderBy ordered ? ordered.query : statement;
    List<SqlWithItem> parts = new ArrayList<>();
    if (body instanceof SqlWith with) {
      with.withList.forEach(part -> parts.add(admitted((SqlWithItem) part, text)));
      body = with.body;
    }
    return statement instanceof SqlOrderBy ordered
        ? new Clauses(parts, admitted(body, text), ordered.orderList, ordered.offset, ordered.fetch)
        : new Clauses(parts, admitted(body, text), SqlNodeList.EMPTY, null, null);
  }

  List<SqlNode> groupBy() {
    return Objects.requireNonNullElse(select.getGroup(), SqlNodeList.EMPTY);
  }

  private static SqlWithItem admitted(SqlWithItem part, QueryText text) {
    if (part.recursive.booleanValue()) {
      throw text.unsupported(part, "WITH RECURSIVE", "leave RECURSIVE out");
    } else if (part.columnList != null) {
      throw text.unsupported(part, "renaming columns in WITH", "use AS in SELECT");
    }
    return part;
  }

  private static SqlSelect admitted(SqlNode statement, QueryText text) {
    if (!(statement instanceof SqlSelect select)) {

      throw text.unsupported(statement, statement.getKind().name().replace('_', ' '), MEND);
    }
    refuse(select.getModifierNode(SqlSelectKeyword.STREAM), "SELECT STREAM", text);
    refuse(select.getWindowList(), "WINDOW", text);
    refuse(select.getQualify(), "QUALIFY", text);
    refuse(select.getHints(), "a hint", text);
    // The first operand holds the modifiers. Any clause that Calcite gains is refused here.
    List<@Nullable SqlNode> known =
        Arrays.asList(
            select.operand(0),
            select.getSelectList(),
            select.getFrom(),
            select.getWhere(),
            select.getGroup(),
            select.getHaving());
    for (SqlNode clause : select.getOperandList()) {
      if (!known.contains(clause)) {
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
