package io.secstream.protocol.internal.expr;

/**
 * What a formula can do. Names are stored, so none ever changes. A time zone or unit is an operand,
 * as text, so that a formula needs nothing beside its row.
 */
public enum Op {
  ADD,
  SUBTRACT,
  MULTIPLY,
  /** Exact; NULL if the divisor is zero. */
  DIVIDE,
  MOD,
  NEGATE,
  ABS,
  FLOOR,
  CEIL,
  /** (number, decimals), half away from zero. */
  ROUND,
  /** (base, whole exponent). */
  POWER,
  SQRT,
  EQUALS,
  LESS,
  AT_MOST,
  GREATEST,
  LEAST,
  NOT,
  /** (text, pattern, escape character or the empty text). */
  LIKE,
  /** (text, token, delimiter). */
  HAS_TOKEN,
  /** (text, delimiter, place from 1); the empty text past the last part. */
  SPLIT_PART,
  /** (text, delimiter, place from 1, number of parts); refuses a reading with another number. */
  COMPOSITE_PART,
  /** Refuses a reading whose text is no number. */
  TO_NUMBER,
  UPPER,
  LOWER,
  CONCAT,
  CHAR_LENGTH,
  /** (text, start from 1, length), in characters. */
  SUBSTRING,
  /** (time, {@link CalendarUnit}, zone). */
  FLOOR_TIME,
  /** (time, {@link CalendarField}, zone). */
  EXTRACT,
  /** (time, milliseconds). */
  ADD_MILLIS,
  // From here on, a NULL operand need not give NULL.
  AND,
  OR,
  IS_NULL,
  /** (value, candidates...). */
  IN,
  /** (condition, then, else); NULL counts as false. */
  IF,
  COALESCE;

  /** Whether any NULL operand makes the result NULL. */
  public boolean isStrict() {
    return compareTo(AND) < 0;
  }
}
