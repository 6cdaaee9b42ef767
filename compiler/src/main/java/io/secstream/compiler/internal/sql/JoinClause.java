package io.secstream.compiler.internal.sql;

import static io.secstream.protocol.internal.expr.Expr.Literal.TRUE;

import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.compiler.internal.logical.Sheet;
import io.secstream.compiler.internal.typing.Type;
import io.secstream.compiler.internal.typing.Typing;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.expr.Op;
import io.secstream.protocol.internal.query.Rel;
import io.secstream.protocol.internal.query.TableJoin;
import io.secstream.protocol.internal.window.EndlessWindow;
import io.secstream.protocol.internal.window.HoppingWindows;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;

/** Reads a join with a table, or of two inputs that have the same windows. */
record JoinClause(Statement statement, SqlJoin join) {
  private static final Set<JoinType> KNOWN =
      EnumSet.of(
          JoinType.INNER,
          JoinType.COMMA,
          JoinType.CROSS,
          JoinType.LEFT,
          JoinType.RIGHT,
          JoinType.FULL);

  Relation of(Relation left, Relation right) {
    JoinType type = join.getJoinType();
    if (join.isNatural() || !KNOWN.contains(type)) {
      throw refusal(
          (join.isNatural() ? "NATURAL" : type.name().replace('_', ' ')) + " JOIN",
          "write JOIN or LEFT JOIN with ON");
    }
    boolean keepsLeft = type == JoinType.LEFT || type == JoinType.FULL;
    boolean keepsRight = type == JoinType.RIGHT || type == JoinType.FULL;
    if (left.isTable() && right.isTable()) {
      throw refusal("a join of two tables", "join the stream with one and then with the other");
    } else if ((left.isTable() && keepsLeft) || (right.isTable() && keepsRight)) {
      throw refusal("an outer join that keeps a table's rows", "keep the stream's, with LEFT JOIN");
    } else if (left.isTable() || right.isTable()) {
      return withTable(
          left.isTable() ? right : left,
          left.isTable() ? left : right,
          left.isTable(),
          keepsLeft || keepsRight);
    }
    return ofWindows(left, right, keepsLeft, keepsRight);
  }

  private Relation withTable(Relation rows, Relation table, boolean tableFirst, boolean outer) {
    Relation.Scanned scanned = (Relation.Scanned) table.body();
    Sheet sheet = scanned.scan().stream();
    if (outer
        && !table.columns().stream().allMatch(column -> column.value() instanceof Expr.Input)) {
      throw refusal(
          "an outer join with expressions over a table", "compute them outside the subquery");
    }
    int offset = rows.types().width();
    int shift = offset - Rel.BOUNDS;
    Typing types =
        rows.types().plus(table.types().row().subList(Rel.BOUNDS, table.types().width()));
    List<Relation.Named> theirs = table.shiftedColumns(shift);
    Relation both = new Relation(rows.body(), rows.windows(), types, List.of());
    On on =
        on(
            both,
            tableFirst ? theirs : rows.columns(),
            tableFirst ? rows.columns() : theirs,
            tableFirst);
    Expr condition =
        Expr.allOf(
            List.of(
                on.condition(), scanned.filter().substitute(place -> Expr.input(place + shift))));
    TableJoin step = new TableJoin(sheet.name(), offset, sheet.fields().size(), outer, condition);
    if (!(rows.body() instanceof Relation.Scanned readings)) {
      if (rows.windows() instanceof EndlessWindow) {
        throw statement.needsWindow(join, "a join of a table with totals");
      }
      return new Relation(
          new Relation.Computed(new Rel.Lookup(statement.gathers().rowsOf(rows), step)),
          rows.windows(),
          types,
          on.columns());
    } else if (rows.windows() instanceof HoppingWindows && Gathers.readsBounds(condition)) {
      throw refusal(
          "a join of a table on the bounds of HOP",
          "use the reading's time, or join after GROUP BY");
    }
    return new Relation(
        new Relation.Scanned(readings.scan().joining(sheet, step), readings.filter()),
        rows.windows(),
        types,
        on.columns());
  }

