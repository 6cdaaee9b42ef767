package io.secstream.cli.internal.intake;

import io.secstream.protocol.internal.value.Value;
import io.secstream.schema.Field;
import io.secstream.schema.FieldType;
import io.secstream.schema.FileColumn;
import io.secstream.schema.InvalidReadingException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the cells of one field: NULL if they are empty or marked missing, else by its spelling. */
final class FieldReader {
  private final Field field;
  private final Spelling spelling;
  private final MissingMarks marks;

  FieldReader(Field field, DecimalMark decimalMark, FileFields file) {
    this.field = field;
    this.spelling = spellingOf(field, decimalMark, file);
    this.marks = new MissingMarks(field.column().missing());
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
  Value read(String cell, ClockTime.Arbiter arbiter) {
    String content = content(cell);
    if (content.isEmpty()) {
      return Value.ofNull();
    }
    try {
      Value value =
          spelling instanceof TimeSpelling times
              ? times.readClock(content).placed(content, change -> offsetIn(change, arbiter))
              : spelling.read(content);
      return marks.matchValue(value) ? Value.ofNull() : value;
    } catch (InvalidReadingException e) {
      throw new InvalidReadingException(field.name() + ": " + e.getMessage());
    }
  }

  /** Null if the cell holds no time. */
  @Nullable ClockTime clockTimeOf(String cell) {
    String content = content(cell);
    try {
      return !content.isEmpty() && spelling instanceof TimeSpelling times
          ? times.readClock(content)
          : null;
    } catch (InvalidReadingException e) {
      return null;
    }
  }

  private @Nullable ZoneOffset offsetIn(ZoneOffsetTransition change, ClockTime.Arbiter first) {
    ZoneOffset known = first.offsetIn(change);
    Optional<FileColumn.ClockChange> side = field.column().clockChange();
    if (known != null || side.isEmpty()) {
      return known;
    }
    return side.get() == FileColumn.ClockChange.BEFORE
        ? change.getOffsetBefore()
        : change.getOffsetAfter();
  }

  /** The text to read; none if it stands for NULL. Quoted strings keep their outer spaces. */
  private String content(String cell) {
    String unpadded = Cells.unpadded(cell);
    if (marks.matchText(unpadded)) {
      return "";
    }
    if (isText(field)) {
      return cell;
    }
    return field.type() == FieldType.ENUM || field.column().format().isPresent()
        ? unpadded
        : Cells.narrowed(unpadded);
  }

  private static Spelling spellingOf(Field field, DecimalMark decimalMark, FileFields file) {
    ZoneId zone = file.zone();
    return switch (field.type()) {
      case INT, DECIMAL -> new NumberSpelling(field, decimalMark, file.decimalMarkOf(field));
      case TIMESTAMP ->
          field
              .column()
              .format()
              .<Spelling>map(pattern -> new FormattedTimes(pattern, zone))
              .orElseGet(() -> new DetectedTimes(field.name(), zone));
      case BOOLEAN -> new BooleanSpelling();
      case STRING, COMPOSITE -> cell -> new Value.Text(Cells.composed(cell));
      case ENUM ->
          cell -> new Value.Text(field.values().contains(cell) ? cell : Cells.composed(cell));
    };
  }
}
