package io.secstream.protocol.internal.value;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A plaintext value. It exists on devices and in the trusted tier, and in the cloud only if public.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Value.Null.class, name = "null"),
  @JsonSubTypes.Type(value = Value.Decimal.class, name = "number"),
  @JsonSubTypes.Type(value = Value.Quotient.class, name = "quotient"),
  @JsonSubTypes.Type(value = Value.Text.class, name = "string"),
  @JsonSubTypes.Type(value = Value.Bool.class, name = "boolean"),
  @JsonSubTypes.Type(value = Value.Time.class, name = "timestamp")
})
public sealed interface Value {

  /** NULL first, then by kind, then by value. Numbers that differ only in scale are equal. */
  Comparator<Value> ORDER = Value::compare;

  /** By their first values that differ. */
  Comparator<List<Value>> LIST_ORDER =
      (left, right) ->
          Arrays.compare(left.toArray(Value[]::new), right.toArray(Value[]::new), ORDER);

  record Null() implements Value {}

  record Decimal(BigDecimal value) implements Value {}

  /** A fraction on its way to a result. {@link Numbers#quotient} makes them. */
  record Quotient(BigInteger numerator, BigInteger denominator) implements Value {}

  record Text(String value) implements Value {}

  record Bool(boolean value) implements Value {}

  record Time(long epochMillis) implements Value {}

  static Value ofNull() {
    return new Null();
  }

  static Value of(long number) {
    return new Decimal(BigDecimal.valueOf(number));
  }

  /**
   * The value of an ordinary Java object.
   *
   * @throws IllegalArgumentException if the object is of no supported class, or is not finite
   */
  static Value from(@Nullable Object object) {
    if (object == null) {
      return ofNull();
    } else if (object instanceof Value value) {
      return value;
    } else if (object instanceof BigDecimal number) {
      return new Decimal(number);
    } else if (object instanceof BigInteger number) {
      return new Decimal(new BigDecimal(number));
    } else if (object instanceof Double || object instanceof Float) {
      if (!Double.isFinite(((Number) object).doubleValue())) {
        throw new IllegalArgumentException(object + " is not a finite number");
      }
      // By way of text, so that 0.1 is one tenth and not the nearest binary fraction.
      return new Decimal(new BigDecimal(object.toString()));
    } else if (object instanceof Long
        || object instanceof Integer
        || object instanceof Short
        || object instanceof Byte) {
      return of(((Number) object).longValue());
    } else if (object instanceof String text) {
      return new Text(text);
    } else if (object instanceof Boolean flag) {
      return new Bool(flag);
    } else if (object instanceof Instant instant) {
      try {
        return new Time(instant.toEpochMilli());
      } catch (ArithmeticException e) {
        throw new IllegalArgumentException(instant + " is too far from the present", e);
      }
    }
    throw new IllegalArgumentException(
        "a " + object.getClass().getName() + " is not a number, String, Boolean or Instant");
  }

  /** Numbers without an exponent, times in ISO 8601 at the zone's offset, NULL as nothing. */
  default String toText(ZoneId zone) {
    if (this instanceof Decimal number) {
      return number.value().toPlainString();
    } else if (this instanceof Quotient fraction) {
      return fraction.numerator() + "/" + fraction.denominator();
    } else if (this instanceof Text text) {
      return text.value();
    } else if (this instanceof Bool flag) {
      return Boolean.toString(flag.value());
    } else if (this instanceof Time time) {
      return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
          Instant.ofEpochMilli(time.epochMillis()).atZone(zone));
    }
    return "";
  }

  private static int compare(Value left, Value right) {
    if (Numbers.isNumber(left) && Numbers.isNumber(right)) {
      return Numbers.compare(left, right);
    } else if (left instanceof Text a && right instanceof Text b) {
      return a.value().compareTo(b.value());
    } else if (left instanceof Bool a && right instanceof Bool b) {
      return Boolean.compare(a.value(), b.value());
    } else if (left instanceof Time a && right instanceof Time b) {
      return Long.compare(a.epochMillis(), b.epochMillis());
    } else if (left instanceof Null || right instanceof Null) {
      return Boolean.compare(right instanceof Null, left instanceof Null);
    }
    return left.getClass().getName().compareTo(right.getClass().getName());
  }
}
