package io.secstream.cli.internal.intake;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A date's three numbers as they stand, before it is known which is which. */
record WrittenDate(int first, int second, int third, Style style, @Nullable DayOfWeek weekday) {
  /** Between these, programs disagree on the century of a two-digit year. */
  private static final int LAST_SHORT_YEAR = 2039;

  private static final int FIRST_SHORT_YEAR = 1970;

  /**
   * What dates from one source have in common.
   *
   * @param mark what stands between the numbers
   * @param orders those that dates of this look can have
   */
  record Style(String mark, boolean shortYear, List<DateOrder> orders) {}

  /** Null if that gives no real date, or one on another weekday than is written. */
  @Nullable LocalDate in(DateOrder order) {
    LocalDate date =
        switch (order) {
          case DAY_FIRST -> dateOf(third, second, first);
          case MONTH_FIRST -> dateOf(third, first, second);
          case YEAR_FIRST -> dateOf(first, second, third);
        };
    return date == null || weekday == null || date.getDayOfWeek() == weekday ? date : null;
  }

  boolean isReal() {
    return style.orders().stream().anyMatch(order -> in(order) != null);
  }

  String whyUnreal() {
    int year = style.orders().get(0) == DateOrder.YEAR_FIRST ? first : third;
    if (style.shortYear() && withCentury(year) < 0) {
      return "has a year of two digits whose century is in doubt; write all four";
    }
    return weekday != null && new WrittenDate(first, second, third, style, null).isReal()
        ? "names the wrong day of the week; correct it"
        : "is no real date; correct it";
  }

  private @Nullable LocalDate dateOf(int writtenYear, int month, int day) {
    int year = style.shortYear() ? withCentury(writtenYear) : writtenYear;
    return year >= 0 && month >= 1 && month <= 12 && YearMonth.of(year, month).isValidDay(day)
        ? LocalDate.of(year, month, day)
        : null;
  }

  private static int withCentury(int year) {
    if (2000 + year <= LAST_SHORT_YEAR) {
      return 2000 + year;
    }
    return 1900 + year >= FIRST_SHORT_YEAR ? 1900 + year : -1;
  }
}
