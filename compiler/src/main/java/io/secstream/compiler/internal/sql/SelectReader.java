package io.secstream.compiler.internal.sql;

import static io.secstream.protocol.internal.expr.Expr.Literal.TRUE;

import io.secstream.compiler.internal.typing.Typing;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.query.Rel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWithItem;
import org.jspecify.annotations.Nullable;

/** Reads one SELECT, clause by clause, into the relation that it gives. */
final class SelectReader {
  private final Statement statement;
  private final QueryText text;
  private final Clauses clauses;
  private final SqlSelect select;

  SelectReader(Statement statement, SqlNode node) {

    this.text = statement.text();
    this.clauses = Clauses.of(node, text);
    this.select = clauses.select();
    Statement scope = statement;
    for (SqlWithItem part : clauses.with()) {
      Statement before = scope;
      scope =
          before.defining(
              part.name.getSimple(),
              () -> new SelectReader(before, part.query).read().named(part.name.getSimple()));
    }
    this.statement = scope;
  }

  Relation read() {
    if (select.getFrom() == null) {
      throw text.unsupported(select, "a query without FROM", "name a stream");
    }
    Relation input = new FromClause(statement).read(select.getFrom());
    if (select.getWhere() != null) {
      input = input.where(statement.perRow(input, "WHERE").condition(select.getWhere()));
    }
    SelectList selected = new SelectList(select.getSelectList(), input, text);
    boolean aggregates =
        select.getGroup() != null
            || select.getHaving() != null
            || Aggregates.occurIn(select.getSelectList())
            || Aggregates.occurIn(clauses.order());
    if (select.isDistinct() && aggregates) {
      throw text.unsupported(
          select, "SELECT DISTINCT with GROUP BY", "put the groups in a subquery");
    } else if (input.isTable() && (aggregates || select.isDistinct())) {
      throw text.unsupported(select, "grouping a table alone", "join it with a stream");
    }
    return aggregates || select.isDistinct()
        ? grouped(input, selected)
        : ungrouped(input, selected);
  }

  private Relation ungrouped(Relation input, SelectList selected) {
    Expressions expressions = statement.perRow(input, "SELECT");
    List<Relation.Named> columns =
        selected.items().stream()
            .map(item -> column(item, item.read(input, expressions), input))
            .toList();
    return ordered(input.withColumns(columns), sortKeys(selected, columns, expressions::read));
  }

  private Relation grouped(Relation rows, SelectList selected) {
    GroupByClause groups =
        GroupByClause.of(
            statement,
            clauses.groupBy().isEmpty() ? select : clauses.groupBy().get(0),
            rows,
            input ->
                select.isDistinct()
                    ? selected.items().stream()
                        .map(item -> item.read(input, statement.perRow(input, "SELECT")))
                        .toList()
                    : clauses.groupBy().stream()
                        .map(node -> GroupByClause.item(statement, node, selected, input))
                        .toList());
    Relation input = groups.input();
    Aggregates aggregates = new Aggregates(text, statement.zone(), input, statement.notes());
    BiFunction<Expr, SqlNode, Expr> lift =
        (formula, place) ->
            aggregates.lifted(formula, groups.places(), groups.keys().size(), place);
    Expressions items = overGroups(input, aggregates, name -> Optional.empty());
    Expressions later =
        overGroups(
            input,
            aggregates,
            name ->
                selected
                    .named(name)
                    .filter(item -> !input.has(item.name()))
                    .map(item -> column(item, item.read(input, items), input)));

    List<Relation.Named> columns =
        selected.items().stream()
            .map(item -> column(item, lift.apply(item.read(input, items), item.node()), input))
            .toList();
    SqlNode having = select.getHaving();
    Expr condition = having == null ? TRUE : lift.apply(later.condition(having), having);
    List<Rel.SortKey> sortKeys =
        sortKeys(selected, columns, node -> lift.apply(later.read(node), node));

    Typing types =
        Typing.ofBounds()
            .plus(groups.keys().stream().map(input.types()::of).toList())
            .plus(aggregates.measures().stream().map(input.types()::of).toList());
    Rel grouped = statement.gathers().grouped(input, groups.keys(), aggregates.measures());
    return ordered(
        new Relation(new Relation.Computed(grouped), input.windows(), types, columns)
            .where(condition),
        sortKeys);
  }

  private Expressions overGroups(
      Relation input,
      Aggregates aggregates,
      Function<SqlIdentifier, Optional<Relation.Named>> aliases) {
    Expressions.Clause clause =
        new Expressions.Clause() {
          @Override
          public Typing types() {
            return aggregates.types();
          }

          @Override
          public Expr aggregate(SqlCall call) {
            return aggregates.read(call);
          }

          @Override
          public Optional<Relation.Named> alias(SqlIdentifier name) {
            return aliases.apply(name);
          }
        };
    return new Expressions(text, statement.zone(), input, clause, false);
  }

  private Relation.Named column(SelectList.Item item, Expr value, Relation input) {
    return new Relation.Named("", item.name(), value, false, item.delimiter(input, text));
  }

  /** As in Calcite, NULL sorts as the greatest value unless the query says otherwise. */
  private List<Rel.SortKey> sortKeys(
      SelectList selected, List<Relation.Named> columns, Function<SqlNode, Expr> reader) {
    List<Rel.SortKey> keys = new ArrayList<>();
    for (SqlNode item : clauses.order()) {
      boolean placesNulls =
          item.getKind() == SqlKind.NULLS_FIRST || item.getKind() == SqlKind.NULLS_LAST;
      SqlNode directed = placesNulls ? ((SqlCall) item).operand(0) : item;
      boolean descending = directed.getKind() == SqlKind.DESCENDING;
      SqlNode node = descending ? ((SqlCall) directed).operand(0) : directed;
      Expr value =
          selected
              .meantBy(node)
              .map(meant -> columns.get(selected.items().indexOf(meant)).value())
              .orElseGet(() -> reader.apply(node));
      keys.add(
          new Rel.SortKey(
              value, descending, placesNulls ? item.getKind() == SqlKind.NULLS_FIRST : descending));
    }
    return keys;
  }

  private Relation ordered(Relation input, List<Rel.SortKey> keys) {
    if (keys.isEmpty() && clauses.limit() == null && clauses.offset() == null) {
      return input;
    } else if (input.windows() == null) {
      throw statement.needsWindow(select, keys.isEmpty() ? "LIMIT" : "ORDER BY");
    }
    Relation rows = statement.gathers().computed(input);
    Rel order =
        new Rel.Order(
            statement.gathers().rowsOf(rows),
            keys,
            count(clauses.offset(), 0),
            count(clauses.limit(), Long.MAX_VALUE));
    return new Relation(new Relation.Computed(order), rows.windows(), rows.types(), rows.columns());
  }

  private long count(@Nullable SqlNode node, long ifAbsent) {
    if (node == null) {
      return ifAbsent;
    } else if (node instanceof SqlNumericLiteral number
        && number.toValue().matches("[0-9]{1,18}")) {
      return Long.parseLong(number.toValue());
    }
    throw text.problem(node, "LIMIT and OFFSET need a whole number, such as 10");
  }
}
