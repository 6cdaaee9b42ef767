package io.secstream.compiler.internal.appfile;

import io.secstream.schema.Field;
import io.secstream.schema.FileColumn;
import io.secstream.schema.HistoryIndex;
import io.secstream.schema.Sensitivity;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/** Reads one entry of a stream's {@code fields}. */
final class FieldSection {
  static final List<String> TYPES =
      List.of("int", "decimal", "string", "boolean", "timestamp", "enum", "composite");
  static final List<String> SENSITIVITIES = List.of("high", "low", "none");
  static final List<String> KEYS =
      List.of(
          "type",
          "sensitivity",
          "scale",
          "min",
          "max",
          "max_length",
          "values",
          "delimiter",
          "parts",
          "unique",
          "index",
          "as",
          "column",
          "format",
          "decimal_mark",
          "clock_change",
          "missing");
  static final List<String> KEYS_OF_FILES =
      List.of("column", "format", "decimal_mark", "clock_change", "missing");

  /** A key that is not here fits every type. */
  static final Map<String, List<String>> TYPES_BY_KEY =
      Map.of(
          "scale",
          List.of("decimal"),
          "min",
          List.of("int", "decimal"),
          "max",
          List.of("int", "decimal"),
          "max_length",
          List.of("string", "composite"),
          "delimiter",
          List.of("string", "composite"),
          "parts",
          List.of("composite"),
          "values",
          List.of("enum"),
          "format",
          List.of("timestamp"),
          "decimal_mark",
          List.of("int", "decimal"),
          "clock_change",
          List.of("timestamp"));

  private final YamlMap settings;
  private Field field;

  private FieldSection(YamlMap settings, Field field) {
    this.settings = settings;
    this.field = field;
  }

  static Field read(YamlMap.Entry entry) {
    return read(entry, Sensitivity.HIGH);
  }

  /** A composite's parts have its sensitivity, unless they declare their own. */
  private static Field read(YamlMap.Entry entry, Sensitivity inherited) {
    if (!entry.value().isMap()) {
      throw entry.value().problem("field '" + entry.name() + "' must be a map such as {type: int}");
    }
    YamlMap settings = entry.value().map();
    if (settings.optional("as").isPresent()) {
      for (String ofFiles : KEYS_OF_FILES) {
        settings
            .optional(ofFiles)
            .ifPresent(
                setting -> {
                  throw setting.problem(
                      "a field with 'as' is not read from a file; remove '" + ofFiles + "'");
                });
      }
    }
    String type = typeOf(settings);
    Field bare = entry.key().attempt(() -> bareField(entry.name(), type, settings));
    return new FieldSection(settings, bare.withSensitivity(inherited)).withSettings();
  }

  private static String typeOf(YamlMap settings) {

    settings.allowOnly(KEYS);
    String type =
        settings.required("type", "one of " + String.join(", ", TYPES)).oneOf("type", TYPES);
    for (YamlMap.Entry setting : settings.entries()) {
      List<String> fitting = TYPES_BY_KEY.getOrDefault(setting.key().oneOf("key", KEYS), TYPES);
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
      case "composite" -> {
        Sensitivity whole =
            settings
                .optional("sensitivity")
                .map(FieldSection::sensitivity)
                .orElse(Sensitivity.HIGH);
        List<Field> parts =
            settings.required("parts", "which names each part as 'fields' does").entries().stream()
                .map(part -> read(part, whole))
                .toList();
        yield Field.composite(
            name, settings.required("delimiter", "the text between its parts").text(), parts);
      }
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
    apply("delimiter", delimiter -> field.withDelimiter(delimiter.text()));
    apply(
        "unique",
        flag ->
            flag.oneOf("value", List.of("true", "false")).equals("true")
                ? field.withUniqueValues()
                : field);
    apply("index", index -> field.withIndex(index.constant(HistoryIndex.class, "index")));
    apply("as", formula -> field.withFormula(formula.text()));
    apply("column", column -> field.withColumn(fileColumn(column)));
    apply("format", format -> field.withColumn(field.column().withFormat(format.text())));
    apply(
        "decimal_mark",
        mark ->
            field.withColumn(
                field
                    .column()
                    .withDecimalMark(mark.constant(FileColumn.DecimalMark.class, "decimal mark"))));
    apply(
        "clock_change",
        side ->
            field.withColumn(
                field
                    .column()
                    .withClockChange(
                        side.constant(FileColumn.ClockChange.class, "side of the change"))));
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
