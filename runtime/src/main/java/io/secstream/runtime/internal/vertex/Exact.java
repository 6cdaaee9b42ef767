package io.secstream.runtime.internal.vertex;

import io.secstream.api.VertexException;
import io.secstream.crypto.Fraction;
import io.secstream.protocol.internal.value.Numbers;
import io.secstream.protocol.internal.value.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;

/**
 * A vertex's arithmetic on numbers in the clear. State is fed back into it without end, so a number
 * that outgrows a fixed size is refused; none is ever rounded.
 */
public final class Exact {
  private static final int MAX_DIGITS = 600;

  /** Below the size from which {@link Numbers} rounds a quotient. */
  private static final int MAX_BITS = 2000;

  private static final int WRITTEN_DIGITS = 9;

  static final Value ZERO = Value.of(0);
  static final Value ONE = Value.of(1);
  static final Value MINUS_ONE = Value.of(-1);

  private Exact() {}

  /** The values as a result has them: a quotient is rounded, here and nowhere else. */
  public static List<Value> written(List<Value> values) {
    return values.stream().map(Exact::written).toList();
  }

  /** Skips NULL. */
  public static Value sum(Value left, Value right) {
    if (left instanceof Value.Null || right instanceof Value.Null) {
      return left instanceof Value.Null ? right : left;
    }
    if (left instanceof Value.Decimal && right instanceof Value.Decimal) {
      return checked(Numbers.add(left, right));
    }
    Fraction a = fraction(left);
    Fraction b = fraction(right);
    return quotient(
        a.numerator().multiply(b.denominator()).add(b.numerator().multiply(a.denominator())),
        a.denominator().multiply(b.denominator()));
  }

  public static Value product(Value left, Value right) {
    if (left instanceof Value.Null || right instanceof Value.Null) {
      return Value.ofNull();
    }
    if (left instanceof Value.Decimal && right instanceof Value.Decimal) {
      return checked(Numbers.multiply(left, right));
    }
    Fraction a = fraction(left);
    Fraction b = fraction(right);
    return quotient(
        a.numerator().multiply(b.numerator()), a.denominator().multiply(b.denominator()));
  }

  /** NULL for a divisor of zero. */
  public static Value quotient(BigInteger numerator, BigInteger denominator) {
    if (denominator.signum() == 0) {
      return Value.ofNull();
    }
    Fraction lowest = new Fraction(numerator, denominator);
    requireRoom(bitsOf(lowest) <= MAX_BITS);
    return checked(Numbers.quotient(lowest.numerator(), lowest.denominator()));
  }

  static Value power(Value base, int exponent) {
    if (base instanceof Value.Null) {
      return base;
    }
    Fraction lowest = fraction(base);
    long times = Math.abs((long) exponent);
    requireRoom(times * (bitsOf(lowest) - 1) <= MAX_BITS);
    // Only 0, 1 and -1 get here with a huge exponent, and of that only the parity matters.
    int small = (int) (times > MAX_BITS ? 2 + times % 2 : times);
    if (exponent >= 0
        && base instanceof Value.Decimal number
        && number.value().scale() * times <= MAX_DIGITS) {
      return checked(Numbers.power(base, small));
    }
    BigInteger above = lowest.numerator().pow(small);
    BigInteger below = lowest.denominator().pow(small);
    return exponent < 0 ? quotient(below, above) : quotient(above, below);
  }

  /** The value, if it is within the size; a number gets a scale of at least zero. */
  static Value checked(Value value) {
    if (!(value instanceof Value.Decimal decimal)) {
      return value;
    }
    BigDecimal number = decimal.value();
    if (number.scale() >= 0 && number.scale() <= MAX_DIGITS) {
      requireRoom(number.unscaledValue().bitLength() <= MAX_BITS);
      return value;
    }
    BigDecimal shortest = number.stripTrailingZeros();
    requireRoom(Math.abs((long) shortest.scale()) <= MAX_DIGITS);
    return checked(new Value.Decimal(shortest.setScale(Math.max(0, shortest.scale()))));
  }

  static Fraction fraction(Value number) {
    if (number instanceof Value.Quotient quotient) {
      return new Fraction(quotient.numerator(), quotient.denominator());
    }
    BigDecimal decimal = ((Value.Decimal) checked(number)).value();
    return new Fraction(decimal.unscaledValue(), BigInteger.TEN.pow(decimal.scale()));
  }

  private static Value written(Value value) {
    if (!(value instanceof Value.Quotient quotient)) {
      return value;
    }
    BigDecimal significant =
        new BigDecimal(quotient.numerator())
            .divide(new BigDecimal(quotient.denominator()), new MathContext(WRITTEN_DIGITS));
    return Numbers.round(
        value, Math.max(WRITTEN_DIGITS, significant.scale()), RoundingMode.HALF_UP);
  }

  private static int bitsOf(Fraction fraction) {
    return Math.max(fraction.numerator().abs().bitLength(), fraction.denominator().bitLength());
  }

  private static void requireRoom(boolean fits) {
    if (!fits) {
      throw new VertexException(
          "a number would need more than "
              + MAX_DIGITS
              + " digits to stay exact; emit it and start a new one");
    }
  }
}
