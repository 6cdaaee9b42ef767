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
    public Operand plus(Operand other) {
      return new Term("(" + text + " + " + ((Term) other).text() + ")");
    }

    @Override
    public Operand plus(BigDecimal constant) {
      return plus(new Term(constant.toPlainString()));
    }

    @Override
    public Operand minus(Operand other) {
      return new Term("(" + text + " - " + ((Term) other).text() + ")");
    }

    @Override
    public boolean sameValueAs(Operand other) {
      return equals(other);
    }
  }

  private final SecField a = new Term("a");
  private final SecField b = new Term("b");

  @Test
  void operandsKeepTheirOrderAndConstantsEveryDigit() {
    assertThat(SecOper.subtract(SecOper.add(a, b), SecOper.add(b, Long.MAX_VALUE)))
        .isEqualTo(new Term("((a + b) - (b + 9223372036854775807))"));
    assertThat(SecOper.equals(a, new Term("a"))).isTrue();
    assertThat(SecOper.equals(a, b)).isFalse();
  }

  @Test
  void nullAndForeignFieldsAreRefusedWithAMend() {
    assertThatThrownBy(() -> SecOper.add(a, null))
        .isInstanceOf(VertexException.class)
        .hasMessageContaining("got null; use the fields of a tuple or a state");
    assertThatThrownBy(() -> SecOper.equals(new SecField() {}, a))
        .isInstanceOf(VertexException.class)
        .hasMessageContaining("a foreign SecField");
  }
}
