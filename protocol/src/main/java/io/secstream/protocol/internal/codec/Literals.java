package io.secstream.protocol.internal.codec;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.format.FormatException;
import io.secstream.protocol.internal.value.Numbers;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.DecimalLiteral;
import io.secstream.protocol.internal.wire.Literal;
import io.secstream.protocol.internal.wire.QuotientLiteral;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;

/** Values to and from their wire form. */
public final class Literals {
  /** Far beyond any field's scale, and small enough that rescaling stays cheap. */
  private static final int MAX_SCALE = 4000;

  private Literals() {}

  public static Literal toWire(Value value) {
    Literal.Builder literal = Literal.newBuilder();
    if (value instanceof Value.Decimal number) {
      if (!isReadable(number.value().scale())) {
        throw new IllegalArgumentException("a number's scale is beyond " + MAX_SCALE);
      }
      literal.setNumber(
          DecimalLiteral.newBuilder()
              .setUnscaled(toWire(number.value().unscaledValue()))
              .setScale(number.value().scale()));
    } else if (value instanceof Value.Quotient fraction) {
      literal.setQuotient(
          QuotientLiteral.newBuilder()
              .setNumerator(toWire(fraction.numerator()))
              .setDenominator(toWire(fraction.denominator())));
    } else if (value instanceof Value.Text text) {
      literal.setText(text.value());
    } else if (value instanceof Value.Bool flag) {
      literal.setFlag(flag.value());
    } else if (value instanceof Value.Time time) {
      literal.setTimeMillis(time.epochMillis());
    }
    return literal.build();
  }

  public static List<Literal> toWire(List<Value> values) {
    return values.stream().map(Literals::toWire).toList();
  }

  static ByteString toWire(BigInteger number) {
    return ByteString.copyFrom(number.toByteArray());
  }

  public static Value fromWire(Literal literal) {
    return switch (literal.getKindCase()) {
      case NUMBER -> fromWire(literal.getNumber());
      case QUOTIENT ->
          Numbers.quotient(
              fromWire(literal.getQuotient().getNumerator()),
              fromWire(literal.getQuotient().getDenominator()));
      case TEXT -> new Value.Text(literal.getText());
      case FLAG -> new Value.Bool(literal.getFlag());
      case TIME_MILLIS -> new Value.Time(literal.getTimeMillis());
      case KIND_NOT_SET -> {
        if (!literal.equals(Literal.getDefaultInstance())) {
          throw new FormatException("a value is of a kind that this release does not know");
        }
        yield Value.ofNull();
      }
    };
  }

  public static List<Value> fromWire(List<Literal> literals) {
    return literals.stream().map(Literals::fromWire).toList();
  }

  static BigInteger fromWire(ByteString number) {
    return number.isEmpty() ? BigInteger.ZERO : new BigInteger(number.toByteArray());
  }

  private static Value fromWire(DecimalLiteral number) {
    if (!isReadable(number.getScale())) {
      throw new FormatException("a number's scale is beyond " + MAX_SCALE);
    }
    return new Value.Decimal(new BigDecimal(fromWire(number.getUnscaled()), number.getScale()));
  }

  private static boolean isReadable(int scale) {
    return scale >= -MAX_SCALE && scale <= MAX_SCALE;
  }
}
