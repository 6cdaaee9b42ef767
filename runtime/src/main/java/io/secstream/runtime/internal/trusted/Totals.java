package io.secstream.runtime.internal.trusted;

import io.secstream.protocol.internal.value.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;

/** A group's count of readings, and for each measured field its count of values and their sum. */
final class Totals {
  private static final int LEAST_MEAN_DECIMALS = 9;
  private static final int EXTRA_MEAN_DECIMALS = 6;

  private final BigDecimal[] numbers;

  /** Resumes from {@link #toValues}, or starts at zero if given none. */
  Totals(int measures, List<Value> stored) {
    numbers = new BigDecimal[1 + 2 * measures];
    Arrays.setAll(
        numbers, i -> stored.isEmpty() ? BigDecimal.ZERO : ((Value.Decimal) stored.get(i)).value());
  }

  void addReadings(long count) {
    numbers[0] = numbers[0].add(BigDecimal.valueOf(count));
  }

  void addCount(int measure, BigInteger count) {
    numbers[countAt(measure)] = numbers[countAt(measure)].add(new BigDecimal(count));
  }

  void addSum(int measure, BigDecimal sum) {
    numbers[sumAt(measure)] = numbers[sumAt(measure)].add(sum);
  }

  Value readings() {
    return new Value.Decimal(numbers[0]);
  }

  Value count(int measure) {
    return new Value.Decimal(numbers[countAt(measure)]);
  }

  /** NULL if no reading had a value. A sum from a wider column is put back to the field's scale. */
  Value sum(int measure, int scale) {
    BigDecimal sum = numbers[sumAt(measure)].stripTrailingZeros();
    return hasValues(measure)
        ? new Value.Decimal(sum.setScale(Math.max(scale, sum.scale())))
        : Value.ofNull();
  }

  /** The exact quotient, rounded once, half away from zero. */
  Value mean(int measure, int scale) {
    int decimals = Math.max(LEAST_MEAN_DECIMALS, scale + EXTRA_MEAN_DECIMALS);
    return hasValues(measure)
        ? new Value.Decimal(
            numbers[sumAt(measure)].divide(
                numbers[countAt(measure)], decimals, RoundingMode.HALF_UP))
        : Value.ofNull();
  }

  List<Value> toValues() {
    return Arrays.stream(numbers).<Value>map(Value.Decimal::new).toList();
  }

  private boolean hasValues(int measure) {
    return numbers[countAt(measure)].signum() != 0;
  }

  private static int countAt(int measure) {
    return 1 + 2 * measure;
  }

  private static int sumAt(int measure) {
    return 2 + 2 * measure;
  }
}
