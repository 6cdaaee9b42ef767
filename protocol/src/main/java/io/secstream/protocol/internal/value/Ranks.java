package io.secstream.protocol.internal.value;

import io.secstream.crypto.IntegerRange;
import java.math.BigDecimal;
import java.math.BigInteger;

/**
 * Numbers or times as whole numbers in the same order. NULL lies so far below the least that it
 * differs from every value in the highest bit. Next to the least, it would show how large each
 * value is.
 */
public final class Ranks {
  private final ValueType type;
  private final BigInteger least;
  private final IntegerRange range;

  private Ranks(ValueType type, BigInteger least, BigInteger greatest) {
    this.type = type;
    this.least = least;
    this.range =
        new IntegerRange(
            least.subtract(BigInteger.ONE.shiftLeft(greatest.subtract(least).bitLength())),
            greatest);
  }

  /**
   * The ranks of a type's values.
   *
   * @throws IllegalArgumentException unless it is a time, or a number of at most 2¹²⁷ values
   */
  public static Ranks of(ValueType type) {
    if (type instanceof ValueType.Numeric number) {
      return new Ranks(type, number.minUnscaled(), number.maxUnscaled());
    }
    if (type instanceof ValueType.Temporal time) {
      return new Ranks(
          type,
          BigInteger.valueOf(time.earliestMillis()),
          BigInteger.valueOf(ValueType.Temporal.YEAR_10000_MILLIS - 1));
    }
    throw new IllegalArgumentException("only numbers and times can be encrypted in their order");
  }

  /** The rank of the least value that is not NULL. */
  public BigInteger least() {
    return least;
  }

  public IntegerRange range() {
    return range;
  }

  /** The value must fit the type, though a number may have fewer decimals. */
  public BigInteger rankOf(Value value) {
    if (value instanceof Value.Null) {
      return range.min();
    }
    return type instanceof ValueType.Numeric number
        ? ((Value.Decimal) value).value().setScale(number.scale()).unscaledValue()
        : BigInteger.valueOf(((Value.Time) value).epochMillis());
  }

  public Value valueAt(BigInteger rank) {
    if (rank.equals(range.min())) {
      return Value.ofNull();
    }
    return type instanceof ValueType.Numeric number
        ? new Value.Decimal(new BigDecimal(rank, number.scale()))
        : new Value.Time(rank.longValueExact());
  }
}
