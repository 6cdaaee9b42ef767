package io.secstream.cli.internal.intake;

import io.secstream.protocol.internal.value.Value;
import io.secstream.schema.InvalidReadingException;
import java.util.ArrayList;
import java.util.List;

/** Turns the cells of one file into values, after a survey of how the whole file spells them. */
final class Spellings {
  private final List<FieldReader> readers;

  private Spellings(List<FieldReader> readers) {
    this.readers = readers;
  }

  /**
   * Goes through the table once.
   *
   * @throws UnreadableInputException if the file can be read in more than one way
   */
  static Spellings survey(String file, FileFields wanted, Table table) {
    DecimalMark decimalMark = new DecimalMark(table.suggestsDecimalComma());
    List<FieldReader> readers =
        wanted.fields().stream()
            .map(field -> new FieldReader(field, decimalMark, wanted.zone()))
            .toList();
    table.forEachRow(
        row -> {
          for (int i = 0; i < row.cells().size(); i++) {
            readers.get(i).observe(row.cell(i), row.line());
          }
        });
    readers.forEach(reader -> reader.settle(file));
    return new Spellings(readers);
  }

  /**
   * The row's values, not yet checked against their ranges.
   *
   * @throws InvalidReadingException if the row is faulty, or a cell is malformed
   */
  List<Value> read(Row row) {
    String fault = row.fault();
    if (fault != null) {
      throw new InvalidReadingException(fault);
    }
    List<Value> values = new ArrayList<>(readers.size());
    for (int i = 0; i < readers.size(); i++) {
      values.add(readers.get(i).read(row.cell(i)));
    }
    return values;
  }
}
