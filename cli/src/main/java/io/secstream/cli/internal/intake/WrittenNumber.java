package io.secstream.cli.internal.intake;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A number as it stands in a cell, before the file's decimal mark is known.
 *
 * @param numeral the number without separators of thousands, as {@link Numerals} reads it
 * @param mark the decimal mark that it has, or that its separators of thousands leave over
 * @param grouping what separates its thousands
 */
record WrittenNumber(String numeral, char mark, char grouping) {
  static final char NONE = 0;

  private static final Pattern SPACE = Pattern.compile("\\p{Zs}");
  private static final Pattern APOSTROPHE = Pattern.compile("[’ʼ]");

  /** In threes, as in 1,234,567, or as in India: 12,34,567. */
  private static final Pattern GROUPED =
      Pattern.compile(
          "(?<whole>[-+−]?[1-9](?:\\d{0,2}(?<three>[.,' ])\\d{3}(?:\\k<three>\\d{3})*"
              + "|\\d?(?<two>[.,' ])(?:\\d\\d\\k<two>)+\\d{3}))(?<decimals>[.,]\\d+|)");

  /** Null if the cell is no number. */
  static @Nullable WrittenNumber of(String cell) {
    if (Numerals.isNumeral(cell)) {
      char mark = cell.indexOf('.') >= 0 ? '.' : cell.indexOf(',') >= 0 ? ',' : NONE;
      return new WrittenNumber(cell, mark, NONE);
    }
    return cell.length() <= Numerals.MAX_CHARS && Numerals.startsWithDigit(cell)
        ? grouped(cell)
        : null;
  }

  static char otherMark(char mark) {
    return mark == '.' ? ',' : '.';
  }

  /** Whether its mark could as well separate thousands, as in 1,234 but not in 0,234. */
  boolean isDoubtful() {
    return mark != NONE
        && grouping == NONE
        && Numerals.mayBeThousands(numeral, numeral.indexOf(mark));
  }

  int wholeDigits() {
    return Numerals.wholeDigits(numeral);
  }

  /** Of a doubtful number, the value if its mark is the decimal mark. */
  BigDecimal value() {
    return requireNonNull(Numerals.parse(numeral));
  }

  private static @Nullable WrittenNumber grouped(String cell) {
    String plain = APOSTROPHE.matcher(SPACE.matcher(cell).replaceAll(" ")).replaceAll("'");
    Matcher parts = GROUPED.matcher(plain);
    if (!parts.matches()) {
      return null;
    }
    String separator = requireNonNullElse(parts.group("three"), parts.group("two"));
    String decimals = parts.group("decimals");
    if (decimals.startsWith(separator)) {
      return null;
    }
    char grouping = separator.charAt(0);
    char implied = grouping == '.' || grouping == ',' ? otherMark(grouping) : NONE;
    return new WrittenNumber(
        parts.group("whole").replace(separator, "") + decimals,
        decimals.isEmpty() ? implied : decimals.charAt(0),
        grouping);
  }
}
