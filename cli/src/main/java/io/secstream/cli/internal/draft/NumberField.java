package io.secstream.cli.internal.draft;

import io.secstream.schema.Field;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;

/** Gives a column of numbers its scale, range and marks. */
final class NumberField {
  /** More decimals than these are mostly the noise of floating point. */
  private static final int MOST_DECIMALS = 9;

  private static final int DECIMALS_IN_DOUBT = 3;
  private static final int MOST_DIGITS = 38;
  private static final int LEAST_EXPONENT = 2;

  /** Has room for 999,999, whichever way that is read. */
  private static final BigDecimal LARGEST_IN_DOUBT = BigDecimal.valueOf(999_999);

  private NumberField() {}

  /** {@code isInDoubt} says that numbers like 1,234 could not be read. */
  static Field of(Field bare, NumberProfile profile, NumericMarks marks, boolean isInDoubt) {
    int scale =
        Math.min(
            MOST_DECIMALS, Math.max(profile.mostDecimals(), isInDoubt ? DECIMALS_IN_DOUBT : 0));
    BigDecimal bound =
        boundFor(isInDoubt ? marks.largest().max(LARGEST_IN_DOUBT) : marks.largest(), scale);
    List<String> missing =
        Stream.concat(
                marks.taken().stream().map(BigDecimal::toPlainString),
                bare.column().missing().stream())
            .toList();
    return (scale == 0 ? Field.integer(bare.name()) : Field.decimal(bare.name(), scale))
        .withMin(bound.negate())
        .withMax(bound)
        .withColumn(bare.column().withMissing(missing));
  }

  /** The range is public. A power of ten at both ends tells neither the extremes nor a sign. */
  private static BigDecimal boundFor(BigDecimal largest, int scale) {
    int digits = largest.signum() == 0 ? 0 : largest.precision() - largest.scale();
    return BigDecimal.TEN.pow(
        Math.min(MOST_DIGITS - 1 - scale, Math.max(LEAST_EXPONENT, digits + 1)));
  }
}
