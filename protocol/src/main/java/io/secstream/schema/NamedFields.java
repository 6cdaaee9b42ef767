package io.secstream.schema;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The name and the fields of a stream or table that is being built. */
final class NamedFields {
  private static final Pattern NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_-]{0,63}");

  private final String kind;
  private final String name;
  private final List<Field> fields = new ArrayList<>();

  NamedFields(String kind, String name) {
    this.kind = kind;
    this.name = name;
    require(
        NAME.matcher(name).matches(),
        "a name is up to 64 ASCII letters, digits, '_' and '-', and starts with a letter or '_'");
  }

  String name() {
    return name;
  }

  List<Field> toList() {
    return List.copyOf(fields);
  }

  void add(Field field) {
    require(
        fields.stream().noneMatch(other -> other.name().equalsIgnoreCase(field.name())),
        "two fields are named '" + field.name() + "'");
    fields.add(field);
  }

  void addTime(Field field) {
    require(
        field.type() == FieldType.TIMESTAMP,
        "the time field '" + field.name() + "' must be a timestamp");
    require(field.formula().isEmpty(), "the time field '" + field.name() + "' cannot be derived");
    add(field);
  }

  void require(boolean condition, String problem) {
    if (!condition) {
      throw problem(problem);
    }
  }

  IllegalArgumentException problem(String problem) {
    return new IllegalArgumentException(kind + " '" + name + "': " + problem);
  }
}
