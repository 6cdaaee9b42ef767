package io.secstream.compiler.internal.sql;

import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.compiler.internal.diagnostic.Mends;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** A query's SQL, which turns Calcite's positions into places that the user can find. */
final class QueryText {
  private static final Pattern LINE_END = Pattern.compile("\r\n?|\n");

  private final String name;
  private final String sql;
  private final IntFunction<String> placeOfOffset;
  private final int[] lineStarts;

  /**
   * Holds a query and the way to name a place in it.
   *
   * @param placeOfOffset what a message about this character of the SQL starts with
   */
  QueryText(String name, String sql, IntFunction<String> placeOfOffset) {
    this.name = name;
    this.sql = sql;
    this.placeOfOffset = placeOfOffset;
    lineStarts =
        IntStream.concat(
                IntStream.of(0), LINE_END.matcher(sql).results().mapToInt(end -> end.end()))
            .toArray();
  }

  String name() {
    return name;
  }

  String sql() {
    return sql;
  }

  int offsetOf(int line, int column) {
    int start = lineStarts[Math.max(0, Math.min(line, lineStarts.length) - 1)];
    return Math.max(0, Math.min(start + column - 1, sql.length()));
  }

  InvalidAppException problem(int line, int column, String problem) {
    return new InvalidAppException(placeOfOffset.apply(offsetOf(line, column)), problem);
  }

  InvalidAppException problem(SqlNode node, String problem) {
    SqlParserPos position = node.getParserPosition();
    return problem(position.getLineNum(), position.getColumnNum(), problem);
  }

  InvalidAppException problem(CalciteContextException refusal, String mend) {
    Throwable cause = Objects.requireNonNullElse(refusal.getCause(), refusal);
    return problem(refusal.getPosLine(), refusal.getPosColumn(), cause.getMessage() + "; " + mend);
  }

  InvalidAppException unsupported(SqlNode node, String feature, String mend) {
    return problem(node, Mends.unsupported(feature, mend));
  }
}
