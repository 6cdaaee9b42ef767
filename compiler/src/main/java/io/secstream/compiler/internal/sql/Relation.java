package io.secstream.compiler.internal.sql;

import static io.secstream.protocol.internal.expr.Expr.Literal.TRUE;
import static java.util.stream.Collectors.joining;

import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.compiler.internal.diagnostic.Mends;
import io.secstream.compiler.internal.logical.Scan;
import io.secstream.compiler.internal.logical.Sheet;
import io.secstream.compiler.internal.typing.Typing;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.plan.TablePlan;
import io.secstream.protocol.internal.query.Rel;
import io.secstream.protocol.internal.window.Windowing;
import io.secstream.schema.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.SqlIdentifier;
import org.jspecify.annotations.Nullable;

/**
 * What a FROM clause offers: rows, and named formulas over them. Readings stay a scan for as long
 * as they can, so that what is done with them can move to the devices and the cloud.
 *
 * @param windows null until the query has cut time
 */
record Relation(Body body, @Nullable Windowing windows, Typing types, List<Named> columns) {
  static final String WINDOW_START = "window_start";
  static final String WINDOW_END = "window_end";

  sealed interface Body {}

  /**
   * The rows of a scan for which a condition holds. A table alone is one too, until it is joined.
   */
  record Scanned(Scan scan, Expr filter) implements Body {}

  record Computed(Rel rows) implements Body {}

  /**
   * A column.
   *
   * @param owner the name or alias that may qualify it
   * @param hidden whether only its qualified name finds it, and {@code *} leaves it out
   * @param delimiter of its tokens, if it is a field
   */
  record Named(String owner, String name, Expr value, boolean hidden, String delimiter) {
    Named(String name, Expr value) {
      this("", name, value, false, "");
    }

    Named with(UnaryOperator<Expr> change) {
      return new Named(owner, name, change.apply(value), hidden, delimiter);
    }

    Named hide() {
      return new Named(owner, name, value, true, delimiter);
    }
  }

  static Relation of(Sheet sheet) {
    List<Named> columns = new ArrayList<>();
    for (Field field : sheet.fields()) {
      if (!(sheet.isTable() && field.name().equals(TablePlan.UNUSED_TIME))) {
        columns.add(
            new Named(
                sheet.name(),
                field.name(),
                Expr.input(Rel.BOUNDS + sheet.placeOf(field.name())),
                false,
                field.delimiter()));
      }
    }
    Scan scan = Scan.of(sheet);
    return new Relation(new Scanned(scan, TRUE), null, scan.types(), columns);
  }

  boolean isTable() {
    return body instanceof Scanned scanned && scanned.scan().stream().isTable();
  }

  /** The formula that is the readings' own time, if these are readings. */
  Optional<Expr> eventTime() {
    if (!(body instanceof Scanned scanned) || isTable()) {
      return Optional.empty();
    }
    Sheet stream = scanned.scan().stream();
    return Optional.of(Expr.input(Rel.BOUNDS + stream.placeOf(stream.schema().time().name())));
  }

  static boolean isBound(Expr formula) {
    return formula instanceof Expr.Input input && input.place() < Rel.BOUNDS;
  }

  Relation withColumns(List<Named> newColumns) {
    return new Relation(body, windows, types, newColumns);
  }

  Relation named(String owner) {
    return withColumns(
        columns.stream()
            .map(
                column ->
                    new Named(
                        owner, column.name(), column.value(), column.hidden(), column.delimiter()))
            .toList());
  }

  Relation where(Expr condition) {
    if (condition.equals(TRUE)) {
      return this;
    }
    Body filtered =
        body instanceof Scanned scanned
            ? new Scanned(scanned.scan(), Expr.allOf(List.of(scanned.filter(), condition)))
            : new Computed(new Rel.Filter(((Computed) body).rows(), condition));
    return new Relation(filtered, windows, types, columns);
  }

  /** The columns in rows that have {@code offset} more values before these. */
  List<Named> shiftedColumns(int offset) {
    return columns.stream()
        .map(column -> column.with(value -> value.substitute(place -> Expr.input(place + offset))))
        .toList();
  }

  /** The column that a name stands for. A composite's part has a dot in its own name. */
  Named resolve(SqlIdentifier name, QueryText text) {
    String whole = String.join(".", name.names);
    String owner = name.names.get(0);
    String rest = String.join(".", name.names.subList(1, name.names.size()));
    List<Named> owned =
        name.isSimple()
            ? List.of()
            : columns.stream().filter(column -> column.owner().equalsIgnoreCase(owner)).toList();
    List<Named> candidates =
        owned.isEmpty() ? columns.stream().filter(column -> !column.hidden()).toList() : owned;
    String written = owned.isEmpty() ? whole : rest;
    List<Named> found =
        candidates.stream().filter(column -> column.name().equalsIgnoreCase(written)).toList();
    if (found.stream().map(Named::value).distinct().count() == 1) {
      return found.get(0);
    } else if (!found.isEmpty()) {
      throw text.problem(
          name,
          "'%s' could be %s; say which"
              .formatted(
                  whole,
                  found.stream()
                      .map(column -> column.owner() + "." + column.name())
                      .collect(joining(" or "))));
    } else if (!name.isSimple() && owned.isEmpty() && !has(owner)) {
      throw unknownOwner(name, text);
    }
    List<String> known = candidates.stream().map(Named::name).distinct().toList();
    String ofText = text.sql().contains('"' + written + '"') ? " (text goes in single quotes)" : "";
    throw text.problem(
        name,
        "there is no field '%s' here%s; %s"
            .formatted(written, ofText, Mends.choose(written, known)));
  }

  InvalidAppException unknownOwner(SqlIdentifier name, QueryText text) {
    List<String> owners =
        columns.stream().map(Named::owner).filter(owner -> !owner.isEmpty()).distinct().toList();
    String mend = owners.isEmpty() ? "leave it out" : Mends.choose(name.names.get(0), owners);
    return text.problem(name, "unknown table alias '" + name.names.get(0) + "'; " + mend);
  }

  boolean has(String name) {
    return columns.stream()
        .anyMatch(column -> !column.hidden() && column.name().equalsIgnoreCase(name));
  }

  /** How a message names the value at a place. */
  String nameAt(int place) {
    return columns.stream()
        .filter(column -> column.value().inputs().contains(place))
        .map(Named::name)
        .findFirst()
        .orElse("a column");
  }
}
