package io.secstream.api.internal;

/** The runtime's side of {@code SecOper}: every {@code SecField} is one of these. */
public interface Operand {
  /** The operand for a number or a text that the cloud may know. */
  Operand plain(Object value);

  Operand plus(Operand other);

  Operand minus(Operand other);

  Operand negated();

  Operand times(Operand other);

  Operand dividedBy(Operand other);

  Operand toThePowerOf(int exponent);

  int orderAgainst(Operand other);

  boolean sameValueAs(Operand other);

  boolean holdsToken(Operand token);
}
