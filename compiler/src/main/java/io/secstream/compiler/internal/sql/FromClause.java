package io.secstream.compiler.internal.sql;

import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.compiler.internal.diagnostic.Mends;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;

/**
 * Reads what a query selects from: streams, tables, other queries, windows over them, and joins.
 */
record FromClause(Statement statement) {
  private static final int MAX_GATHERS = 64;

  Relation read(SqlNode from) {
    QueryText text = statement.text();
    if (statement.gathers().toList().size() > MAX_GATHERS) {
      throw text.problem(
          from, "the query reads streams more than " + MAX_GATHERS + " times; simplify it");
    }
    if (from instanceof SqlIdentifier name) {
      return named(name);
    } else if (from instanceof SqlJoin join) {
      return new JoinClause(statement, join).of(read(join.getLeft()), read(join.getRight()));
    }
    return switch (from.getKind()) {
      case AS -> {
        SqlCall alias = (SqlCall) from;
        if (alias.operandCount() > 2) {
          throw text.unsupported(alias.operand(2), "renaming columns in FROM", "use AS in SELECT");
        }
        yield read(alias.operand(0)).named(alias.<SqlIdentifier>operand(1).getSimple());
      }
      case SELECT, ORDER_BY, WITH, UNION, INTERSECT, EXCEPT ->
          new SelectReader(statement, from).read();
      case EXPLICIT_TABLE -> read(((SqlCall) from).operand(0));
      case COLLECTION_TABLE ->
          new WindowFunction(statement, ((SqlCall) from).operand(0)).read(this);
      default ->
          throw text.unsupported(
              from, Features.nameOf(from) + " in FROM", "name a stream, a table or a query");
    };
  }

  private Relation named(SqlIdentifier place) {
    Catalog catalog = statement.catalog();
    String name = place.toString();
    Optional<Relation> sheet =
        Optional.ofNullable(statement.defined().get(name.toLowerCase(Locale.ROOT)))
            .map(Supplier::get)
            .or(() -> catalog.sheet(name).map(Relation::of));
    if (sheet.isPresent()) {
      return sheet.get();
    }
    QueryText other = catalog.query(name).orElseThrow(() -> unknown(place));
    if (statement.within().contains(other.name())) {
      throw statement
          .text()
          .problem(
              place,
              "'%s' reads its own results, by way of %s; break the circle"
                  .formatted(other.name(), String.join(", ", statement.within())));
    }
    return new SelectReader(statement.reading(other), catalog.parse(other))
        .read()
        .named(other.name());
  }

  private InvalidAppException unknown(SqlIdentifier place) {
    String name = place.toString();
    String mend = Mends.choose(name, statement.catalog().names());
    return statement.catalog().hasVertex(name)
        ? statement.text().problem(place, Mends.untyped(name))
        : statement.text().problem(place, "unknown stream '" + name + "'; " + mend);
  }
}
