package io.secstream.cli.internal.intake;

import io.secstream.protocol.internal.value.Value;
import io.secstream.schema.InvalidReadingException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjIntConsumer;

/** Turns the cells of one file into values, after a survey of how the whole file spells them. */
final class Spellings {
  private final List<FieldReader> readers;
  private final int timeField;
  private final RepeatedHours repeatedHours;

  private Spellings(FileFields wanted, Table table, List<FieldReader> readers) {
    this.readers = readers;
    this.timeField = wanted.timeIndex();
    this.repeatedHours = new RepeatedHours(table, wanted, readers);
  }

  /**
   * Goes through the table once.
   *
   * @param ambiguous told of each field, by its index, that can be read in more than one way
   */
  static Spellings survey(
      String file,
      FileFields wanted,
      Table table,
      ObjIntConsumer<UnreadableInputException> ambiguous) {
    DecimalMark decimalMark = new DecimalMark(table.decimalCustom());
    List<FieldReader> readers =
        wanted.fields().stream().map(field -> new FieldReader(field, decimalMark, wanted)).toList();
    table.forEachRow(
        row -> {
          for (int i = 0; i < row.cells().size(); i++) {
            readers.get(i).observe(row.cell(i), row.line());
          }
        });
    for (int i = 0; i < readers.size(); i++) {
      try {
        readers.get(i).settle(file);
      } catch (UnreadableInputException e) {
        ambiguous.accept(e, i);
      }
    }
    return new Spellings(wanted, table, readers);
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
      values.add(read(row, i));
    }
    return values;
  }

  /** One of those values. */
  Value read(Row row, int field) {
    return readers
        .get(field)
        .read(
            row.cell(field),
            change -> field == timeField ? repeatedHours.offsetOf(row, change) : null);
  }
}
