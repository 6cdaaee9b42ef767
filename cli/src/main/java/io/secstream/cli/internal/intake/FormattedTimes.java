package io.secstream.cli.internal.intake;

import static java.util.Objects.requireNonNullElse;

import io.secstream.schema.InvalidReadingException;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Arrays;
import java.util.Locale;

/** A column of times in the field's format. If that is of a date alone, a clock may follow. */
final class FormattedTimes implements TimeSpelling {
  private static final int LAST_YEAR = 9999;

  private final String pattern;
  private final DateTimeFormatter format;
  private final ZoneId zone;

  FormattedTimes(String pattern, ZoneId zone) {
    this.pattern = pattern;
    this.zone = zone;
    // Strict resolving wants an era for yyyy, which nobody writes.
    this.format =
        new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendPattern(Cells.withPlainSpaces(pattern))
            .parseDefaulting(ChronoField.ERA, 1)
            .toFormatter(Locale.US)
            .withResolverStyle(ResolverStyle.STRICT);
  }

  @Override
  public ClockTime readClock(String cell) {
    if (cell.length() > DatedText.MAX_CHARS) {
      throw Cells.invalid(cell, "is too long for a time");
    }
    String text = Cells.withPlainSpaces(cell);
    try {
      ParsePosition position = new ParsePosition(0);
      TemporalAccessor parsed = format.parse(text, position);
      return clockTime(cell, parsed, text.substring(position.getIndex()));
    } catch (DateTimeException | ArithmeticException e) {
      throw mismatch(cell, e.getCause() == null ? "" : " (" + e.getCause().getMessage() + ")");
    }
  }

  private ClockTime clockTime(String cell, TemporalAccessor parsed, String rest) {
    LocalDate date = parsed.query(TemporalQueries.localDate());
    LocalTime time = parsed.query(TemporalQueries.localTime());
    ZoneId named =
        requireNonNullElse(
            parsed.query(TemporalQueries.offset()),
            requireNonNullElse(parsed.query(TemporalQueries.zoneId()), zone));
    if (date == null) {
      throw Cells.invalid(
          cell,
          ("gives no whole date in the `format` '%s'; use yyyy for the year, MM for"
                  + " the month and dd for the day")
              .formatted(pattern));
    }
    if (Math.abs(date.getYear()) > LAST_YEAR) {
      throw Cells.invalid(cell, "has a year of more than four digits; correct it");
    }
    if (time != null) {
      if (!rest.isEmpty()) {
        throw mismatch(cell, "");
      }
      return new ClockTime(date.atTime(time), named);
    }
    if (Arrays.stream(ChronoField.values())
        .anyMatch(f -> f.isTimeBased() && parsed.isSupported(f))) {
      throw Cells.invalid(
          cell,
          ("gives no whole time of day in the `format` '%s'; use HH for hours, or hh"
                  + " with a for AM and PM")
              .formatted(pattern));
    }
    return TimesOfDay.read(cell, date, rest, named);
  }

  private InvalidReadingException mismatch(String cell, String detail) {
    return Cells.invalid(
        cell,
        "is no time in the format '%s'%s; correct it, or the field's `format`"
            .formatted(pattern, detail));
  }
}
