package io.secstream.compiler.internal.logical;

import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.compiler.internal.typing.Type;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The rows of a vertex or query, as a stream for those that read them. Every field is high. */
public final class RowSheets {
  /** The last field, which holds the time at which a row was given. */
  public static final String TIME = "row_time";

  private static final int MAX_SCALE = 18;

  private RowSheets() {}

  public static Sheet ofVertex(String name, List<Field> fields) {
    return of("vertex", name, () -> fields);
  }

  /**
   * Only vertices read these, and only in the clear, so the kinds of the types are all that matter.
   */
  public static Sheet ofQuery(LogicalQuery query) {
    return of(
        "query",
        query.name(),
        () ->
            IntStream.range(0, query.columns().size())
                .mapToObj(i -> fieldOf(query.columns().get(i), query.outputTypes().get(i)))
                .toList());
  }

  private static Sheet of(String kind, String name, Supplier<List<Field>> fields) {
    try {
      StreamSchema.Builder schema = StreamSchema.builder(name).lateness(Duration.ZERO);
      fields.get().forEach(field -> schema.field(field.withSensitivity(Sensitivity.HIGH)));
      return new Sheet(schema.time(Field.timestamp(TIME)).build(), null, List.of());
    } catch (IllegalArgumentException e) {
      throw new InvalidAppException(
          kind + " '" + name + "'",
          "its rows are read as a stream with the time '%s', so rename it or its field: %s"
              .formatted(TIME, e.getMessage()),
          e);
    }
  }

  private static Field fieldOf(String name, Type type) {
    return switch (type.kind()) {
      case NUMBER, NULL -> Field.decimal(name, Math.min(MAX_SCALE, type.writtenScale()));
      case TEXT ->
          type.choices().isEmpty() ? Field.string(name) : Field.enumeration(name, type.choices());
      case BOOLEAN -> Field.bool(name);
      case TIME -> Field.timestamp(name);
    };
  }
}