  private Relation ofWindows(
      Relation leftInput, Relation rightInput, boolean keepsLeft, boolean keepsRight) {
    if (leftInput.windows() == null || rightInput.windows() == null) {
      throw statement.needsWindow(join, "a join of two streams");
    } else if (!leftInput.windows().equals(rightInput.windows())) {
      throw refusal("a join of unlike windows", "give both sides the same ones");
    }
    Relation left = side(leftInput, keepsRight);
    Relation right = side(rightInput, keepsLeft);
    int rightOffset = Rel.BOUNDS + left.types().width();
    Typing types = Typing.ofBounds().plus(left.types().row()).plus(right.types().row());
    Relation both = new Relation(left.body(), left.windows(), types, List.of());
    On on =
        on(
            both,
            left.shiftedColumns(Rel.BOUNDS),
            right.shiftedColumns(rightOffset),
            keepsRight && !keepsLeft);
    if (keepsLeft && keepsRight && join.getCondition() instanceof SqlNodeList) {
      throw refusal("FULL JOIN with USING", "write ON");
    } else if (!(left.windows() instanceof EndlessWindow)
        && !equatesWindows(on.condition(), rightOffset)) {
      throw refusal(
          "a join across windows", "add to ON that both sides have the same window_start");
    }
    Rel rows =
        new Rel.Join(
            new Rel.Side(statement.gathers().rowsOf(left), left.types().width(), keepsLeft),
            new Rel.Side(statement.gathers().rowsOf(right), right.types().width(), keepsRight),
            on.condition());
    // The bounds of a side that is always there are those of the joined row.
    Map<Expr, Expr> bounds = new HashMap<>();
    for (int bound = 0; bound < Rel.BOUNDS; bound++) {
      Expr ofLeft = Expr.input(Rel.BOUNDS + bound);
      Expr ofRight = Expr.input(rightOffset + bound);
      bounds.put(ofLeft, keepsRight ? ofLeft : Expr.input(bound));
      bounds.put(ofRight, keepsLeft ? ofRight : Expr.input(bound));
    }
    List<Relation.Named> columns =
        on.columns().stream()
            .map(
                column ->
                    column.with(
                        value ->
                            value.substitute(
                                place ->
                                    bounds.getOrDefault(Expr.input(place), Expr.input(place)))))
            .toList();
    return new Relation(new Relation.Computed(rows), left.windows(), types, columns);
  }

  /**
   * Where a side may be missing, its columns are computed first, so that they become NULL whole.
   */
  private Relation side(Relation input, boolean mayBeMissing) {
    Relation rows = statement.gathers().computed(input);
    if (!mayBeMissing) {
      return rows;
    }
    List<Expr> values = rows.columns().stream().map(Relation.Named::value).toList();
    List<Type> types =
        Stream.concat(Typing.ofBounds().row().stream(), values.stream().map(rows.types()::of))
            .map(type -> type.withNullable(true))
            .toList();
    return new Relation(
        new Relation.Computed(new Rel.Project(statement.gathers().rowsOf(rows), values)),
        rows.windows(),
        new Typing(types),
        rows.columns().stream()
            .map(
                column ->
                    column.with(
                        value ->
                            Relation.isBound(value)
                                ? value
                                : Expr.input(Rel.BOUNDS + values.indexOf(value))))
            .toList());
  }

  private static boolean equatesWindows(Expr condition, int rightOffset) {
    return condition.conjuncts().stream()
        .anyMatch(
            part ->
                part instanceof Expr.Call call
                    && call.op() == Op.EQUALS
                    && IntStream.range(0, Rel.BOUNDS)
                        .anyMatch(
                            bound ->
                                call.operands()
                                    .containsAll(
                                        List.of(
                                            Expr.input(Rel.BOUNDS + bound),
                                            Expr.input(rightOffset + bound)))));
  }

  private record On(Expr condition, List<Relation.Named> columns) {}

  /** A column of USING is there once: the left one, unless {@code prefersRight}. */
  private On on(
      Relation both, List<Relation.Named> left, List<Relation.Named> right, boolean prefersRight) {
    List<Relation.Named> columns = new ArrayList<>(left);
    columns.addAll(right);
    SqlNode written = join.getCondition();
    if (!(written instanceof SqlNodeList names)) {
      return new On(
          written == null
              ? TRUE
              : statement.perRow(both.withColumns(columns), "ON").condition(written),
          columns);
    }
    List<Expr> equalities = new ArrayList<>();
    for (SqlNode name : names) {
      Relation.Named first = both.withColumns(left).resolve((SqlIdentifier) name, statement.text());
      Relation.Named second =
          both.withColumns(right).resolve((SqlIdentifier) name, statement.text());
      equalities.add(
          statement
              .perRow(both, "USING")
              .require(
                  Type.Kind.BOOLEAN,
                  Expr.call(Op.EQUALS, first.value(), second.value()),
                  name,
                  "USING"));
      Relation.Named repeated = prefersRight ? first : second;
      columns.set(columns.indexOf(repeated), repeated.hide());
    }
    return new On(Expr.allOf(equalities), columns);
  }

  private InvalidAppException refusal(String feature, String mend) {
    return statement.text().unsupported(join, feature, mend);
  }
}
