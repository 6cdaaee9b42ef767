package io.secstream.protocol.internal.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.secstream.schema.Field;
import io.secstream.schema.InvalidReadingException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The values that a field may take. Any field may also be NULL. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(value = ValueType.Numeric.class, name = "number"),
  @JsonSubTypes.Type(value = ValueType.Textual.class, name = "string"),
  @JsonSubTypes.Type(value = ValueType.Logical.class, name = "boolean"),
  @JsonSubTypes.Type(value = ValueType.Temporal.class, name = "timestamp"),
  @JsonSubTypes.Type(value = ValueType.Enumerated.class, name = "enum")
})
public sealed interface ValueType {

  static ValueType of(Field field) {
    return switch (field.type()) {
      case INT, DECIMAL -> Numeric.spanning(field);
      case STRING, COMPOSITE -> new Textual(field.maxLengthBytes());
      case BOOLEAN -> new Logical();
      case TIMESTAMP -> new Temporal(Temporal.YEAR_1_MILLIS);
      case ENUM -> new Enumerated(field.values());
    };
  }

  /**
   * The value as it is encrypted: a number is rounded to the scale, half away from zero.
   *
   * @throws InvalidReadingException naming the field, if the value is of another type or out of
   *     range
   */
  default Value accept(String field, Value value) {
    if (value instanceof Value.Null) {
      return value;
    }
    try {
      return fit(value);
    } catch (InvalidReadingException e) {
      throw new InvalidReadingException(field + ": " + e.getMessage());
    }
  }

  /** Whether the type has room for the value as it is, with no rounding. */
  default boolean holds(Value value) {
    try {
      return Value.ORDER.compare(accept("", value), value) == 0;
    } catch (InvalidReadingException e) {
      return false;
    }
  }

  /** As {@link #accept}, for a value that is not NULL, and without the field's name. */
  Value fit(Value value);

  /** Numbers with {@code scale} decimals. The bounds count units of the last decimal. */
  record Numeric(int scale, BigInteger minUnscaled, BigInteger maxUnscaled) implements ValueType {

    public Numeric {
      if (scale < 0 || minUnscaled.compareTo(maxUnscaled) > 0) {
        throw new IllegalArgumentException("a range has a negative scale, or min above max");
      }
    }

    private static Numeric spanning(Field field) {
      Function<BigDecimal, BigInteger> unscaled =
          bound -> bound.movePointRight(field.scale()).toBigIntegerExact();
      Optional<BigInteger> min = field.min().map(unscaled);
      Optional<BigInteger> max = field.max().map(unscaled);
      BigInteger lowest = BigInteger.valueOf(Long.MIN_VALUE);
      BigInteger highest = BigInteger.valueOf(Long.MAX_VALUE);
      return new Numeric(
          field.scale(),
          min.orElse(lowest.min(max.orElse(lowest))),
          max.orElse(highest.max(min.orElse(highest))));
    }

    @Override
    public Value fit(Value value) {
      if (!(value instanceof Value.Decimal number)) {
        throw new InvalidReadingException("the value must be a number");
      }
      BigDecimal rounded = rounded(number.value());
      BigInteger unscaled = rounded.unscaledValue();
      if (unscaled.compareTo(minUnscaled) < 0 || unscaled.compareTo(maxUnscaled) > 0) {
        throw outOfRange(number.value());
      }
      return new Value.Decimal(rounded);
    }

    /** Looks at the magnitude first: rescaling 1e999999999 would take all memory. */
    private BigDecimal rounded(BigDecimal number) {
      long wholeDigits = (long) number.precision() - number.scale();
      if (number.signum() == 0 || wholeDigits < -scale - 1L) {
        return BigDecimal.valueOf(0, scale);
      }
      if (wholeDigits > 1 + Math.max(minUnscaled.bitLength(), maxUnscaled.bitLength())) {
        throw outOfRange(number);
      }
      return number.setScale(scale, RoundingMode.HALF_UP);
    }

    private InvalidReadingException outOfRange(BigDecimal number) {
      return new InvalidReadingException(
          number + " is outside the range " + bound(minUnscaled) + " to " + bound(maxUnscaled));
    }

    private String bound(BigInteger unscaled) {
      return new BigDecimal(unscaled, scale).stripTrailingZeros().toPlainString();
    }
  }

  record Textual(int maxLengthBytes) implements ValueType {
    /** What the two bytes of an encoded length can say. */
    private static final int MAX_LENGTH_BYTES = 65_535;

    public Textual {
      if (maxLengthBytes < 1 || maxLengthBytes > MAX_LENGTH_BYTES) {
        throw new IllegalArgumentException("max_length must be from 1 to " + MAX_LENGTH_BYTES);
      }
    }

    @Override
    public Value fit(Value value) {
      if (!(value instanceof Value.Text text)) {
        throw new InvalidReadingException("the value must be text");
      }
      byte[] bytes = text.value().getBytes(UTF_8);
      if (bytes.length > maxLengthBytes) {
        throw new InvalidReadingException(
            "the text has " + bytes.length + " bytes, but max_length is " + maxLengthBytes);
      }
      if (!new String(bytes, UTF_8).equals(text.value())) {
        throw new InvalidReadingException("the text holds half of a surrogate pair");
      }
      return value;
    }
  }

  record Logical() implements ValueType {
    @Override
    public Value fit(Value value) {
      if (!(value instanceof Value.Bool)) {
        throw new InvalidReadingException("the value must be true or false");
      }
      return value;
    }
  }

  /** Instants from {@code earliestMillis} to the end of the year 9999. */
  record Temporal(long earliestMillis) implements ValueType {
    public static final long YEAR_1_MILLIS = -62_135_596_800_000L;
    public static final long YEAR_10000_MILLIS = 253_402_300_800_000L;

    @Override
    public Value fit(Value value) {
      if (!(value instanceof Value.Time time)) {
        throw new InvalidReadingException("the value must be a time");
      }
      if (time.epochMillis() < earliestMillis || time.epochMillis() >= YEAR_10000_MILLIS) {
        throw new InvalidReadingException(
            Instant.ofEpochMilli(time.epochMillis())
                + " is not between "
                + Instant.ofEpochMilli(earliestMillis)
                + " and the year 9999");
      }
      return value;
    }
  }

  record Enumerated(List<String> values) implements ValueType {
    private static final int VALUES_SHOWN = 10;

    /** What the two bytes of an encoded index can tell apart. */
    private static final int MAX_VALUES = 65_536;

    public Enumerated {
      values = List.copyOf(values);
      if (values.isEmpty() || values.size() > MAX_VALUES) {
        throw new IllegalArgumentException("an enum has from 1 to " + MAX_VALUES + " values");
      }
    }

    @Override
    public Value fit(Value value) {
      if (!(value instanceof Value.Text text)) {
        throw new InvalidReadingException("the value must be text");
      }
      if (!values.contains(text.value())) {
        throw new InvalidReadingException(
            "'"
                + text.value()
                + "' is not one of "
                + (values.size() > VALUES_SHOWN ? "the enum's values" : String.join(", ", values)));
      }
      return value;
    }
  }
}
