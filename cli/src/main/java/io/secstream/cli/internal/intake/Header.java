package io.secstream.cli.internal.intake;

import io.secstream.schema.Field;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** A row, read as the names of columns. */
final class Header {
  private static final int NAMES_SHOWN = 30;
  private static final LevenshteinDistance TYPOS = new LevenshteinDistance(2);

  private final Row row;
  private final List<String> keys;

  Header(Row row) {
    this.row = row;
    this.keys = row.cells().stream().map(Header::key).toList();
  }

  /** The headers that a field needs; none if its columns go by number. */
  static List<String> namesOf(Field field) {
    return field.column().names().isEmpty() && field.column().numbers().isEmpty()
        ? List.of(field.name())
        : field.column().names();
  }

  Row row() {
    return row;
  }

  long countFound(List<String> names) {
    return names.stream().filter(name -> keys.contains(key(name))).count();
  }

  /** The field's columns, counted from 0. All its names must be among the headers. */
  List<Integer> columnsOf(Field field, String file) {
    List<Integer> columns = new ArrayList<>();
    field.column().numbers().forEach(number -> columns.add(number - 1));
    for (String name : namesOf(field)) {
      int first = keys.indexOf(key(name));
      int last = keys.lastIndexOf(key(name));
      if (first != last) {
        throw new UnreadableInputException(
            file,
            row.line(),
            ("columns %d and %d are both named %s; rename one, or set `column` of the field '%s'"
                    + " to the number of the right one")
                .formatted(first + 1, last + 1, Cells.quoted(name), field.name()));
      }
      columns.add(first);
    }
    return columns;
  }

  /** Says which of the names are not here, and what is. */
  String describeMissing(List<String> names) {
    List<String> wanted = names.stream().map(Header::key).toList();
    String missing =
        names.stream()
            .filter(name -> !keys.contains(key(name)))
            .map(
                name ->
                    Cells.quoted(name)
                        + likeliest(name, wanted).map(" (did you mean %s?)"::formatted).orElse(""))
            .collect(Collectors.joining(" or "));
    int width = row.filledWidth();
    String found =
        IntStream.range(0, Math.min(width, NAMES_SHOWN))
            .mapToObj(this::shown)
            .collect(Collectors.joining(", ", "", width > NAMES_SHOWN ? ", ..." : ""));
    return missing + "; found " + found;
  }

  private Optional<String> likeliest(String name, List<String> wanted) {
    String key = key(name);
    return IntStream.range(0, keys.size())
        .filter(column -> !wanted.contains(keys.get(column)) && resembles(key, keys.get(column)))
        .boxed()
        .min(Comparator.comparingInt(column -> Math.abs(keys.get(column).length() - key.length())))
        .map(this::shown);
  }

  private static boolean resembles(String name, String header) {
    int typos = TYPOS.apply(name, header);
    return (typos >= 0 && 2 * typos < name.length())
        || (name.length() > 1 && header.contains(name))
        || (header.length() > 2 && name.contains(header));
  }

  private String shown(int column) {
    return Cells.quoted(Row.legible(row.cell(column)));
  }

  /** What is left of a name when case, width and outer spaces do not count. */
  static String key(String name) {
    return Cells.composed(Cells.narrowed(Cells.unpadded(name)))
        .toUpperCase(Locale.ROOT)
        .toLowerCase(Locale.ROOT);
  }
}
