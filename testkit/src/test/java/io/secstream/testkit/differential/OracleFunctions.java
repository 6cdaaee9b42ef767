package io.secstream.testkit.differential;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.IsoFields;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What H2 lacks, or computes only in floating point. It calls these by name, so they are public.
 */
public final class OracleFunctions {
  private static final MathContext DIGITS = new MathContext(500);

  private OracleFunctions() {}

  /** By its definition, from each value's distance to the mean. */
  public static @Nullable BigDecimal variance(BigDecimal @Nullable [] values, int lostFreedom) {
    List<BigDecimal> known =
        values == null ? List.of() : Arrays.stream(values).filter(Objects::nonNull).toList();
    if (known.size() <= lostFreedom) {
      return null;
    }
    BigDecimal mean =
        known.stream()
            .reduce(BigDecimal.ZERO, BigDecimal::add)
            .divide(BigDecimal.valueOf(known.size()), DIGITS);
    return known.stream()
        .map(value -> value.subtract(mean).pow(2))
        .reduce(BigDecimal.ZERO, BigDecimal::add)
        .divide(BigDecimal.valueOf((long) known.size() - lostFreedom), DIGITS);
  }

  public static @Nullable BigDecimal root(@Nullable BigDecimal square) {
    return square == null || square.signum() < 0
        ? null
        : new BigDecimal(square.movePointRight(400).toBigInteger().sqrt(), 200);
  }

  public static @Nullable String splitPart(@Nullable String text, String delimiter, int place) {
    if (text == null) {
      return null;
    }
    String[] parts = text.split(Pattern.quote(delimiter), -1);
    return place <= parts.length ? parts[place - 1] : "";
  }

  public static @Nullable Long floorTime(@Nullable Long millis, String unit, String zone) {
    return millis == null
        ? null
        : Cut.ofUnit(unit).windowsOf(millis, ZoneId.of(zone)).get(0).startMillis();
  }

  public static @Nullable Integer timePart(@Nullable Long millis, String part, String zone) {
    if (millis == null) {
      return null;
    }
    ZonedDateTime time = Instant.ofEpochMilli(millis).atZone(ZoneId.of(zone));
    return switch (part) {
      case "SECOND" -> time.getSecond();
      case "MINUTE" -> time.getMinute();
      case "HOUR" -> time.getHour();
      case "DAY" -> time.getDayOfMonth();
      case "ISODOW" -> time.getDayOfWeek().getValue();
      case "DOY" -> time.getDayOfYear();
      case "WEEK" -> time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
      case "MONTH" -> time.getMonthValue();
      case "QUARTER" -> (time.getMonthValue() + 2) / 3;
      default -> time.getYear();
    };
  }
}
