package io.secstream.protocol.internal.value;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.function.BiFunction;

/**
 * Exact arithmetic on {@link Value.Decimal} and {@link Value.Quotient}. NULL gives NULL, and so
 * does dividing by zero.
 */
public final class Numbers {
  /** What a root is computed to, and a quotient whose denominator has outgrown all use. */
  public static final int INEXACT_DECIMALS = 80;

  /** A sum of many quotients could otherwise grow without bound. */
  private static final int MAX_DENOMINATOR_BITS = 2048;

  private static final int LEAST_QUOTIENT_DECIMALS = 9;
  private static final int EXTRA_QUOTIENT_DECIMALS = 6;

  private Numbers() {}

  public static boolean isNumber(Value value) {
    return value instanceof Value.Decimal || value instanceof Value.Quotient;
  }

  /** The decimals to which a quotient of numbers with this scale is written. */
  public static int quotientScale(int scale) {
    return Math.max(LEAST_QUOTIENT_DECIMALS, scale + EXTRA_QUOTIENT_DECIMALS);
  }

  public static Value add(Value left, Value right) {
    if (left instanceof Value.Decimal a && right instanceof Value.Decimal b) {
      return new Value.Decimal(a.value().add(b.value()));
    }
    return onFractions(
        left,
        right,
        (a, b) ->
            quotient(
                a.numerator()
                    .multiply(b.denominator())
                    .add(b.numerator().multiply(a.denominator())),
                a.denominator().multiply(b.denominator())));
  }

  public static Value subtract(Value left, Value right) {
    return add(left, negate(right));
  }

  public static Value negate(Value value) {
    return multiply(value, Value.of(-1));
  }

  public static Value multiply(Value left, Value right) {
    if (left instanceof Value.Decimal a && right instanceof Value.Decimal b) {
      return new Value.Decimal(a.value().multiply(b.value()));
    }
    return onFractions(
        left,
        right,
        (a, b) ->
            quotient(
                a.numerator().multiply(b.numerator()), a.denominator().multiply(b.denominator())));
  }

  public static Value divide(Value left, Value right) {
    return onFractions(
        left,
        right,
        (a, b) ->
            quotient(
                a.numerator().multiply(b.denominator()), a.denominator().multiply(b.numerator())));
  }

  /** The remainder, which has the dividend's sign. */
  public static Value remainder(Value left, Value right) {
    return subtract(left, multiply(right, round(divide(left, right), 0, RoundingMode.DOWN)));
  }

  /** Anything to the power of zero is one. */
  public static Value power(Value base, int exponent) {
    if (exponent < 0) {
      return divide(Value.of(1), power(base, -exponent));
    }
    if (base instanceof Value.Quotient fraction) {
      return quotient(fraction.numerator().pow(exponent), fraction.denominator().pow(exponent));
    }
    return base instanceof Value.Decimal number
        ? new Value.Decimal(number.value().pow(exponent))
        : Value.ofNull();
  }

  /** Exact if the root is a fraction; NULL for a negative number. */
  public static Value squareRoot(Value value) {
    if (!isNumber(value) || signum(value) < 0) {
      return Value.ofNull();
    }
    Value.Quotient square = fraction(value);
    BigInteger unit = BigInteger.TEN.pow(INEXACT_DECIMALS);
    BigInteger product = square.numerator().multiply(square.denominator());
    return quotient(product.multiply(unit.pow(2)).sqrt(), square.denominator().multiply(unit));
  }

  /** The number with just so many decimals. A negative count rounds to tens, hundreds and so on. */
  public static Value round(Value value, int decimals, RoundingMode mode) {
    BigDecimal rounded;
    if (value instanceof Value.Decimal number) {
      rounded = number.value().setScale(decimals, mode);
    } else if (value instanceof Value.Quotient fraction) {
      rounded =
          new BigDecimal(fraction.numerator())
              .divide(new BigDecimal(fraction.denominator()), decimals, mode);
    } else {
      return Value.ofNull();
    }
    return new Value.Decimal(rounded.setScale(Math.max(0, decimals)));
  }

  public static int signum(Value number) {
    return compare(number, Value.of(0));
  }

  static int compare(Value left, Value right) {
    if (left instanceof Value.Decimal a && right instanceof Value.Decimal b) {
      return a.value().compareTo(b.value());
    }
    Value.Quotient a = fraction(left);
    Value.Quotient b = fraction(right);
    return a.numerator()
        .multiply(b.denominator())
        .compareTo(b.numerator().multiply(a.denominator()));
  }

  /** The one form of a fraction: a decimal if it has one, and otherwise in lowest terms. */
  public static Value quotient(BigInteger numerator, BigInteger denominator) {
    if (denominator.signum() == 0) {
      return Value.ofNull();
    }
    BigInteger common =
        numerator.gcd(denominator).multiply(BigInteger.valueOf(denominator.signum()));
    Value.Quotient lowest =
        new Value.Quotient(numerator.divide(common), denominator.divide(common));
    BigInteger below = lowest.denominator();
    if (below.bitLength() > MAX_DENOMINATOR_BITS) {
      return round(lowest, INEXACT_DECIMALS, RoundingMode.HALF_EVEN);
    }
    boolean terminates =
        BigInteger.TEN.modPow(BigInteger.valueOf(below.bitLength()), below).signum() == 0;
    return terminates
        ? new Value.Decimal(new BigDecimal(lowest.numerator()).divide(new BigDecimal(below)))
        : lowest;
  }

  private static Value onFractions(
      Value left, Value right, BiFunction<Value.Quotient, Value.Quotient, Value> operation) {
    return isNumber(left) && isNumber(right)
        ? operation.apply(fraction(left), fraction(right))
        : Value.ofNull();
  }

  private static Value.Quotient fraction(Value number) {
    if (number instanceof Value.Quotient fraction) {
      return fraction;
    }
    BigDecimal decimal = ((Value.Decimal) number).value();
    BigDecimal plain = decimal.setScale(Math.max(0, decimal.scale()));
    return new Value.Quotient(plain.unscaledValue(), BigInteger.TEN.pow(plain.scale()));
  }
}
