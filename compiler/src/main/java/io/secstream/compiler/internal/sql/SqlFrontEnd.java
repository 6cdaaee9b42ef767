package io.secstream.compiler.internal.sql;

import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.logical.LogicalGather;
import io.secstream.compiler.internal.logical.LogicalQuery;
import io.secstream.compiler.internal.rewrite.RewriteLog;
import io.secstream.compiler.internal.typing.Type;
import io.secstream.compiler.internal.typing.Typing;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.expr.Op;
import io.secstream.protocol.internal.query.Cadence;
import io.secstream.protocol.internal.query.Rel;
import io.secstream.protocol.internal.window.Windows;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlNode;

/**
 * Turns SQL into a logical query. Calcite parses it. Each clause's reader resolves names and checks
 * types, admits what it knows and refuses the rest.
 */
public final class SqlFrontEnd {
  /** How long a query without a window takes readings for, unless its stream has finer panes. */
  private static final Duration WAIT_OF_SINGLE_ROWS = Duration.ofDays(1);

  private SqlFrontEnd() {}

  public static LogicalQuery read(
      SecTopology.QueryNode node, Catalog catalog, RewriteLog.Notes notes) {
    QueryText text = catalog.query(node.name()).orElseThrow();
    Cadence cadence =
        node.emit().period().map(period -> new Cadence(true, period)).orElse(Cadence.ON_CLOSE);
    Gathers gathers = new Gathers();
    SqlNode statement = catalog.parse(text);
    Relation result =
        new SelectReader(
                new Statement(
                    text, catalog, gathers, cadence, notes, List.of(text.name()), Map.of()),
                statement)
            .read();
    if (result.isTable()) {
      throw text.unsupported(statement, "a query of a table alone", "join it with a stream");
    }
    List<Type> types =
        result.columns().stream().map(column -> result.types().of(column.value())).toList();
    List<Expr> outputs =
        result.columns().stream().map(column -> written(column.value(), result.types())).toList();
    Rel root =
        result.windows() == null
            ? gathers.add(eachRow(result, outputs, catalog.zone()))
            : gathers.rowsOf(result);
    List<String> names = result.columns().stream().map(Relation.Named::name).toList();
    return new LogicalQuery(
        node.name(), gathers.toList(), root, names, outputs, types, cadence, Map.of());
  }

  private static LogicalGather eachRow(Relation result, List<Expr> outputs, ZoneId zone) {
    Relation.Scanned scanned = (Relation.Scanned) result.body();
    return new LogicalGather(
        scanned.scan(),
        new Windows(WAIT_OF_SINGLE_ROWS, zone),
        LogicalGather.Purpose.EACH_ROW,
        scanned.filter(),
        Stream.concat(result.eventTime().stream(), outputs.stream()).toList(),
        List.of());
  }

  /** A number gets its column's decimals. Only a quotient loses anything by that. */
  private static Expr written(Expr value, Typing types) {
    Type type = types.of(value);
    return type.kind() == Type.Kind.NUMBER
        ? Expr.call(Op.ROUND, value, Expr.literal(type.writtenScale()))
        : value;
  }
}
