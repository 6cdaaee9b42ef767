package io.secstream.cli.internal.intake;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads times that are written as a date and a time of day. */
final class CalendarTimes {
  private static final int MAX_CHARS = 200;
  private static final Pattern ISO_START = Pattern.compile("\\d{4}[-/]|\\d{8}[Tt]");

  /** Groups: year, month, day, hour, minute, second, fraction, zone. */
  private static final Pattern EXTENDED =
      iso("(\\d{4})[-/](\\d\\d?)[-/](\\d\\d?)(?:(?:T| +)(\\d\\d?):(\\d\\d)(?::(\\d\\d)");

  private static final Pattern BASIC =
      iso("(\\d{4})(\\d\\d)(\\d\\d)(?:T(\\d\\d)(\\d\\d)(?:(\\d\\d)");

  private final @Nullable String pattern;
  private final @Nullable DateTimeFormatter format;
  private final ZoneId zone;

  CalendarTimes(@Nullable String pattern, ZoneId zone) {
    this.pattern = pattern;
    this.zone = zone;
    // Strict resolving wants an era for yyyy, which nobody writes.
    this.format =
        pattern == null
            ? null
            : new DateTimeFormatterBuilder()
                .parseCaseInsensitive()
                .appendPattern(pattern)
                .parseDefaulting(ChronoField.ERA, 1)
                .toFormatter(Locale.US)
                .withResolverStyle(ResolverStyle.STRICT);
  }

  static boolean startsAsIso(String cell) {
    return ISO_START.matcher(cell).lookingAt();
  }

  boolean hasFormat() {
    return format != null;
  }

  /** Throws {@link io.secstream.schema.InvalidReadingException} with the cause and the mend. */
  long epochMillis(String cell) {
    if (cell.length() > MAX_CHARS) {
      throw Cells.invalid(cell, "is too long for a time");
    }
    try {
      return format == null ? readIso(cell) : readFormatted(cell, format);
    } catch (DateTimeException | ArithmeticException e) {
      Throwable cause = requireNonNullElse(e.getCause(), e);
      throw Cells.invalid(
          cell,
          format == null
              ? "is no real date and time (" + cause.getMessage() + ")"
              : "is no time in the format '%s'%s; correct it, or the field's `format`"
                  .formatted(pattern, e.getCause() == null ? "" : " (" + cause.getMessage() + ")"));
    }
  }

  private static Pattern iso(String upToSeconds) {
    return Pattern.compile(
        upToSeconds
            + "(?:[.,](\\d+))?)?"
            + "(?: ?(Z|UTC|GMT|[-+]\\d\\d(?::?\\d\\d){0,2})(?:\\[[-+\\w/]+\\])?)?)?",
        Pattern.CASE_INSENSITIVE);
  }

  private long readIso(String cell) {
    Matcher parts = EXTENDED.matcher(cell);
    if (!parts.matches() && !parts.usePattern(BASIC).matches()) {
      throw Cells.invalid(
          cell, "is not a time like 2024-05-01T10:00:00Z; correct it, or set the field's `format`");
    }
    LocalDate date = LocalDate.of(number(parts, 1), number(parts, 2), number(parts, 3));
    if (parts.group(4) == null) {
      return startOfDayMillis(date, zone);
    }
    String fraction = parts.group(7);
    int millis = fraction == null ? 0 : Integer.parseInt((fraction + "00").substring(0, 3));
    int hour = number(parts, 4);
    LocalDateTime time = date.atTime(0, number(parts, 5), number(parts, 6), millis * 1_000_000);
    boolean endOfDay = hour == 24 && time.toLocalTime().equals(LocalTime.MIDNIGHT);
    String offset = parts.group(8);
    return placed(
        cell,
        endOfDay ? time.plusDays(1) : time.withHour(hour),
        offset == null
            ? zone
            : Character.isLetter(offset.charAt(0)) ? ZoneOffset.UTC : ZoneOffset.of(offset));
  }

  private long readFormatted(String cell, DateTimeFormatter formatter) {
    TemporalAccessor parsed = formatter.parse(cell);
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
    if (time != null) {
      return placed(cell, date.atTime(time), named);
    }
    if (Arrays.stream(ChronoField.values())
        .anyMatch(f -> f.isTimeBased() && parsed.isSupported(f))) {
      throw Cells.invalid(
          cell,
          ("gives no whole time of day in the `format` '%s'; use HH for hours, or hh"
                  + " with a for AM and PM")
              .formatted(pattern));
    }
    return startOfDayMillis(date, named);
  }

  private static long startOfDayMillis(LocalDate date, ZoneId zone) {
    return date.atStartOfDay(zone).toInstant().toEpochMilli();
  }

  private static long placed(String cell, LocalDateTime time, ZoneId zone) {
    List<ZoneOffset> offsets = zone.getRules().getValidOffsets(time);
    if (offsets.isEmpty()) {
      throw Cells.invalid(
          cell,
          ("does not exist in %s, where the clocks skip it; add its offset, or correct"
                  + " the app's `timezone`")
              .formatted(zone));
    }
    if (offsets.size() > 1) {
      throw Cells.invalid(
          cell,
          "occurs twice in %s, where the clocks go back; add its offset, %s or %s"
              .formatted(zone, offsets.get(0), offsets.get(1)));
    }
    return time.toInstant(offsets.get(0)).toEpochMilli();
  }

  private static int number(Matcher parts, int group) {
    String digits = parts.group(group);
    return digits == null ? 0 : Integer.parseInt(digits);
  }
}
