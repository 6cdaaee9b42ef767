package io.secstream.cli.internal.inspect;

import com.fasterxml.jackson.databind.JsonNode;
import io.secstream.cli.internal.terminal.Counted;
import io.secstream.compiler.internal.text.TerminalText;
import io.secstream.protocol.internal.value.ValueType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** A {@link RecordView} for people: a heading, and an indented line for each field. */
public final class RecordText {
  private static final String INDENT = "  ";

  private RecordText() {}

  public static List<String> linesOf(JsonNode record) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "partition %s, offset %s, %s, %s"
            .formatted(
                record.get("partition"),
                record.get("offset"),
                record.get("time").asText(),
                Counted.of(record.get("bytes").asLong(), "byte")));
    if (record.has("key")) {
      add("key", record.get("key"), INDENT, lines);
    }
    JsonNode value = record.get("value");
    if (value.isObject()) {
      value.properties().forEach(field -> add(field.getKey(), field.getValue(), INDENT, lines));
    } else {
      lines.add(INDENT + (value.isNull() ? "deleted" : "opaque: " + value.asText()));
    }
    return lines.stream().map(TerminalText::printable).toList();
  }

  private static void add(String name, JsonNode value, String indent, List<String> lines) {
    if (value.isArray()) {
      value.forEach(item -> add(name, item, indent, lines));
    } else if (value.isObject()) {
      lines.add(indent + name + ":");
      value
          .properties()
          .forEach(field -> add(field.getKey(), field.getValue(), indent + INDENT, lines));
    } else {
      lines.add(indent + name + ": " + value.asText() + timeIn(name, value));
    }
  }

  private static String timeIn(String name, JsonNode value) {
    boolean isTime =
        name.endsWith("_millis")
            && value.asLong() >= ValueType.Temporal.YEAR_1_MILLIS
            && value.asLong() < ValueType.Temporal.YEAR_10000_MILLIS;
    return isTime ? " (" + Instant.ofEpochMilli(value.asLong()) + ")" : "";
  }
}
