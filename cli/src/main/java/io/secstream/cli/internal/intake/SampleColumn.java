package io.secstream.cli.internal.intake;

import io.secstream.schema.FileColumn;
import java.util.List;

/**
 * A column of a sample, or a key of its JSON objects.
 *
 * @param number counted from 1
 * @param header empty if there is none
 * @param hasOwnHeader whether the header tells it from all other columns
 */
public record SampleColumn(int number, String header, boolean hasOwnHeader) {
  /** Where a field of that name finds these columns, by the fewest settings. */
  public static FileColumn locate(String field, List<SampleColumn> columns) {
    if (!columns.stream().allMatch(SampleColumn::hasOwnHeader)) {
      return FileColumn.numbered(columns.stream().map(SampleColumn::number).toList());
    }
    return columns.size() == 1 && Header.key(field).equals(Header.key(columns.get(0).header()))
        ? FileColumn.byFieldName()
        : FileColumn.named(columns.stream().map(SampleColumn::header).toList());
  }

  /** How a message names it. */
  public String label() {
    return hasOwnHeader ? Cells.quoted(Row.legible(header)) : "column " + number;
  }

  /** How a message names one of its cells. */
  public String describe(String cell) {
    return Cells.quoted(cell) + " in " + label();
  }
}
