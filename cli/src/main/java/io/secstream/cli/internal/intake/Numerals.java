package io.secstream.cli.internal.intake;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Decimal numbers as text: a sign, ASCII digits, one point or comma, and an exponent. */
final class Numerals {
  static final int MAX_CHARS = 400;
  static final int MAX_EXPONENT_DIGITS = 3;

  private static final char TYPOGRAPHIC_MINUS = '−';

  private Numerals() {}

  /** The exact number, with a point or a comma as its decimal mark; null if the text is none. */
  static @Nullable BigDecimal parse(String text) {
    return isNumeral(text)
        ? new BigDecimal(text.replace(',', '.').replace(TYPOGRAPHIC_MINUS, '-'))
        : null;
  }

  static boolean isNumeral(String text) {
    if (text.length() > MAX_CHARS) {
      return false;
    }
    int start = afterSign(text, 0);
    int end = afterDigits(text, start);
    int digits = end - start;
    if (hasAt(text, end, '.') || hasAt(text, end, ',')) {
      start = end + 1;
      end = afterDigits(text, start);
      digits += end - start;
    }
    if (hasAt(text, end, 'e') || hasAt(text, end, 'E')) {
      start = afterSign(text, end + 1);
      end = afterDigits(text, start);
      if (end == start || end - start > MAX_EXPONENT_DIGITS) {
        return false;
      }
    }
    return digits > 0 && end == text.length();
  }

  /** Whether a numeral's mark could as well separate thousands, as in 1,234 but not in 0,234. */
  static boolean mayBeThousands(String numeral, int markIndex) {
    int start = afterSign(numeral, 0);
    int wholeDigits = markIndex - start;
    return wholeDigits >= 1
        && wholeDigits <= 3
        && numeral.charAt(start) != '0'
        && numeral.length() == markIndex + 4
        && afterDigits(numeral, markIndex + 1) == numeral.length();
  }

  static boolean startsWithDigit(String text) {
    return wholeDigits(text) > 0;
  }

  /** How many digits there are at the start, after any sign. */
  static int wholeDigits(String text) {
    int start = afterSign(text, 0);
    return afterDigits(text, start) - start;
  }

  private static int afterSign(String text, int index) {
    boolean signed =
        hasAt(text, index, '-') || hasAt(text, index, '+') || hasAt(text, index, TYPOGRAPHIC_MINUS);
    return signed ? index + 1 : index;
  }

  private static int afterDigits(String text, int start) {
    int index = start;
    while (index < text.length() && text.charAt(index) >= '0' && text.charAt(index) <= '9') {
      index++;
    }
    return index;
  }

  private static boolean hasAt(String text, int index, char wanted) {
    return index < text.length() && text.charAt(index) == wanted;
  }
}
