package io.secstream.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.api.internal.Operand;
import java.math.BigDecimal;
import org.junit.jupiter.api.Test;

class SecOperTest {
  /** Shows the operations that reach the runtime. */
  private record Term(String text) implements SecField, Operand {
    @Override
    public Operand plain(Object value) {
      return new Term(value.toString());
    }

    @Override
    public Operand plus(Operand other) {
      return joined("+", other);
    }

    @Override
    public Operand minus(Operand other) {
      return joined("-", other);
    }

    @Override
    public Operand negated() {
      return new Term("-" + text);
    }

    @Override
    public Operand times(Operand other) {
      return joined("*", other);
    }

    @Override
    public Operand dividedBy(Operand other) {
      return joined("/", other);
    }

    @Override
    public Operand toThePowerOf(int exponent) {
      return new Term(text + "^" + exponent);
    }

    @Override
    public int orderAgainst(Operand other) {
      return text.compareTo(((Term) other).text());
    }

    @Override
    public boolean sameValueAs(Operand other) {
      return equals(other);
    }

    @Override
    public boolean holdsToken(Operand token) {
      return text.contains(((Term) token).text());
    }

    private Term joined(String sign, Operand other) {
      return new Term("(" + text + " " + sign + " " + ((Term) other).text() + ")");
    }
  }

  private final SecField a = new Term("a");
  private final SecField b = new Term("b");

  @Test
  void operandsKeepTheirOrderAndPlainOnesEveryDigit() {
    assertThat(SecOper.subtract(SecOper.add(a, b), SecOper.add(b, Long.MAX_VALUE)))
        .isEqualTo(new Term("((a + b) - (b + 9223372036854775807))"));
    assertThat(
            SecOper.divide(
                SecOper.multiply(SecOper.negate(a), new BigDecimal("0.90")), SecOper.power(b, 2)))
        .isEqualTo(new Term("((-a * 0.90) / b^2)"));
    assertThat(SecOper.compare(a, b)).isNegative();
    assertThat(SecOper.equals(a, "a")).isTrue();
    assertThat(SecOper.equals(a, b)).isFalse();
    assertThat(SecOper.match(new Term("a b"), "b")).isTrue();
  }

  @Test
  void nullAndForeignFieldsAreRefusedWithAMend() {
    assertThatThrownBy(() -> SecOper.add(a, (SecField) null))
        .isInstanceOf(VertexException.class)
        .hasMessageContaining("got null; use the fields of a tuple or a state");
    assertThatThrownBy(() -> SecOper.add(a, (BigDecimal) null))
        .isInstanceOf(VertexException.class)
        .hasMessageContaining("null as a plain operand");
    assertThatThrownBy(() -> SecOper.equals(new SecField() {}, a))
        .isInstanceOf(VertexException.class)
        .hasMessageContaining("a foreign SecField");
  }
}
