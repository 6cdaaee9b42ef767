package io.secstream.compiler.internal.typing;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.stream.Stream;

/** The numbers from one to another, both included. Arithmetic on ranges never gives too few. */
public record Range(BigDecimal min, BigDecimal max) {
  /** Bounds are rounded outward to this, or their digits would multiply with every step. */
  private static final int DIGITS = 80;

  static Range of(long min, long max) {
    return new Range(BigDecimal.valueOf(min), BigDecimal.valueOf(max));
  }

  public BigDecimal magnitude() {
    return min.abs().max(max.abs());
  }

  boolean holdsZero() {
    return min.signum() <= 0 && max.signum() >= 0;
  }

  Range union(Range other) {
    return new Range(min.min(other.min), max.max(other.max));
  }

  Range negate() {
    return new Range(max.negate(), min.negate());
  }

  /** With the negative of each number too. */
  Range symmetric() {
    return union(negate());
  }

  Range abs() {
    return new Range(holdsZero() ? BigDecimal.ZERO : min.abs().min(max.abs()), magnitude());
  }

  Range plus(Range other) {
    return new Range(min.add(other.min), max.add(other.max));
  }

  Range times(Range other) {
    return ofCorners(other, (a, b, rounding) -> a.multiply(b, new MathContext(DIGITS, rounding)));
  }

  /** The divisor must not hold zero. */
  Range over(Range divisor) {
    return ofCorners(divisor, (a, b, rounding) -> a.divide(b, new MathContext(DIGITS, rounding)));
  }

  Range rounded(int decimals) {
    return new Range(
        min.setScale(decimals, RoundingMode.FLOOR), max.setScale(decimals, RoundingMode.CEILING));
  }

  private interface Outward {
    BigDecimal apply(BigDecimal left, BigDecimal right, RoundingMode rounding);
  }

  private Range ofCorners(Range other, Outward operation) {
    return Stream.of(min, max)
        .flatMap(
            a ->
                Stream.of(other.min, other.max)
                    .map(
                        b ->
                            new Range(
                                operation.apply(a, b, RoundingMode.FLOOR),
                                operation.apply(a, b, RoundingMode.CEILING))))
        .reduce(Range::union)
        .orElseThrow();
  }
}
