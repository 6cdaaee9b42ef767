package io.secstream.cli.internal.intake;

import io.secstream.schema.Field;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The data rows of a CSV file, cut to the fields that are wanted. */
final class CsvTable implements Table {
  private static final Pattern START_OF_NUMBER = Pattern.compile("[-+]?\\d+");
  private static final Pattern REST_OF_NUMBER = Pattern.compile("\\d+(\\.\\d+)?");

  private final InputText text;
  private final List<Field> fields;
  private final List<String> names;
  private final CsvLayout layout;
  private final RowProbe probe;

  CsvTable(InputText text, FileFields wanted, CsvLayout layout) {
    this.text = text;
    this.fields = wanted.fields();
    this.names = wanted.names();
    this.layout = layout;
    this.probe = new RowProbe(wanted, layout.columns());
  }

  @Override
  public void forEachRow(Consumer<Row> action) {
    CsvRows rows = new CsvRows(text.lines(), layout.separator(), this::isWholeAndFits);
    for (Row row = rows.next(); row != null; row = rows.next()) {
      if (row.line() > layout.headerLine()) {
        action.accept(fieldsOf(row).legible());
      } else if (row.line() < layout.headerLine() && looksLikeData(row)) {
        action.accept(row.withFault("the row stands above the header; move it below").legible());
      }
    }
  }

  @Override
  public DecimalMark.Custom decimalCustom() {
    return layout.separator() == Separator.SEMICOLON || layout.separator() == Separator.TAB
        ? DecimalMark.Custom.EITHER
        : DecimalMark.Custom.USUALLY_POINT;
  }

  private Row fieldsOf(Row row) {
    if (row.fault() != null) {
      return row;
    }
    if (isAnotherHeader(row)) {
      return row.withFault("the row repeats the header");
    }
    if (row.isUndecodable()) {
      return row.withFault(Row.UNDECODABLE);
    }
    if (row.cells().size() < layout.width()) {
      return row.withFault(
          "the row is cut short: it has %d of %d cells"
              .formatted(row.cells().size(), layout.width()));
    }
    if (row.filledWidth() > layout.width() || hasSplitNumber(row)) {
      return row.withFault(
          "the row has %d cells for %d columns; put quotes around a cell that holds the separator"
              .formatted(Math.max(row.filledWidth(), layout.width() + 1), layout.width()));
    }
    return row.cutTo(fields, layout.columns());
  }

  /** Without quotes, 1,234 pushes the later cells aside, which an empty last column would hide. */
  private boolean hasSplitNumber(Row row) {
    return layout.separator() == Separator.COMMA
        && row.cells().size() > layout.usualCells().orElse(Integer.MAX_VALUE)
        && IntStream.range(1, row.cells().size())
            .anyMatch(
                i ->
                    START_OF_NUMBER.matcher(row.cell(i - 1)).matches()
                        && REST_OF_NUMBER.matcher(row.cell(i)).matches());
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
    return layout.columns().stream().allMatch(row::areFilled) && isWholeAndFits(row);
  }

  private boolean isWholeAndFits(Row row) {
    return row.cells().size() >= layout.width() && probe.fits(row);
  }
}
