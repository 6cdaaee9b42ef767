package io.secstream.compiler.internal.typing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.secstream.protocol.internal.value.Numbers;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a formula's values before any data is seen.
 *
 * @param scale the decimals of an exact number; of a quotient, those of what was divided
 * @param exact whether a number always has a decimal form with that scale
 * @param range holds every number; null if nothing bounds them
 * @param maxBytes the longest that a text can be
 * @param choices an enum's values; otherwise empty
 */
public record Type(
    Kind kind,
    boolean nullable,
    int scale,
    boolean exact,
    @Nullable Range range,
    int maxBytes,
    List<String> choices) {
  private static final int MAX_TEXT_BYTES = 65_535;

  /** {@code NULL} is that of the bare word, which fits any other. */
  public enum Kind {
    NUMBER,
    TEXT,
    BOOLEAN,
    TIME,
    NULL;

    String phrase() {
      return this == TEXT ? "text" : this == NULL ? "NULL" : "a " + name().toLowerCase(Locale.ROOT);
    }
  }

  public static Type of(Kind kind, boolean nullable) {
    return new Type(
        kind, nullable, 0, true, kind == Kind.NULL ? Range.of(0, 0) : null, 0, List.of());
  }

  static Type number(int scale, boolean exact, @Nullable Range range) {
    return new Type(Kind.NUMBER, false, scale, exact, range, 0, List.of());
  }

  static Type text(long maxBytes) {
    return new Type(
        Kind.TEXT, false, 0, true, null, (int) Math.min(maxBytes, MAX_TEXT_BYTES + 1), List.of());
  }

  /** The type of a field, which may be NULL. */
  public static Type of(ValueType field) {
    Type type;
    if (field instanceof ValueType.Numeric number) {
      int scale = number.scale();
      type =
          number(
              scale,
              true,
              new Range(
                  new BigDecimal(number.minUnscaled(), scale),
                  new BigDecimal(number.maxUnscaled(), scale)));
    } else if (field instanceof ValueType.Textual text) {
      type = text(text.maxLengthBytes());
    } else if (field instanceof ValueType.Enumerated choices) {
      int longest =
          choices.values().stream()
              .mapToInt(value -> value.getBytes(UTF_8).length)
              .max()
              .orElseThrow();
      type = new Type(Kind.TEXT, true, 0, true, null, longest, choices.values());
    } else {
      type = of(field instanceof ValueType.Logical ? Kind.BOOLEAN : Kind.TIME, true);
    }
    return type.withNullable(true);
  }

  static Type of(Value literal) {
    if (literal instanceof Value.Decimal number) {
      return number(
          Math.max(0, number.value().scale()), true, new Range(number.value(), number.value()));
    } else if (literal instanceof Value.Quotient fraction) {
      BigDecimal above = new BigDecimal(fraction.numerator());
      BigDecimal below = new BigDecimal(fraction.denominator());
      return number(0, false, new Range(above, above).over(new Range(below, below)));
    } else if (literal instanceof Value.Text text) {
      return text(text.value().getBytes(UTF_8).length);
    }
    return literal instanceof Value.Null
        ? of(Kind.NULL, true)
        : of(literal instanceof Value.Bool ? Kind.BOOLEAN : Kind.TIME, false);
  }

  public Type withNullable(boolean mayBeNull) {
    return new Type(kind, mayBeNull, scale, exact, range, maxBytes, choices);
  }

  /** The decimals with which a result is written. */
  public int writtenScale() {
    return exact ? scale : Numbers.quotientScale(scale);
  }

  /**
   * The type in which a device can send such values, if there is one. The cloud sees it, so sizes
   * are rounded up to a power of two, which hides the literals that they come from.
   */
  public Optional<ValueType> sendable() {
    return switch (kind) {
      case BOOLEAN, NULL -> Optional.of(new ValueType.Logical());
      // A time that is moved or rounded may leave the years that can be sent.
      case TIME -> Optional.empty();
      case TEXT ->
          maxBytes > MAX_TEXT_BYTES
              ? Optional.empty()
              : Optional.of(
                  new ValueType.Textual(Math.max(1, 2 * Integer.highestOneBit(maxBytes) - 1)));
      case NUMBER -> exact && range != null ? Optional.of(numeric(range)) : Optional.empty();
    };
  }

  private ValueType numeric(Range bounds) {
    int bits = bounds.rounded(scale).magnitude().unscaledValue().bitLength();
    BigInteger most = BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE);
    return new ValueType.Numeric(
        scale, bounds.min().signum() < 0 ? most.negate() : BigInteger.ZERO, most);
  }
}
