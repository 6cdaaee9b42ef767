package io.secstream.cli.internal.intake;

import io.secstream.protocol.internal.value.Value;
import io.secstream.schema.Field;
import io.secstream.schema.FileColumn;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A column of numbers, with or without separators of thousands. */
final class NumberSpelling implements Spelling {
  private static final String DOUBT =
      "may have decimals or a separator of thousands, and the other numbers do not tell which;"
          + " set the field's `decimal_mark` to point or comma";
  private static final Pattern MISGROUPED =
      Pattern.compile("[-+]?\\d{1,9}([.,'’\\p{Zs}]\\d{1,9}){1,12}");
  private static final Pattern ACCOUNTANTS = Pattern.compile("\\(\\d[\\d.,' ]*\\)|\\d[\\d.,' ]*-");
  private static final Pattern OVERSIZED = Pattern.compile("[-+]?\\d++[.,]?\\d*+([eE][-+]?\\d+)?");

  private final String field;
  private final DecimalMark decimalMark;
  private final NumberSurvey survey;
  private final Optional<Character> declared;
  private final Set<Character> unsettledMarks = new HashSet<>();

  NumberSpelling(Field field, DecimalMark decimalMark, Optional<FileColumn.DecimalMark> declared) {
    this.declared = declared.map(mark -> mark == FileColumn.DecimalMark.COMMA ? ',' : '.');
    this.field = field.name();
    this.decimalMark = decimalMark;
    this.survey = new NumberSurvey(field.scale(), decimalMark);
  }

  @Override
  public boolean resembles(String cell) {
    return WrittenNumber.of(cell) != null;
  }

  @Override
  public void observe(String cell, long line) {
    WrittenNumber number = WrittenNumber.of(cell);
    if (number != null && declared.isEmpty()) {
      survey.observe(number, cell, line);
    }
  }

  @Override
  public void settle(String file) {
    List<Character> open =
        Stream.of(',', '.')
            .filter(mark -> survey.doubtful(mark).count() > 0 && !survey.isSettled(mark))
            .toList();
    unsettledMarks.addAll(open);
    for (char mark : open) {
      if (!survey.areStrays(mark)) {
        Tally examples = survey.doubtful(mark);
        throw examples.refusal(file, field, DOUBT);
      }
    }
  }

  @Override
  public Value read(String cell) {
    WrittenNumber number = WrittenNumber.of(cell);
    if (number == null) {
      throw Cells.invalid(cell, whyNoNumber(cell));
    }
    char mark = declared.orElse(decimalMark.winner());
    boolean isJsonNumber =
        number.mark() == '.' && decimalMark.custom() == DecimalMark.Custom.ALWAYS_POINT;
    if (number.isDoubtful() && !isJsonNumber) {
      if (unsettledMarks.contains(number.mark())) {
        throw Cells.invalid(cell, DOUBT);
      }
      BigDecimal value = number.value();
      return new Value.Decimal(number.mark() == mark ? value : value.movePointRight(3));
    }
    if (number.mark() == WrittenNumber.otherMark(mark)) {
      throw Cells.invalid(
          cell,
          "does not fit the file's decimal mark, which is the %s; write all numbers alike, or set the field's `decimal_mark`"
              .formatted(mark == ',' ? "comma" : "point"));
    }
    return new Value.Decimal(number.value());
  }

  private static String whyNoNumber(String cell) {
    if (OVERSIZED.matcher(cell).matches()) {
      return "is too long: a number has at most %d characters, and %d digits in its exponent"
          .formatted(Numerals.MAX_CHARS, Numerals.MAX_EXPONENT_DIGITS);
    }
    if (ACCOUNTANTS.matcher(cell).matches()) {
      return "is not a number; if it is a negative one, put the minus sign first, like -12.5";
    }
    if (MISGROUPED.matcher(cell).matches()) {
      return "has separators that do not stand between thousands; correct or remove them";
    }
    return "is not a number; write it like -12.5, or list it under `missing` if it means no value";
  }
}
