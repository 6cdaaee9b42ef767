package io.secstream.cli.internal.draft;

import io.secstream.schema.Field;
import io.secstream.schema.FieldType;
import io.secstream.schema.FileColumn;
import io.secstream.schema.Sensitivity;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Writes a draft as an app file, with comments on what to decide. */
final class DraftYaml {
  private static final int LONGEST_ALIGNED_NAME = 16;
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");
  private static final String TEMPLATE =
      """
      # A draft from a sample. `secstream explain` on this file shows what the cloud would learn.
      name: %s
      # Decide: the zone of windows, and of times that name none, such as Europe/Berlin.
      timezone: UTC
      streams:
        %s:
      %s    time: %s
          # Decide: how long a window waits for late readings, once devices send them live.
          lateness: 5m
          # Decide: a field is `high`, and hidden from the cloud, unless it says otherwise. With `low`,
          # the cloud can group by it, and sees which values are equal.
          # Decide: `min` and `max` are public, and a reading outside them is rejected. These are ten
          # times the sample's or more, and rounded. Decimals beyond `scale`, or in an int, are rounded.
          fields:
      %squeries:
        # The cloud adds these up without seeing a value.
        %s: |
      %s""";

  private DraftYaml() {}

  static String of(Draft draft) {
    String device =
        draft
            .device()
            .map(name -> "    device: " + YamlText.scalar(name) + "\n")
            .orElse(
                YamlText.comment(
                    4,
                    "Decide: if a field names the sender, add `device:` and that field's name."));
    return TEMPLATE.formatted(
        YamlText.scalar(draft.app()),
        Draft.STREAM,
        device,
        YamlText.scalar(draft.time()),
        fields(draft),
        draft.query().name(),
        draft.query().sql().indent(4));
  }

  private static String fields(Draft draft) {
    int width =
        draft.entries().stream()
            .mapToInt(entry -> YamlText.scalar(entry.field().name()).length())
            .filter(length -> length <= LONGEST_ALIGNED_NAME)
            .max()
            .orElse(0);
    StringBuilder text = new StringBuilder();
    List<String> above = List.of();
    for (Draft.Entry entry : draft.entries()) {
      if (!entry.remarks().isEmpty() && entry.remarks().equals(above)) {
        text.append(YamlText.comment(6, "Check: as above."));
      } else {
        entry
            .remarks()
            .forEach(remark -> text.append(YamlText.comment(6, "Check: " + remark + ".")));
      }
      above = entry.remarks();
      String name = YamlText.scalar(entry.field().name());
      text.append("      " + name + ": " + " ".repeat(Math.max(0, width - name.length())))
          .append("{" + String.join(", ", settings(entry.field())) + "}\n");
    }
    draft.remarks().forEach(remark -> text.append(YamlText.comment(6, remark + ".")));
    return text.toString();
  }

  private static List<String> settings(Field field) {
    List<String> settings = new ArrayList<>();
    settings.add("type: " + field.type().name().toLowerCase(Locale.ROOT));
    if (field.type() == FieldType.DECIMAL) {
      settings.add("scale: " + field.scale());
    }
    field.min().ifPresent(min -> settings.add("min: " + min.toPlainString()));
    field.max().ifPresent(max -> settings.add("max: " + max.toPlainString()));
    if (field.maxLengthBytes() != Field.string(field.name()).maxLengthBytes()) {
      settings.add("max_length: " + field.maxLengthBytes());
    }
    if (field.sensitivity() == Sensitivity.LOW) {
      settings.add("sensitivity: low");
    }
    settings.addAll(settings(field.column()));
    return settings;
  }

  private static List<String> settings(FileColumn column) {
    List<String> settings = new ArrayList<>();
    List<String> places = new ArrayList<>();
    column.numbers().forEach(number -> places.add(number.toString()));
    column.names().forEach(name -> places.add(YamlText.scalar(name)));
    if (!places.isEmpty()) {
      settings.add("column: " + (places.size() == 1 ? places.get(0) : YamlText.list(places)));
    }
    column.format().ifPresent(format -> settings.add("format: " + YamlText.scalar(format)));
    if (!column.missing().isEmpty()) {
      settings.add(
          "missing: " + YamlText.list(column.missing().stream().map(DraftYaml::mark).toList()));
    }
    return settings;
  }

  private static String mark(String mark) {
    return NUMBER.matcher(mark).matches() ? mark : YamlText.scalar(mark);
  }
}
