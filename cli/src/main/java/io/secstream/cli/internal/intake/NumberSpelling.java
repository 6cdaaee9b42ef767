package io.secstream.cli.internal.intake;

import io.secstream.protocol.internal.value.Value;
import io.secstream.schema.Field;
import java.math.BigDecimal;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A column of numbers. Separators of thousands are never accepted, so a wrong vote on the decimal
 * mark rejects rows rather than making them a thousand times too large.
 */
final class NumberSpelling implements Spelling {
  private static final int DIGITS_IN_A_GROUP = 3;
  private static final Pattern GROUPED =
      Pattern.compile("[-+]?\\d{1,3}([.,'’\\p{Zs}]\\d{2,3}){1,12}([.,]\\d+)?");
  private static final Pattern OVERSIZED = Pattern.compile("[-+]?\\d++[.,]?\\d*+([eE][-+]?\\d+)?");

  private final Field field;
  private final DecimalMark decimalMark;
  private @Nullable String firstDoubtful;
  private long firstDoubtfulLine;
  private boolean hasWholeNumbers;

  NumberSpelling(Field field, DecimalMark decimalMark) {
    this.field = field;
    this.decimalMark = decimalMark;
  }

  @Override
  public boolean resembles(String cell) {
    return Numerals.isNumeral(cell);
  }

  @Override
  public void observe(String cell, long line) {
    int markIndex = Math.max(cell.indexOf('.'), cell.indexOf(','));
    if (markIndex < 0) {
      hasWholeNumbers = hasWholeNumbers || (Numerals.isNumeral(cell) && !cell.equals("0"));
      return;
    }
    char mark = cell.charAt(markIndex);
    if (!Numerals.isNumeral(cell)) {
      if (cell.contains(".") && cell.contains(",") && GROUPED.matcher(cell).matches()) {
        decimalMark.voteFor(mark);
      }
    } else if (!Numerals.mayBeThousands(cell, markIndex)
        || (mark == '.' && !decimalMark.commaIsLikely())) {
      decimalMark.voteFor(mark);
    } else if (firstDoubtful == null || (mark == ',' && !firstDoubtful.contains(","))) {
      firstDoubtful = cell;
      firstDoubtfulLine = line;
    }
  }

  @Override
  public void settle(String file) {
    if (firstDoubtful == null || !decimalMark.isUndecided()) {
      return;
    }
    // A program that prints three decimals prints them for every number.
    boolean hasThreeDecimals =
        firstDoubtful.contains(".") && field.scale() >= DIGITS_IN_A_GROUP && !hasWholeNumbers;
    if (!hasThreeDecimals) {
      throw new UnreadableInputException(
          file,
          firstDoubtfulLine,
          ("%s: %s may have decimals or a separator of thousands, and no other number tells which;"
                  + " remove separators of thousands, or else write one such number as %s0")
              .formatted(field.name(), Cells.quoted(firstDoubtful), firstDoubtful));
    }
  }

  @Override
  public Value read(String cell) {
    BigDecimal number = Numerals.parse(cell);
    if (number == null) {
      throw Cells.invalid(cell, whyNoNumber(cell));
    }
    boolean comma = decimalMark.isComma();
    if (cell.indexOf(comma ? '.' : ',') >= 0) {
      throw Cells.invalid(
          cell,
          "has a %s, but the file's decimal mark is the %s; use one mark, and none for thousands"
              .formatted(comma ? "point" : "comma", comma ? "comma" : "point"));
    }
    return new Value.Decimal(number);
  }

  private static String whyNoNumber(String cell) {
    if (OVERSIZED.matcher(cell).matches()) {
      return "is too long: a number has at most %d characters, and %d digits in its exponent"
          .formatted(Numerals.MAX_CHARS, Numerals.MAX_EXPONENT_DIGITS);
    }
    if (GROUPED.matcher(cell).matches()) {
      return "has separators of thousands; write numbers without them";
    }
    return "is not a number; write it like -12.5, or list it under `missing` if it means no value";
  }
}
