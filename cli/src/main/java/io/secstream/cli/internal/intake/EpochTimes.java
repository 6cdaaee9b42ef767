package io.secstream.cli.internal.intake;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.YearMonth;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads the numbers in a column of times, all in one unit, which their sizes vote on. */
final class EpochTimes {
  private static final String FULL_PATTERN = "yyyyMMddHHmmss";
  private static final int DATE_DIGITS = 8;
  private static final int EPOCH_SECONDS_DIGITS = 10;

  /** The years 1954 to 2119 as spreadsheets count days. */
  private static final int FIRST_SERIAL_DAY = 20_000;

  private static final int LAST_SERIAL_DAY = 79_999;

  /** What a number is, going by how many digits it has before the point. */
  private enum Size {
    /** Up to 8: within three years of 1970 in either unit. */
    SMALL,
    /** 9 or 10: as seconds, up to the year 2286. */
    SECONDS,
    /** 11: after 2286 as seconds, and before March 1973 as milliseconds. */
    BETWEEN,
    /** 12 to 14. */
    MILLISECONDS,
    /** 16: the years 2001 to 2286. Sizes beside these are also those of other clocks' ticks. */
    MICROSECONDS,
    /** 19: the same years. */
    NANOSECONDS,
    HUGE;

    /** Each is a thousandth of the one before. */
    static final List<Size> UNITS = List.of(SECONDS, MILLISECONDS, MICROSECONDS, NANOSECONDS);

    String word() {
      return name().toLowerCase(Locale.ROOT);
    }

    static Size of(BigDecimal number) {
      int digits = number.signum() == 0 ? 0 : number.precision() - number.scale();
      return switch (Math.max(digits, 8)) {
        case 8 -> SMALL;
        case 9, 10 -> SECONDS;
        case 11 -> BETWEEN;
        case 12, 13, 14 -> MILLISECONDS;
        case 16 -> MICROSECONDS;
        case 19 -> NANOSECONDS;
        default -> HUGE;
      };
    }
  }

  private final Map<Size, Tally> sizes = new EnumMap<>(Size.class);
  private final Tally dates = new Tally();
  private final Tally serials = new Tally();
  private long count;
  private Size unit = Size.SECONDS;
  private boolean amongDates;

  long count() {
    return count;
  }

  void observe(String cell, BigDecimal number, long line) {
    count++;
    Size size = Size.of(number);
    tally(size).add(cell, line);
    if (!datePattern(cell).isEmpty()) {
      dates.add(cell, line);
    } else if (size == Size.SMALL
        && number.intValue() >= FIRST_SERIAL_DAY
        && number.intValue() <= LAST_SERIAL_DAY) {
      serials.add(cell, line);
    }
  }

  /** {@code dateCount} is how many other cells of the column are written as dates. */
  void settle(String file, String field, long dateCount) {
    List<Size> ranked =
        Size.UNITS.stream().sorted(Comparator.comparingLong(size -> -tally(size).count())).toList();
    unit = ranked.get(0);
    long votes = tally(unit).count();
    amongDates = dateCount > 0 && dateCount >= votes;
    if (count <= dateCount) {
      return;
    }
    if (isNearlyAll(dates)) {
      throw dates.refusal(file, field, whyNoEpoch(dates.cell()) + "; or else write ISO 8601");
    }
    if (isNearlyAll(serials)) {
      throw serials.refusal(
          file,
          field,
          "may be a spreadsheet's count of days, or seconds since 1970; export the times as text"
              + " like 2024-05-01 10:00:00");
    }
    Size rival = ranked.get(1);
    if (votes == tally(rival).count() && votes + tally(Size.BETWEEN).count() > 0) {
      throw tally(votes > 0 ? rival : Size.BETWEEN)
          .refusal(
              file,
              field,
              ("may be %s or %s since 1970, and the column does not tell which; use one unit"
                      + " throughout, or write ISO 8601")
                  .formatted(unit.word(), rival.word()));
    }
  }

  long epochMillis(String cell, BigDecimal number) {
    Size size = Size.of(number);
    if ((cell.length() == DATE_DIGITS || cell.length() == FULL_PATTERN.length())
        && !datePattern(cell).isEmpty()) {
      throw Cells.invalid(cell, whyNoEpoch(cell));
    }
    if (size == Size.HUGE) {
      throw Cells.invalid(
          cell,
          "has too many digits for seconds or milliseconds since 1970, and neither the 16 of microseconds nor the 19 of nanoseconds; use one of those units");
    }
    if (size == Size.SMALL && amongDates) {
      throw Cells.invalid(cell, "is not a time like the others in its column");
    }
    if (!fitsUnit(size)) {
      throw Cells.invalid(
          cell,
          "does not fit a column of %s since 1970; use one unit throughout, or write ISO 8601"
              .formatted(unit.word()));
    }
    return number
        .scaleByPowerOfTen(3 - 3 * Size.UNITS.indexOf(unit))
        .setScale(0, RoundingMode.FLOOR)
        .longValue();
  }

  private boolean fitsUnit(Size size) {
    return switch (size) {
      case SMALL -> unit == Size.SECONDS || unit == Size.MILLISECONDS;
      case BETWEEN -> unit == Size.MILLISECONDS;
      default -> size == unit;
    };
  }

  private Tally tally(Size size) {
    return sizes.computeIfAbsent(size, unused -> new Tally());
  }

  /** Leaves room for a few bad rows. */
  private boolean isNearlyAll(Tally kind) {
    return kind.count() * 4 >= count * 3;
  }

  private static String whyNoEpoch(String cell) {
    return "reads as a date, so it is not taken as time since 1970; set the field's `format`,"
        + " such as "
        + Cells.quoted(datePattern(cell));
  }

  /** The pattern by which digits are a date from 1900 to 2099; empty if there is none. */
  private static String datePattern(String cell) {
    int length = cell.length();
    if (length == 6) {
      return isDate(cell + "01") ? "yyyyMM" : isDate("20" + cell) ? "yyMMdd" : "";
    }
    if (length < DATE_DIGITS || length > FULL_PATTERN.length() || length % 2 != 0) {
      return "";
    }
    String clock = FULL_PATTERN.substring(DATE_DIGITS, length);
    if (isDate(cell)) {
      return "yyyyMMdd" + clock;
    }
    // Today's epoch seconds would often pass for a date with the year last, and an hour.
    if (length == EPOCH_SECONDS_DIGITS) {
      return "";
    }
    String first = cell.substring(0, 2);
    String second = cell.substring(2, 4);
    String year = cell.substring(4, DATE_DIGITS);
    String time = cell.substring(DATE_DIGITS);
    if (isDate(year + second + first + time)) {
      return "ddMMyyyy" + clock;
    }
    return isDate(year + first + second + time) ? "MMddyyyy" + clock : "";
  }

  private static boolean isDate(String yearFirst) {
    if (!(yearFirst.startsWith("19") || yearFirst.startsWith("20"))
        || !yearFirst.chars().allMatch(Character::isDigit)) {
      return false;
    }
    int month = pair(yearFirst, 4);
    return month >= 1
        && month <= 12
        && YearMonth.of(Integer.parseInt(yearFirst, 0, 4, 10), month).isValidDay(pair(yearFirst, 6))
        && pair(yearFirst, 8) <= 24
        && pair(yearFirst, 10) < 60
        && pair(yearFirst, 12) < 60;
  }

  private static int pair(String digits, int index) {
    return index < digits.length() ? Integer.parseInt(digits, index, index + 2, 10) : 0;
  }
}
