package io.secstream.compiler.internal.logical;

import io.secstream.compiler.internal.typing.Type;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.schema.Field;
import io.secstream.schema.StreamSchema;
import io.secstream.schema.TableSchema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A stream or a table as the compiler sees it: each part of a composite is a field of its own.
 *
 * @param table what a table declared; null for a stream
 * @param formulas of the derived fields, which read {@link #fields} from place zero
 */
public record Sheet(StreamSchema schema, @Nullable TableSchema table, List<Expr> formulas) {
  public String name() {
    return schema.name();
  }

  public boolean isTable() {
    return table != null;
  }

  /** Those that are given, and then those that are derived: the order of a contract. */
  public List<Field> fields() {
    return schema.fields();
  }

  public int givenFields() {
    return (int) fields().stream().filter(field -> field.formula().isEmpty()).count();
  }

  public boolean isDevice(String field) {
    return schema.device().filter(device -> device.name().equals(field)).isPresent();
  }

  public int placeOf(String field) {
    return fields().stream().map(Field::name).toList().indexOf(field);
  }

  /** The device and the time are never NULL. */
  public List<Type> types() {
    return fields().stream()
        .map(
            field ->
                Type.of(ValueType.of(field))
                    .withNullable(
                        !isDevice(field.name()) && !field.name().equals(schema.time().name())))
        .toList();
  }
}
