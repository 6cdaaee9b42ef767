package io.secstream.cli.internal.intake;

import io.secstream.protocol.internal.value.Value;
import io.secstream.schema.Field;
import io.secstream.schema.InvalidReadingException;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A column of times: in the field's format if it has one, and otherwise ISO 8601 or epoch. */
final class TimeSpelling implements Spelling {
  private static final Pattern YEAR_LAST =
      Pattern.compile("\\d{1,2}([-/.])\\d{1,2}\\1(\\d{4}|\\d\\d)(?!\\d)");
  private static final Pattern CLOCK =
      Pattern.compile("\\d([:.])\\d\\d(\\1\\d\\d)?( ?[AaPp][Mm])?");

  private final Field field;
  private final CalendarTimes calendar;
  private final EpochTimes epochs = new EpochTimes();
  private long isoCount;
  private long yearLastCount;
  private @Nullable String firstYearLast;
  private long firstYearLastLine;

  TimeSpelling(Field field, ZoneId zone) {
    this.field = field;
    this.calendar = new CalendarTimes(field.column().format().orElse(null), zone);
  }

  /** Whether the cell is likelier a time than a title or a header. Needs no survey. */
  boolean resemblesTime(String paddedCell) {
    String cell = Cells.unpadded(paddedCell);
    if (!calendar.hasFormat()
        && (Numerals.isNumeral(cell) || YEAR_LAST.matcher(cell).lookingAt())) {
      return true;
    }
    try {
      calendar.epochMillis(cell);
      return true;
    } catch (InvalidReadingException e) {
      return false;
    }
  }

  @Override
  public void observe(String cell, long line) {
    if (calendar.hasFormat()) {
      return;
    }
    BigDecimal number = Numerals.parse(cell);
    if (number != null) {
      epochs.observe(cell, number, line);
    } else if (CalendarTimes.startsAsIso(cell)) {
      isoCount++;
    } else if (YEAR_LAST.matcher(cell).lookingAt() && yearLastCount++ == 0) {
      firstYearLast = cell;
      firstYearLastLine = line;
    }
  }

  @Override
  public void settle(String file) {
    if (firstYearLast != null && yearLastCount > isoCount + epochs.count()) {
      throw new UnreadableInputException(
          file,
          firstYearLastLine,
          ("%s: %s does not start with the year; set the field's `format` to say what"
                  + " comes first, such as %s")
              .formatted(field.name(), Cells.quoted(firstYearLast), formatsFor(firstYearLast)));
    }
    epochs.settle(file, field.name(), isoCount);
  }

  @Override
  public Value read(String cell) {
    BigDecimal number = calendar.hasFormat() ? null : Numerals.parse(cell);
    return new Value.Time(
        number == null ? calendar.epochMillis(cell) : epochs.epochMillis(cell, number));
  }

  /** The day-first and month-first patterns for a date that ends with its year. */
  private static String formatsFor(String cell) {
    Matcher date = YEAR_LAST.matcher(cell);
    if (!date.lookingAt()) {
      throw new IllegalArgumentException("the date does not end with its year");
    }
    String mark = date.group(1);
    String rest = mark + "y".repeat(date.group(2).length());
    Matcher clock = CLOCK.matcher(cell);
    if (clock.find(date.end())) {
      String half = clock.group(3);
      rest += (half == null ? " H" : " h") + clock.group(1) + "mm";
      rest += clock.group(2) == null ? "" : clock.group(1) + "ss";
      rest += half == null ? "" : half.startsWith(" ") ? " a" : "a";
    }
    return "'d%sM%s' for the day or 'M%sd%s' for the month".formatted(mark, rest, mark, rest);
  }
}
