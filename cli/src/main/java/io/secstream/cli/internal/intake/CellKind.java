package io.secstream.cli.internal.intake;

/** What a cell looks like to the reader, before any field says what it is meant to be. */
public enum CellKind {
  EMPTY,
  /** Digits alone, as many as today's times have in seconds or a finer unit since 1970. */
  EPOCH,
  /** Digits whose leading zero a number would lose. */
  CODE,
  NUMBER,
  DATE,
  DATE_AND_TIME,
  TIME_OF_DAY,
  /** Such as 10.05.24. */
  DATE_OR_TIME_OF_DAY,
  BOOLEAN,
  TEXT;

  public static CellKind of(String cell) {
    String text = Cells.narrowed(Cells.unpadded(cell));
    if (text.isEmpty()) {
      return EMPTY;
    }
    if (Numerals.isNumeral(text)) {
      return ofNumeral(text);
    }
    if (BooleanSpelling.isBoolean(text)) {
      return BOOLEAN;
    }
    DatedText dated = DatedText.parse(text);
    if (dated != null && !dated.rest().isEmpty() && TimesOfDay.canFollowDate(dated.rest())) {
      return DATE_AND_TIME;
    }
    boolean isClock = TimesOfDay.canFollowDate(" " + Cells.withPlainSpaces(text));
    if (dated != null && dated.rest().isEmpty()) {
      return !isClock ? DATE : dated.date().isReal() ? DATE_OR_TIME_OF_DAY : TIME_OF_DAY;
    }
    if (WrittenNumber.of(text) != null) {
      return NUMBER;
    }
    return isClock ? TIME_OF_DAY : TEXT;
  }

  public boolean isDated() {
    return this == DATE || this == DATE_AND_TIME || this == DATE_OR_TIME_OF_DAY;
  }

  public boolean isClock() {
    return this == TIME_OF_DAY || this == DATE_OR_TIME_OF_DAY;
  }

  public boolean isNumber() {
    return this == NUMBER || this == EPOCH || this == CODE;
  }

  boolean isTime() {
    return this == EPOCH || isDated();
  }

  boolean isValue() {
    return isNumber() || isTime() || this == TIME_OF_DAY;
  }

  private static CellKind ofNumeral(String numeral) {
    int digits = Numerals.wholeDigits(numeral);
    if (numeral.charAt(0) == '0') {
      return digits > 1 && digits == numeral.length() ? CODE : NUMBER;
    }
    // The years 2001 to 2065.
    boolean isRecent = numeral.charAt(0) == '1' || numeral.charAt(0) == '2';
    return isRecent && digits >= 10 && digits <= 19 && digits % 3 == 1 ? EPOCH : NUMBER;
  }
}
