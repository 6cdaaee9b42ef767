package io.secstream.compiler.internal.logical;

import io.secstream.compiler.internal.typing.FormulaText;
import io.secstream.compiler.internal.typing.Typing;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.query.Rel;
import io.secstream.protocol.internal.query.TableJoin;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A stream's readings joined with tables. A row has the window's bounds, the stream's fields and
 * then each table's. The stream is side zero.
 */
public record Scan(List<Sheet> sides, List<TableJoin> joins) {
  public Scan {
    sides = List.copyOf(sides);
    joins = List.copyOf(joins);
  }

  public static Scan of(Sheet sheet) {
    return new Scan(List.of(sheet), List.of());
  }

  public Sheet stream() {
    return sides.get(0);
  }

  /** By name, since a query of an earlier version has sheets of its own. */
  boolean reads(String sheet) {
    return sides.stream().anyMatch(side -> side.name().equals(sheet));
  }

  public Scan joining(Sheet table, TableJoin join) {
    return new Scan(
        Stream.concat(sides.stream(), Stream.of(table)).toList(),
        Stream.concat(joins.stream(), Stream.of(join)).toList());
  }

  public int offsetOf(int side) {
    return side == 0 ? Rel.BOUNDS : joins.get(side - 1).offset();
  }

  /** The side whose field is at a place; -1 for the window's bounds. */
  public int sideOf(int place) {
    int side = sides.size() - 1;
    while (side >= 0 && place < offsetOf(side)) {
      side--;
    }
    return side;
  }

  public Set<Integer> sidesOf(Expr formula) {
    return formula.inputs().stream().map(this::sideOf).collect(Collectors.toSet());
  }

  public Field fieldAt(int place) {
    int side = sideOf(place);
    return sides.get(side).fields().get(place - offsetOf(side));
  }

  /** The highest of the sensitivities of a formula's fields. */
  public Sensitivity sensitivityOf(Expr formula) {
    return formula.inputs().stream()
        .filter(place -> place >= Rel.BOUNDS)
        .map(place -> fieldAt(place).sensitivity())
        .max(Comparator.naturalOrder())
        .orElse(Sensitivity.NONE);
  }

  public Typing types() {
    Typing types = Typing.ofBounds();
    for (Sheet side : sides) {
      types =
          types.plus(
              side.types().stream()
                  .map(type -> side.isTable() ? type.withNullable(true) : type)
                  .toList());
    }
    return types;
  }

  public FormulaText text() {
    List<String> names = new ArrayList<>(List.of("window_start", "window_end"));
    sides.forEach(
        side ->
            side.fields()
                .forEach(
                    field ->
                        names.add(
                            side.isTable() ? side.name() + "." + field.name() : field.name())));
    return new FormulaText(names);
  }
}
