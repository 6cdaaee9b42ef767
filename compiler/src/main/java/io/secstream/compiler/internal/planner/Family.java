package io.secstream.compiler.internal.planner;

import static java.util.stream.Collectors.joining;

import io.secstream.protocol.internal.value.ValueType;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Fields that can meet in one operation, and so share a key and an encoding.
 *
 * @param members in alphabetical order, so that the name does not depend on the app's order
 * @param encoding holds every member's values
 */
record Family(String stream, List<String> members, ValueType encoding) {
  private static final Pattern RESERVED = Pattern.compile("[%+*]");

  String name() {
    return nameOf(stream, members);
  }

  /**
   * Such as {@code readings.a+b}. A stream's name has no dot and signs in a field's name are
   * escaped, so different sets of fields never get one name.
   */
  static String nameOf(String stream, Collection<String> fields) {
    return fields.stream().sorted().map(Family::escaped).collect(joining("+", stream + ".", ""));
  }

  /** The name of the family that any field of the stream may be in. */
  static String nameOfAll(String stream) {
    return stream + ".*";
  }

  private static String escaped(String field) {
    return RESERVED
        .matcher(field)
        .replaceAll(sign -> "%%%02X".formatted((int) sign.group().charAt(0)));
  }
}
