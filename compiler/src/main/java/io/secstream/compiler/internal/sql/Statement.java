package io.secstream.compiler.internal.sql;

import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.compiler.internal.rewrite.RewriteLog;
import io.secstream.protocol.internal.query.Cadence;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlNode;

/**
 * What the clauses of a statement are read with. A query that another reads by name is part of that
 * one, and has its own text.
 *
 * @param within the names of the queries that are being read, outermost first
 * @param defined reads each part of WITH, by its name in lower case
 */
record Statement(
    QueryText text,
    Catalog catalog,
    Gathers gathers,
    Cadence cadence,
    RewriteLog.Notes notes,
    List<String> within,
    Map<String, Supplier<Relation>> defined) {
  ZoneId zone() {
    return catalog.zone();
  }

  Statement reading(QueryText other) {
    return new Statement(
        other,
        catalog,
        gathers,
        cadence,
        notes,
        Stream.concat(within.stream(), Stream.of(other.name())).toList(),
        Map.of());
  }

  /** With one more part of WITH, which sees only those before it. */
  Statement defining(String name, Supplier<Relation> reader) {
    Map<String, Supplier<Relation>> more = new HashMap<>(defined);
    more.put(name.toLowerCase(Locale.ROOT), reader);
    return new Statement(text, catalog, gathers, cadence, notes, within, more);
  }

  Expressions perRow(Relation input, String clause) {
    return Expressions.perRow(text, zone(), input, clause, false);
  }

  InvalidAppException needsWindow(SqlNode place, String feature) {
    return text.unsupported(
        place,
        feature + " without a window",
        "read FROM TABLE(TUMBLE(TABLE stream, DESCRIPTOR(time), INTERVAL '1' HOUR))");
  }
}
