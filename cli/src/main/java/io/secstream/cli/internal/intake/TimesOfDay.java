package io.secstream.cli.internal.intake;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the time of day and the zone that follow a date. Its methods throw {@link
 * io.secstream.schema.InvalidReadingException} with the cause and the mend.
 */
final class TimesOfDay {
  private static final String HALF = "(?<half>[AP])\\.? ?M\\.?(?![A-Z])";
  private static final List<Pattern> CLOCKS =
      List.of(
          clock("(?:[T_:]|,? +(?:at |- )?|,)(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::"),
          // Without seconds, 10.30 could be a fraction of an hour.
          clock(",? +(?<hour>\\d\\d?)\\.(?=\\d\\d\\.)(?<minute>\\d\\d)(?:\\."),
          clock("[T _](?<hour>\\d\\d)(?<minute>\\d\\d)(?:"),
          clock(",? +(?:at )?(?<hour>\\d\\d?)(?= ?[AP]\\.? ?M)(?<minute>)(?:"));

  private static final Pattern UNIVERSAL = Pattern.compile("Z|UTC?|GMT", Pattern.CASE_INSENSITIVE);
  private static final DateTimeFormatter ZONE_NAME = DateTimeFormatter.ofPattern("z", Locale.US);

  /** What follows a date. */
  enum Clock {
    NONE,
    TWELVE_HOURS,
    TWENTY_FOUR_HOURS,
    /** An hour from 1 to 12, with neither AM nor PM. */
    EITHER,
    MALFORMED
  }

  private TimesOfDay() {}

  static Clock clockOf(String afterDate) {
    Matcher parts = partsOf(afterDate);
    if (parts == null) {
      return afterDate.isEmpty() ? Clock.NONE : Clock.MALFORMED;
    }
    if (parts.group("half") != null) {
      return Clock.TWELVE_HOURS;
    }
    int hour = number(parts.group("hour"));
    return hour < 1 || hour > 12 ? Clock.TWENTY_FOUR_HOURS : Clock.EITHER;
  }

  static boolean canFollowDate(String text) {
    return clockOf(text) != Clock.MALFORMED;
  }

  /** A date with nothing after it is the start of its day. */
  static ClockTime read(String cell, LocalDate date, String afterDate, ZoneId zone) {
    if (afterDate.isEmpty()) {
      ZonedDateTime start = date.atStartOfDay(zone);
      return new ClockTime(start.toLocalDateTime(), start.getOffset());
    }
    Matcher parts = partsOf(afterDate);
    if (parts == null) {
      throw Cells.invalid(
          cell,
          "has no time of day like 10:00:00 after its date; correct it, or set the field's `format`");
    }
    try {
      return inZone(cell, timeOn(date, parts), parts, zone);
    } catch (DateTimeException e) {
      throw Cells.invalid(cell, "is no real date and time (" + e.getMessage() + ")");
    }
  }

  private static @Nullable Matcher partsOf(String afterDate) {
    for (Pattern clock : CLOCKS) {
      Matcher parts = clock.matcher(afterDate);
      if (parts.matches()) {
        return parts;
      }
    }
    return null;
  }

  private static Pattern clock(String upToSeconds) {
    return Pattern.compile(
        upToSeconds
            + "(?<second>\\d\\d)(?:[.,](?<fraction>\\d+))?)?"
            + ("(?: ?" + HALF + ")?")
            + "(?: ?(?:UTC|GMT)?(?<offset>[-+]\\d\\d(?::?\\d\\d){0,2}|(?<=[CT])[-+]\\d)"
            + "(?: [A-Z]{3,5}| \\([A-Z ]+\\))?| ?(?<name>Z|UT|[A-Z]{3,5}))?"
            + "(?:(?<=[Z\\d])(?<region>\\[[-+\\w/]+\\]))?",
        Pattern.CASE_INSENSITIVE);
  }

  private static LocalDateTime timeOn(LocalDate date, Matcher parts) {
    String fraction = parts.group("fraction");
    int millis = fraction == null ? 0 : Integer.parseInt((fraction + "00").substring(0, 3));
    LocalTime withinHour =
        LocalTime.of(
            0, number(parts.group("minute")), number(parts.group("second")), millis * 1_000_000);
    int hour = number(parts.group("hour"));
    String half = parts.group("half");
    if (half != null) {
      if (hour < 1 || hour > 12) {
        throw new DateTimeException("with AM or PM the hour is from 1 to 12");
      }
      hour = hour % 12 + (half.equalsIgnoreCase("P") ? 12 : 0);
    }
    return hour == 24 && withinHour.equals(LocalTime.MIDNIGHT)
        ? date.plusDays(1).atStartOfDay()
        : date.atTime(withinHour.withHour(hour));
  }

  private static ClockTime inZone(String cell, LocalDateTime time, Matcher parts, ZoneId zone) {
    String offset = parts.group("offset");
    String name = parts.group("name");
    String region = parts.group("region");
    if (offset != null) {
      return new ClockTime(time, ZoneOffset.of(offset));
    }
    if (name == null) {
      return new ClockTime(
          time, region == null ? zone : ZoneId.of(region.substring(1, region.length() - 1)));
    }
    if (UNIVERSAL.matcher(name).matches()) {
      return new ClockTime(time, ZoneOffset.UTC);
    }
    // Names such as CST and IST stand for several zones, so only the app's own are known.
    for (ZoneOffset valid : zone.getRules().getValidOffsets(time)) {
      if (ZONE_NAME.format(time.toInstant(valid).atZone(zone)).equalsIgnoreCase(name)) {
        return new ClockTime(time, valid);
      }
    }
    throw Cells.invalid(
        cell,
        ("ends in %s, which is not the name of the time in %s then; write an offset, or set the"
                + " app's `timezone` or the field's `format`")
            .formatted(Cells.quoted(name), zone));
  }

  private static int number(@Nullable String digits) {
    return digits == null || digits.isEmpty() ? 0 : Integer.parseInt(digits);
  }
}
