package io.secstream.cli.internal.intake;

import static io.secstream.cli.internal.intake.DateOrder.DAY_FIRST;
import static io.secstream.cli.internal.intake.DateOrder.MONTH_FIRST;
import static io.secstream.cli.internal.intake.DateOrder.YEAR_FIRST;

import io.secstream.cli.internal.intake.WrittenDate.Style;
import java.time.DayOfWeek;
import java.time.Month;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A cell that starts with a date.
 *
 * @param rest what follows the date, which should be a time of day or nothing
 */
record DatedText(WrittenDate date, String rest) {
  static final int MAX_CHARS = 200;

  private static final int SHORTEST_NAME = 3;
  private static final String DAY = "(?<day>\\d\\d?)(?:st|nd|rd|th)?";
  private static final String MONTH = "(?<month>[a-z]{3,9})\\.?";

  /** The hour of 1 May 10:00:00 is no year, but 01MAY24:10:00:00 has one. */
  private static final String YEAR = "(?<year>\\d{4}|\\d\\d(?![:.]\\d\\d(?!:\\d\\d:)))(?!\\d)";

  private static final Pattern ISO = pattern("(\\d{4})[-/.](\\d\\d?)[-/.](\\d\\d?)(?!\\d)");
  private static final Pattern BASIC_ISO = pattern("(\\d{4})(\\d\\d)(\\d\\d)(?=[T _])");
  private static final Pattern NUMBERS =
      pattern("(\\d\\d?)([-/]|\\. ?)(\\d\\d?)\\2(\\d{4}|\\d\\d)(?!\\d)");
  private static final Pattern WEEKDAY = pattern("([a-z]{3,9})\\.?,? +");
  private static final List<Pattern> WITH_MONTH_NAME =
      List.of(
          pattern(DAY + "\\.?[-/ ]?" + MONTH + ",?[-/ ]?" + YEAR),
          pattern(MONTH + "(?:[-/]| *)" + DAY + "(?:[-/]|, *| +)" + YEAR),
          pattern("(?<year>\\d{4})[-/ ]" + MONTH + "[-/ ]" + DAY + "(?![\\d:])"));

  /** As C and Java print times: May 1 10:00:00 UTC 2024. Groups: date, time of day, year. */
  private static final Pattern YEAR_AFTER_CLOCK =
      pattern("([a-z]{3} +\\d\\d?)( \\d\\d?:\\d\\d.*) (\\d{4})");

  private static final Style KNOWN_ORDER = new Style("-", false, List.of(YEAR_FIRST));
  private static final Style KNOWN_ORDER_SHORT_YEAR = new Style("-", true, List.of(YEAR_FIRST));

  /** Null if the cell starts with nothing that looks like a date. */
  static @Nullable DatedText parse(String cell) {
    if (cell.length() > MAX_CHARS) {
      return null;
    }
    String text = Cells.withPlainSpaces(cell);
    DayOfWeek weekday = null;
    Matcher word = WEEKDAY.matcher(text);
    if (word.lookingAt() && (weekday = named(DayOfWeek.values(), word.group(1))) != null) {
      text = text.substring(word.end());
    }
    Matcher parts = ISO.matcher(text);
    if (parts.lookingAt() || parts.usePattern(BASIC_ISO).lookingAt()) {
      return new DatedText(
          new WrittenDate(
              number(parts, 1), number(parts, 2), number(parts, 3), KNOWN_ORDER, weekday),
          text.substring(parts.end()));
    }
    if (parts.usePattern(NUMBERS).lookingAt()) {
      boolean shortYear = parts.group(4).length() == 2;
      List<DateOrder> orders =
          shortYear ? List.of(DateOrder.values()) : List.of(DAY_FIRST, MONTH_FIRST);
      Style style = new Style(parts.group(2), shortYear, orders);
      return new DatedText(
          new WrittenDate(number(parts, 1), number(parts, 3), number(parts, 4), style, weekday),
          text.substring(parts.end()));
    }
    Matcher late = YEAR_AFTER_CLOCK.matcher(text);
    return withMonthName(late.matches() ? late.replaceFirst("$1 $3$2") : text, weekday);
  }

  private static @Nullable DatedText withMonthName(String text, @Nullable DayOfWeek weekday) {
    for (Pattern spelling : WITH_MONTH_NAME) {
      Matcher parts = spelling.matcher(text);
      Month month = parts.lookingAt() ? named(Month.values(), parts.group("month")) : null;
      if (month != null) {
        String year = parts.group("year");
        return new DatedText(
            new WrittenDate(
                Integer.parseInt(year),
                month.getValue(),
                Integer.parseInt(parts.group("day")),
                year.length() == 2 ? KNOWN_ORDER_SHORT_YEAR : KNOWN_ORDER,
                weekday),
            text.substring(parts.end()));
      }
    }
    return null;
  }

  /** The month or weekday whose English name starts with the word. */
  private static <T extends Enum<T>> @Nullable T named(T[] all, String word) {
    for (T one : all) {
      if (word.length() >= SHORTEST_NAME
          && one.name().regionMatches(true, 0, word, 0, word.length())) {
        return one;
      }
    }
    return null;
  }

  private static int number(Matcher parts, int group) {
    return Integer.parseInt(parts.group(group));
  }

  private static Pattern pattern(String regex) {
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
  }
}
