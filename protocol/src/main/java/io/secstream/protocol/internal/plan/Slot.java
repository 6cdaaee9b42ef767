package io.secstream.protocol.internal.plan;

import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueType;
import java.math.BigInteger;

/**
 * One number in a packed column.
 *
 * @param range what one reading can put here, apart from the zero that NULL gives
 */
public record Slot(String field, Content content, ValueType.Numeric range) {
  /** What a device derives from the field. */
  public enum Content {
    /** The number in units of the range's last decimal; zero for NULL. */
    VALUE,
    /** One, or zero for NULL, so that sums count values without the cloud seeing which. */
    PRESENCE
  }

  public static Slot value(String field, ValueType.Numeric range) {
    return new Slot(field, Content.VALUE, range);
  }

  public static Slot presence(String field) {
    return new Slot(
        field, Content.PRESENCE, new ValueType.Numeric(0, BigInteger.ONE, BigInteger.ONE));
  }

  /** What the slot holds for one reading's value of the field. */
  public BigInteger derive(Value value) {
    if (value instanceof Value.Null) {
      return BigInteger.ZERO;
    }
    return content == Content.PRESENCE
        ? BigInteger.ONE
        : ((Value.Decimal) value).value().setScale(range.scale()).unscaledValue();
  }

  /** Whether so many readings added, and so many subtracted, can give this total. */
  public boolean admits(BigInteger total, long added, long subtracted) {
    BigInteger low = range.minUnscaled().min(BigInteger.ZERO);
    BigInteger high = range.maxUnscaled().max(BigInteger.ZERO);
    BigInteger plus = BigInteger.valueOf(added);
    BigInteger minus = BigInteger.valueOf(subtracted);
    return total.compareTo(plus.multiply(low).subtract(minus.multiply(high))) >= 0
        && total.compareTo(plus.multiply(high).subtract(minus.multiply(low))) <= 0;
  }

  BigInteger magnitude() {
    return range.minUnscaled().abs().max(range.maxUnscaled().abs()).max(BigInteger.ONE);
  }
}
