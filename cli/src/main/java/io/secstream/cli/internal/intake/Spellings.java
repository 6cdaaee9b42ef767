package io.secstream.cli.internal.intake;

import io.secstream.protocol.internal.value.Value;
import io.secstream.schema.Field;
import io.secstream.schema.FieldType;
import io.secstream.schema.InvalidReadingException;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** Turns the cells of one file into values, after a survey of how the whole file spells them. */
final class Spellings {
  private final List<Column> columns;

  private record Column(
      Field field, Spelling spelling, List<String> marks, List<BigDecimal> numericMarks) {

    /** The text to read; none if it stands for NULL. Quoted strings keep their outer spaces. */
    String content(String cell) {
      String unpadded = Cells.unpadded(cell);
      if (!marks.isEmpty() && (marks.contains(unpadded) || isNumericMark(unpadded))) {
        return "";
      }
      return field.type() == FieldType.STRING ? cell : unpadded;
    }

    private boolean isNumericMark(String text) {
      BigDecimal number = numericMarks.isEmpty() ? null : Numerals.parse(text);
      return number != null && numericMarks.stream().anyMatch(mark -> mark.compareTo(number) == 0);
    }
  }

  private Spellings(List<Column> columns) {
    this.columns = columns;
  }

  /**
   * Goes through the table once.
   *
   * @throws UnreadableInputException if the file can be read in more than one way
   */
  static Spellings survey(String file, List<Field> fields, Table table, ZoneId zone) {
    DecimalMark decimalMark = new DecimalMark(table.suggestsDecimalComma());
    List<Column> columns = new ArrayList<>();
    for (Field field : fields) {
      List<String> marks = field.column().missing().stream().map(Cells::unpadded).toList();
      List<BigDecimal> numericMarks =
          marks.stream().map(Numerals::parse).filter(Objects::nonNull).toList();
      columns.add(new Column(field, spellingOf(field, decimalMark, zone), marks, numericMarks));
    }
    table.forEachRow(
        row -> {
          for (int i = 0; i < row.cells().size(); i++) {
            String content = columns.get(i).content(row.cell(i));
            if (!content.isEmpty()) {
              columns.get(i).spelling().observe(content, row.line());
            }
          }
        });
    columns.forEach(column -> column.spelling().settle(file));
    return new Spellings(columns);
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
    List<Value> values = new ArrayList<>(columns.size());
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      String content = column.content(row.cell(i));
      try {
        values.add(content.isEmpty() ? Value.ofNull() : column.spelling().read(content));
      } catch (InvalidReadingException e) {
        throw new InvalidReadingException(column.field().name() + ": " + e.getMessage());
      }
    }
    return values;
  }

  private static Spelling spellingOf(Field field, DecimalMark decimalMark, ZoneId zone) {
    return switch (field.type()) {
      case INT, DECIMAL -> new NumberSpelling(field, decimalMark);
      case TIMESTAMP -> new TimeSpelling(field, zone);
      case BOOLEAN -> Spellings::readBoolean;
      case STRING -> cell -> new Value.Text(Cells.composed(cell));
      case ENUM ->
          cell -> new Value.Text(field.values().contains(cell) ? cell : Cells.composed(cell));
    };
  }

  private static Value readBoolean(String cell) {
    return switch (cell.toLowerCase(Locale.ROOT)) {
      case "true", "t", "yes", "y", "on", "1" -> new Value.Bool(true);
      case "false", "f", "no", "n", "off", "0" -> new Value.Bool(false);
      default ->
          throw Cells.invalid(
              cell, "is not a boolean; write true or false, yes or no, on or off, or 1 or 0");
    };
  }
}
