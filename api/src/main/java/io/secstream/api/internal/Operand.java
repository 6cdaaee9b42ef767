package io.secstream.api.internal;

import java.math.BigDecimal;

/** The runtime's side of {@code SecOper}: every {@code SecField} is one of these. */
public interface Operand {
  Operand plus(Operand other);

  Operand plus(BigDecimal constant);

  Operand minus(Operand other);

  boolean sameValueAs(Operand other);
}
