package io.secstream.cli.internal.intake;

import io.secstream.schema.Field;
import io.secstream.schema.FieldType;
import io.secstream.schema.StreamSchema;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The data rows of a CSV file, cut to the fields of a stream. */
final class CsvTable implements Table {
  private final InputText text;
  private final List<Field> fields;
  private final List<String> names;
  private final CsvLayout layout;
  private final List<Integer> timeColumns;
  private final TimeSpelling times;

  CsvTable(InputText text, StreamSchema schema, ZoneId zone) {
    this.text = text;
    this.fields = schema.fields();
    this.names = CsvLayout.namesOf(schema);
    this.layout = CsvLayout.detect(text, schema, zone);
    this.timeColumns = layout.columns().get(fields.indexOf(schema.time()));
    this.times = new TimeSpelling(schema.time(), zone);
  }

  @Override
  public void forEachRow(Consumer<Row> action) {
    CsvRows rows = new CsvRows(text.lines(), layout.separator(), this::hasTime);
    for (Row row = rows.next(); row != null; row = rows.next()) {
      if (row.line() > layout.headerLine()) {
        action.accept(legible(fieldsOf(row)));
      } else if (row.line() < layout.headerLine() && looksLikeData(row)) {
        action.accept(legible(row.withFault("the row stands above the header; move it below")));
      }
    }
  }

  @Override
  public boolean suggestsDecimalComma() {
    return layout.separator() != ',';
  }

  private Row fieldsOf(Row row) {
    if (row.fault() != null) {
      return row;
    }
    if (isAnotherHeader(row)) {
      return row.withFault("the row repeats the header");
    }
    if (CsvRows.isUndecodable(row)) {
      return row.withFault(
          "the row has bytes that do not fit the file's encoding; save the file as UTF-8");
    }
    if (row.cells().size() < layout.width()) {
      return row.withFault(
          "the row is cut short: it has %d of %d cells"
              .formatted(row.cells().size(), layout.width()));
    }
    if (row.filledWidth() > layout.width()) {
      return row.withFault(
          "the row has %d cells for %d columns; put quotes around a cell that holds the separator"
              .formatted(row.filledWidth(), layout.width()));
    }
    List<String> cells = new ArrayList<>(fields.size());
    for (int i = 0; i < fields.size(); i++) {
      List<Integer> columns = layout.columns().get(i);
      String cell = CsvLayout.joined(row, columns);
      // A date without its time of day would pass for midnight.
      if (columns.size() > 1
          && fields.get(i).type() == FieldType.TIMESTAMP
          && !cell.isEmpty()
          && !areFilled(row, columns)) {
        return row.withFault(fields.get(i).name() + ": one of the time's columns is empty");
      }
      cells.add(cell);
    }
    return row.withCells(cells);
  }

  /** Where files were joined, a later part may have its columns in another order. */
  private boolean isAnotherHeader(Row row) {
    if (names.isEmpty() || !hasCellNamed(row, names.get(0))) {
      return false;
    }
    Header header = new Header(row);
    if (header.countFound(names) < names.size()) {
      return false;
    }
    if (!fields.stream()
        .map(field -> header.columnsOf(field, text.name()))
        .toList()
        .equals(layout.columns())) {
      throw new UnreadableInputException(
          text.name(),
          row.line(),
          "a second header puts the columns in other places; give each part as a file of its own");
    }
    return true;
  }

  private static boolean hasCellNamed(Row row, String name) {
    for (String cell : row.cells()) {
      if (cell.equalsIgnoreCase(name)) {
        return true;
      }
    }
    return false;
  }

  private boolean looksLikeData(Row row) {
    return layout.columns().stream().allMatch(columns -> areFilled(row, columns)) && hasTime(row);
  }

  private boolean hasTime(Row row) {
    return row.cells().size() >= layout.width()
        && times.resemblesTime(CsvLayout.joined(row, timeColumns));
  }

  private static boolean areFilled(Row row, List<Integer> columns) {
    return columns.stream().noneMatch(column -> row.cell(column).isEmpty());
  }

  private static Row legible(Row row) {
    return row.fault() == null
        ? row
        : new Row(row.line(), CsvRows.legible(row.text()), row.cells(), row.fault());
  }
}
