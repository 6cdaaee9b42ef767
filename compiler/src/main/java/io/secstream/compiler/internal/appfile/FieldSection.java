package io.secstream.compiler.internal.appfile;

import io.secstream.compiler.internal.diagnostic.Mends;
import io.secstream.schema.Field;
import io.secstream.schema.FileColumn;
import io.secstream.schema.Sensitivity;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Reads one entry of a stream's {@code fields}. */
final class FieldSection {
  private static final List<String> TYPES =
      List.of("int", "decimal", "string", "boolean", "timestamp", "enum");
  private static final List<String> SENSITIVITIES = List.of("high", "low", "none");
  private static final List<String> KEYS =
      List.of(
          "type",
          "sensitivity",
          "scale",
          "min",
          "max",
          "max_length",
          "values",
          "column",
          "format",
          "missing");

  /** A key that is not here fits every type. */
  private static final Map<String, List<String>> TYPES_BY_KEY =
      Map.of(
          "scale", List.of("decimal"),
          "min", List.of("int", "decimal"),
          "max", List.of("int", "decimal"),
          "max_length", List.of("string"),
          "values", List.of("enum"),
          "format", List.of("timestamp"));

  private final YamlMap settings;
  private Field field;

  private FieldSection(YamlMap settings, Field field) {
    this.settings = settings;
    this.field = field;
  }

  static Field read(YamlMap.Entry entry) {
    if (!entry.value().isMap()) {
      throw entry.value().problem("field '" + entry.name() + "' must be a map such as {type: int}");
    }
    YamlMap settings = entry.value().map();
    settings.refuse("as", "send the value as an ordinary field");
    settings.refuse("unique", "leave it out");
    String type = typeOf(settings);
    Field bare = entry.key().attempt(() -> bareField(entry.name(), type, settings));
    return new FieldSection(settings, bare).withSettings();
  }

  private static String typeOf(YamlMap settings) {
    Optional<YamlValue> written = settings.optional("type");
    if (written.isPresent() && written.get().text().equals("composite")) {
      throw written
          .get()
          .problem(Mends.unsupported("the type 'composite'", "make each part a field"));
    }
    settings.allowOnly(KEYS);
    String type =
        settings.required("type", "one of " + String.join(", ", TYPES)).oneOf("type", TYPES);
    for (YamlMap.Entry setting : settings.entries()) {
      List<String> fitting = TYPES_BY_KEY.getOrDefault(setting.name(), TYPES);
      if (!fitting.contains(type)) {
        throw setting
            .key()
            .problem(
                "'%s' does not fit the type %s; remove it, or make the type %s"
                    .formatted(setting.name(), type, String.join(" or ", fitting)));
      }
    }
    return type;
  }

  private static Field bareField(String name, String type, YamlMap settings) {
    return switch (type) {
      case "int" -> Field.integer(name);
      case "decimal" ->
          Field.decimal(name, settings.required("scale", "the number of decimals").wholeNumber());
      case "string" -> Field.string(name);
      case "boolean" -> Field.bool(name);
      case "timestamp" -> Field.timestamp(name);
      default ->
          Field.enumeration(name, settings.required("values", "such as [flat, night]").texts());
    };
  }

  private Field withSettings() {
    apply("sensitivity", level -> field.withSensitivity(sensitivity(level)));
    apply("min", min -> field.withMin(min.number()));
    apply("max", max -> field.withMax(max.number()));
    apply("max_length", length -> field.withMaxLengthBytes(length.wholeNumber()));
    apply("column", column -> field.withColumn(fileColumn(column)));
    apply("format", format -> field.withColumn(field.column().withFormat(format.text())));
    apply("missing", marks -> field.withColumn(field.column().withMissing(marks.texts())));
    return field;
  }

  private void apply(String key, Function<YamlValue, Field> change) {
    settings.optional(key).ifPresent(value -> field = value.attempt(() -> change.apply(value)));
  }

  private static Sensitivity sensitivity(YamlValue level) {
    return Sensitivity.valueOf(level.oneOf("sensitivity", SENSITIVITIES).toUpperCase(Locale.ROOT));
  }

  private static FileColumn fileColumn(YamlValue column) {
    List<YamlValue> parts = column.items();
    if (parts.stream().noneMatch(YamlValue::isBareInteger)) {
      return FileColumn.named(column.texts());
    }
    if (parts.stream().allMatch(YamlValue::isBareInteger)) {
      return FileColumn.numbered(parts.stream().map(YamlValue::wholeNumber).toList());
    }
    throw column.problem(
        "'column' mixes names and numbers; use one kind, and quote a header that is a number");
  }
}
