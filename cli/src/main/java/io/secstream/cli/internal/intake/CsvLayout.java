package io.secstream.cli.internal.intake;

import io.secstream.schema.Field;
import io.secstream.schema.FieldType;
import io.secstream.schema.StreamSchema;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Where a CSV file keeps a stream's fields.
 *
 * @param headerLine the line of the header, or of the last title above the data; 0 if neither
 * @param width how many cells a whole row has
 * @param columns for each field, its columns counted from 0
 */
record CsvLayout(char separator, long headerLine, int width, List<List<Integer>> columns) {
  private static final List<Character> SEPARATORS = List.of(',', ';', '\t');
  private static final int ROWS_SEARCHED = 100;
  private static final Pattern STARTS_AS_NUMBER = Pattern.compile("\\s*[-+.]?\\d");

  static CsvLayout detect(InputText text, StreamSchema schema, ZoneId zone) {
    List<String> names = namesOf(schema);
    return names.isEmpty() ? byNumber(text, schema, zone) : byName(text, schema, names);
  }

  /** The headers that the stream needs. */
  static List<String> namesOf(StreamSchema schema) {
    return schema.fields().stream()
        .flatMap(field -> Header.namesOf(field).stream())
        .distinct()
        .toList();
  }

  private record Candidate(char separator, Header header, long found) {
    /** The best has the most names, then stands first; with no names, the widest is shown. */
    static final Comparator<Candidate> RANK =
        Comparator.comparingLong(Candidate::found)
            .thenComparingLong(it -> it.found > 0 ? -it.header.row().line() : 0)
            .thenComparingInt(it -> it.header.row().filledWidth());
  }

  private static CsvLayout byName(InputText text, StreamSchema schema, List<String> names) {
    Candidate best = null;
    for (char separator : SEPARATORS) {
      CsvRows rows = new CsvRows(text.lines(), separator);
      Row row;
      for (int i = 0; i < ROWS_SEARCHED && (row = rows.next()) != null; i++) {
        Header header = new Header(row);
        Candidate candidate = new Candidate(separator, header, header.countFound(names));
        if (best == null || Candidate.RANK.compare(candidate, best) > 0) {
          best = candidate;
        }
        if (candidate.found() == names.size()) {
          break;
        }
      }
    }
    if (best == null) {
      throw new UnreadableInputException(text.name(), "the file is empty; export it again");
    }
    Header header = best.header();
    Row row = header.row();
    if (best.found() < names.size()) {
      String fault = row.fault();
      throw new UnreadableInputException(
          text.name(), row.line(), fault != null ? fault : header.describeMissing(names));
    }
    List<List<Integer>> columns =
        schema.fields().stream().map(field -> header.columnsOf(field, text.name())).toList();
    int needed = requireWidth(text, schema, columns, row.line(), row.cells().size());
    return new CsvLayout(
        best.separator(), row.line(), Math.max(row.filledWidth(), needed), columns);
  }

  /**
   * What the first rows look like under one separator.
   *
   * @param times how many of them have a time in the time's column
   */
  private record Trial(char separator, int times, int usualWidth, long firstLine) {}

  private static CsvLayout byNumber(InputText text, StreamSchema schema, ZoneId zone) {
    List<List<Integer>> columns =
        schema.fields().stream()
            .map(field -> field.column().numbers().stream().map(number -> number - 1).toList())
            .toList();
    List<Integer> timeColumns = columns.get(schema.fields().indexOf(schema.time()));
    TimeSpelling times = new TimeSpelling(schema.time(), zone);
    Trial best =
        SEPARATORS.stream()
            .map(separator -> trial(text, separator, timeColumns, times))
            .max(Comparator.comparingInt(Trial::times).thenComparingInt(Trial::usualWidth))
            .orElseThrow();
    if (best.usualWidth() == 0) {
      throw new UnreadableInputException(text.name(), "the file has no rows; export it again");
    }
    int needed = requireWidth(text, schema, columns, best.firstLine(), best.usualWidth());
    Row above = lastAboveData(text, best, schema, columns, times);
    if (above == null) {
      return new CsvLayout(best.separator(), 0, best.usualWidth(), columns);
    }
    boolean isHeader = above.filledWidth() >= needed;
    int width = isHeader ? above.filledWidth() : best.usualWidth();
    return new CsvLayout(best.separator(), above.line(), width, columns);
  }

