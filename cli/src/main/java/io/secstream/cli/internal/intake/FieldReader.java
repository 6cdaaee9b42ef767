package io.secstream.cli.internal.intake;

import io.secstream.protocol.internal.value.Value;
import io.secstream.schema.Field;
import io.secstream.schema.FieldType;
import io.secstream.schema.InvalidReadingException;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** Reads the cells of one field: NULL if they are empty or marked missing, else by its spelling. */
final class FieldReader {
  private final Field field;
  private final Spelling spelling;
  private final List<String> marks;
  private final List<BigDecimal> numericMarks;

  FieldReader(Field field, DecimalMark decimalMark, ZoneId zone) {
    this.field = field;
    this.spelling = spellingOf(field, decimalMark, zone);
    this.marks = field.column().missing().stream().map(Cells::unpadded).toList();
    this.numericMarks = marks.stream().map(Numerals::parse).filter(Objects::nonNull).toList();
  }

  static boolean isText(Field field) {
    return field.type() == FieldType.STRING || field.type() == FieldType.COMPOSITE;
  }

  boolean isNull(String cell) {
    return content(cell).isEmpty();
  }

  boolean resembles(String cell) {
    String content = content(cell);
    return !content.isEmpty()
        && (field.type() == FieldType.ENUM
            ? field.values().contains(content)
            : spelling.resembles(content));
  }

  void observe(String cell, long line) {
    String content = content(cell);
    if (!content.isEmpty()) {
      spelling.observe(content, line);
    }
  }

  void settle(String file) {
    spelling.settle(file);
  }

  /** Throws {@link InvalidReadingException} with the field, the cause and the mend. */
  Value read(String cell) {
    String content = content(cell);
    try {
      return content.isEmpty() ? Value.ofNull() : spelling.read(content);
    } catch (InvalidReadingException e) {
      throw new InvalidReadingException(field.name() + ": " + e.getMessage());
    }
  }

  /** The text to read; none if it stands for NULL. Quoted strings keep their outer spaces. */
  private String content(String cell) {
    String unpadded = Cells.unpadded(cell);
    if (!marks.isEmpty() && (marks.contains(unpadded) || isNumericMark(unpadded))) {
      return "";
    }
    if (isText(field)) {
      return cell;
    }
    return field.type() == FieldType.ENUM || field.column().format().isPresent()
        ? unpadded
        : Cells.narrowed(unpadded);
  }

  private boolean isNumericMark(String text) {
    BigDecimal number = numericMarks.isEmpty() ? null : Numerals.parse(Cells.narrowed(text));
    return number != null && numericMarks.stream().anyMatch(mark -> mark.compareTo(number) == 0);
  }

  private static Spelling spellingOf(Field field, DecimalMark decimalMark, ZoneId zone) {
    return switch (field.type()) {
      case INT, DECIMAL -> new NumberSpelling(field, decimalMark);
      case TIMESTAMP ->
          field
              .column()
              .format()
              .<Spelling>map(pattern -> new FormattedTimes(pattern, zone))
              .orElseGet(() -> new TimeSpelling(field.name(), zone));
      case BOOLEAN -> FieldReader::readBoolean;
      case STRING, COMPOSITE -> cell -> new Value.Text(Cells.composed(cell));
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
