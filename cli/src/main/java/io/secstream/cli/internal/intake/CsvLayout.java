package io.secstream.cli.internal.intake;

import io.secstream.schema.Field;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;

/**
 * Where a CSV file keeps the wanted fields.
 *
 * @param headerLine the line of the header, or of the last title above the data; 0 if neither
 * @param width how many cells a whole row has
 * @param usualCells how many a row has with its empty ones at the end, if that is known
 * @param columns for each field, its columns counted from 0
 */
record CsvLayout(
    Separator separator,
    long headerLine,
    int width,
    OptionalInt usualCells,
    List<List<Integer>> columns) {

  static CsvLayout detect(InputText text, FileFields wanted) {
    return wanted.names().isEmpty()
        ? NumberedColumns.detect(text, wanted)
        : NamedColumns.detect(text, wanted);
  }

  /** Of equally common widths the first wins, as a file is cut off at its end. */
  static int commonest(List<Integer> widths) {
    return widths.stream()
        .max(Comparator.comparingInt(width -> Collections.frequency(widths, width)))
        .orElse(0);
  }

  /** How many cells a row needs to hold all fields. Refuses a file that has fewer. */
  static int neededWidth(
      String file, List<Field> fields, List<List<Integer>> columns, long line, int width) {
    int needed = 0;
    for (int i = 0; i < columns.size(); i++) {
      needed = Math.max(needed, Collections.max(columns.get(i)) + 1);
      if (needed > width) {
        throw new UnreadableInputException(
            file,
            line,
            ("the field '%s' is in column %d, but the file has only %d; correct its `column`, and"
                    + " separate columns by %s")
                .formatted(fields.get(i).name(), needed, width, Separator.ALL_IN_WORDS));
      }
    }
    return needed;
  }
}