  /** The header or last title; null if there is none. What could be a bad reading is neither. */
  private static @Nullable Row lastAboveData(
      InputText text,
      Trial trial,
      StreamSchema schema,
      List<List<Integer>> columns,
      TimeSpelling times) {
    List<Integer> timeColumns = columns.get(schema.fields().indexOf(schema.time()));
    CsvRows rows = new CsvRows(text.lines(), trial.separator());
    Row last = null;
    Row row;
    for (int i = 0; i < ROWS_SEARCHED && (row = rows.next()) != null; i++) {
      String time = joined(row, timeColumns);
      if (row.fault() != null
          || times.resemblesTime(time)
          || hasNumber(row, schema.fields(), columns)) {
        break;
      }
      boolean isTitle =
          row.cells().size() < trial.usualWidth()
              || (row.filledWidth() == 1 && trial.usualWidth() > 1);
      if (!isTitle) {
        return time.isEmpty() ? last : row;
      }
      last = row;
    }
    return last;
  }

  private static Trial trial(
      InputText text, char separator, List<Integer> timeColumns, TimeSpelling times) {
    List<Integer> widths = new ArrayList<>();
    List<Integer> widthsWithTime = new ArrayList<>();
    long firstLine = 0;
    CsvRows rows = new CsvRows(text.lines(), separator);
    Row row;
    for (int i = 0; i < ROWS_SEARCHED && (row = rows.next()) != null; i++) {
      if (row.fault() == null) {
        firstLine = firstLine == 0 ? row.line() : firstLine;
        widths.add(row.cells().size());
        if (times.resemblesTime(joined(row, timeColumns))) {
          widthsWithTime.add(row.cells().size());
        }
      }
    }
    int usualWidth = commonest(widthsWithTime.isEmpty() ? widths : widthsWithTime);
    return new Trial(separator, widthsWithTime.size(), usualWidth, firstLine);
  }

  /** Of equally common widths the first wins, as a file is cut off at its end. */
  private static int commonest(List<Integer> widths) {
    return widths.stream()
        .max(Comparator.comparingInt(width -> Collections.frequency(widths, width)))
        .orElse(0);
  }

  private static boolean hasNumber(Row row, List<Field> fields, List<List<Integer>> columns) {
    for (int i = 0; i < fields.size(); i++) {
      FieldType type = fields.get(i).type();
      if (type != FieldType.STRING
          && type != FieldType.ENUM
          && STARTS_AS_NUMBER.matcher(joined(row, columns.get(i))).lookingAt()) {
        return true;
      }
    }
    return false;
  }

  /** The cells that are not empty, joined with a space. */
  static String joined(Row row, List<Integer> columns) {
    return columns.size() == 1
        ? row.cell(columns.get(0))
        : columns.stream()
            .map(column -> Cells.unpadded(row.cell(column)))
            .filter(cell -> !cell.isEmpty())
            .collect(Collectors.joining(" "));
  }

  /** Returns how many cells a row needs to hold all fields. */
  private static int requireWidth(
      InputText text, StreamSchema schema, List<List<Integer>> columns, long line, int width) {
    int needed = 0;
    for (int i = 0; i < columns.size(); i++) {
      needed = Math.max(needed, Collections.max(columns.get(i)) + 1);
      if (needed > width) {
        throw new UnreadableInputException(
            text.name(),
            line,
            ("the field '%s' is in column %d, but the file has only %d; correct its `column`, and"
                    + " separate columns by commas, semicolons or tabs")
                .formatted(schema.fields().get(i).name(), needed, width));
      }
    }
    return needed;
  }
}
