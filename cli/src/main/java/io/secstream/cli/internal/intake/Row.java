package io.secstream.cli.internal.intake;

import io.secstream.schema.Field;
import io.secstream.schema.FieldType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A row of a file, as text.
 *
 * @param line the physical line on which it starts
 * @param cells none if the row is faulty
 * @param fault why the row has no cells; else null
 */
record Row(long line, String text, List<String> cells, @Nullable String fault) {
  static final String UNDECODABLE =
      "the row has bytes that do not fit the file's encoding; save the file as UTF-8";

  private static final int KEPT_OF_OVERLONG_CHARS = 1000;
  private static final char REPLACEMENT = 0xFFFD;

  static Row overlong(Lines.Line line) {
    return new Row(
        line.number(),
        line.text().substring(0, KEPT_OF_OVERLONG_CHARS) + "...",
        List.of(),
        "the row has more than " + Lines.MAX_CHARS + " characters; only its start is kept here");
  }

  static String legible(String text) {
    return text.replace(Encodings.UNDECODABLE, REPLACEMENT);
  }

  /** The row with its text fit to be shown. */
  Row legible() {
    return fault == null ? this : new Row(line, legible(text), cells, fault);
  }

  /** Whether the row has bytes that are no characters in the file's encoding. */
  boolean isUndecodable() {
    return text.indexOf(Encodings.UNDECODABLE) >= 0;
  }

  Row withCells(List<String> others) {
    return new Row(line, text, others, null);
  }

  Row withFault(String reason) {
    return new Row(line, text, List.of(), reason);
  }

  /** The cell at an index from 0, or nothing if the row ends before it. */
  String cell(int index) {
    return index < cells.size() ? cells.get(index) : "";
  }

  /** The cells that are not empty, joined with a space. */
  String joined(List<Integer> columns) {
    return columns.size() == 1
        ? cell(columns.get(0))
        : columns.stream()
            .map(column -> Cells.unpadded(cell(column)))
            .filter(cell -> !cell.isEmpty())
            .collect(Collectors.joining(" "));
  }

  boolean areFilled(List<Integer> columns) {
    return columns.stream().noneMatch(column -> cell(column).isEmpty());
  }

  /** The row with one cell for each field, given the columns of each. */
  Row cutTo(List<Field> fields, List<List<Integer>> columns) {
    List<String> cut = new ArrayList<>(fields.size());
    for (int i = 0; i < fields.size(); i++) {
      String cell = joined(columns.get(i));
      // A date without its time of day would pass for midnight.
      if (columns.get(i).size() > 1
          && fields.get(i).type() == FieldType.TIMESTAMP
          && !cell.isEmpty()
          && !areFilled(columns.get(i))) {
        return withFault(fields.get(i).name() + ": one of the time's columns is empty");
      }
      cut.add(cell);
    }
    return withCells(cut);
  }

  /** The number of cells up to the last that is not empty. */
  int filledWidth() {
    int width = cells.size();
    while (width > 0 && cells.get(width - 1).isEmpty()) {
      width--;
    }
    return width;
  }
}
