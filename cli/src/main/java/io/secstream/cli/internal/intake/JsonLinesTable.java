package io.secstream.cli.internal.intake;

import io.secstream.cli.internal.intake.Lines.Line;
import io.secstream.schema.Field;
import io.secstream.schema.InvalidReadingException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** The lines of a JSON Lines file, cut to the fields that are wanted. */
final class JsonLinesTable implements Table {

  private static final int KEYS_REMEMBERED = 1000;
  private static final Pattern OBJECT_START = Pattern.compile("\\{\\s*(\"[^\"]*\"\\s*:|\\}$)");
  private static final Pattern ARRAY_START = Pattern.compile("\\s*\\[\\s*\\{\\s*\"");
  private static final Pattern SPREAD_OBJECT_START = Pattern.compile("\\s*\\{ *\\R\\s*\"");

  private final InputText text;
  private final List<Field> fields;
  private final List<String> names;
  private final List<List<Integer>> columns;
  private final JsonObjects objects;

  JsonLinesTable(InputText text, FileFields wanted) {
    this.text = text;
    this.fields = wanted.fields();
    Map<String, String> namesByKey = new LinkedHashMap<>();
    fields.forEach(f -> namesOf(f).forEach(name -> namesByKey.putIfAbsent(Header.key(name), name)));
    List<String> keys = List.copyOf(namesByKey.keySet());
    this.names = List.copyOf(namesByKey.values());
    this.columns =
        fields.stream()
            .map(field -> namesOf(field).stream().map(Header::key).map(keys::indexOf).toList())
            .toList();
    this.objects = new JsonObjects(keys);
    requireEveryKey();
  }

  /**
   * Whether the first line starts a JSON object, or most of the first lines do.
   *
   * @throws UnreadableInputException if the text is JSON, but not one object on each line
   */
  static boolean recognises(InputText text) {
    if (ARRAY_START.matcher(text.start()).lookingAt()) {
      throw new UnreadableInputException(
          text.name(), "this is a JSON array; put one object on each line, as jq -c '.[]' does");
    }
    if (SPREAD_OBJECT_START.matcher(text.start()).lookingAt()) {
      throw new UnreadableInputException(
          text.name(), "a JSON object spans lines; put each on one line, as jq -c . does");
    }
    Lines lines = text.lines();
    int seen = 0;
    int objects = 0;
    for (Line line; seen < ROWS_SEARCHED && (line = lines.next()) != null; ) {
      String content = Cells.unpadded(line.text());
      if (OBJECT_START.matcher(content).lookingAt() && objects++ == seen) {
        return true;
      }
      seen += content.isEmpty() ? 0 : 1;
    }
    return objects > 0 && objects * 2 >= seen;
  }

  @Override
  public void forEachRow(Consumer<Row> action) {
    Lines lines = text.lines();
    for (Line line = lines.next(); line != null; line = lines.next()) {
      Row row = rowOf(line, key -> {});
      if (row.fault() != null) {
        action.accept(row.legible());
      } else if (!row.cells().isEmpty()) {
        action.accept(row.cutTo(fields, columns));
      }
    }
  }

  @Override
  public DecimalMark.Custom decimalCustom() {
    return DecimalMark.Custom.ALWAYS_POINT;
  }

  /** Keys have no numbers, so a field that goes by number in CSV goes by its name here. */
  private static List<String> namesOf(Field field) {
    return field.column().names().isEmpty() ? List.of(field.name()) : field.column().names();
  }

  /** One cell for each of the names, or none if the line is empty. */
  private Row rowOf(Line line, Consumer<String> keysSeen) {
    if (line.isOverlong()) {
      return Row.overlong(line);
    }
    Row row = new Row(line.number(), line.text(), List.of(), null);
    if (row.isUndecodable()) {
      return row.withFault(Row.UNDECODABLE);
    }
    try {
      return row.withCells(objects.cellsOf(Cells.unpadded(line.text()), keysSeen));
    } catch (InvalidReadingException e) {
      return row.withFault(String.valueOf(e.getMessage()));
    }
  }

  /** A misspelt key would otherwise be NULL in every row, without a word. */
  private void requireEveryKey() {
    Set<String> missing = new HashSet<>(names.stream().map(Header::key).toList());
    Map<String, String> found = new LinkedHashMap<>();
    Lines lines = text.lines();
    boolean hasObjects = false;
    for (Line line; !missing.isEmpty() && (line = lines.next()) != null; ) {
      Row row =
          rowOf(
              line,
              name -> {
                if (missing.remove(Header.key(name)) || found.size() < KEYS_REMEMBERED) {
                  found.putIfAbsent(Header.key(name), name);
                }
              });
      hasObjects |= !row.cells().isEmpty();
    }
    if (!missing.isEmpty() && hasObjects) {
      Header keys = new Header(new Row(0, "", new ArrayList<>(found.values()), null));
      throw new MissingColumnsException(
          text.name(),
          ("no line has a key named %s. Set the field's `column` to a key, or to a path like"
                  + " outer.inner; if the field has no values, give it as null in one line")
              .formatted(keys.describeMissing(names)),
          keys.describeMissing(names));
    }
  }
}
