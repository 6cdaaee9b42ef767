package io.secstream.crypto.internal.key.comparable;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;

import java.math.BigDecimal;
import java.math.BigInteger;

/**
 * How many marked items a draw without replacement holds, for populations of up to 2¹⁹².
 *
 * <p>It samples by rejection. The distribution is log-concave, so if it has halved at a distance w
 * from its mode, it has halved k times at kw: steps of width w, each half as high as the last,
 * cover it. Candidates are whole numbers, so every outcome can occur however large the population
 * is, and floating point only decides on acceptance.
 *
 * <p>Ciphertexts depend on every operation here. Java 17 defines double arithmetic and {@link
 * StrictMath} to the bit; {@link Math} would differ between processors.
 */
final class Hypergeometric {
  private static final double LN_2 = StrictMath.log(2);
  private static final int SERIES_FROM = 32;
  private static final double[] SMALL_STIRLING_ERRORS = smallStirlingErrors();

  private final BigInteger mode;

  // The probability of mode + d is proportional to 1 / (Γ(a + d) Γ(b − d) Γ(c − d) Γ(e + d)).
  private final BigInteger a;
  private final BigInteger b;
  private final BigInteger c;
  private final BigInteger e;

  /** ln(ae / bc). */
  private final double slope;

  Hypergeometric(BigInteger population, BigInteger marked, BigInteger drawn) {
    mode = marked.add(ONE).multiply(drawn.add(ONE)).divide(population.add(TWO));
    a = mode.add(ONE);
    b = marked.subtract(mode).add(ONE);
    c = drawn.subtract(mode).add(ONE);
    e = population.subtract(marked).subtract(drawn).add(a);
    BigInteger bc = b.multiply(c);
    slope = StrictMath.log1p(a.multiply(e).subtract(bc).doubleValue() / bc.doubleValue());
  }

  BigInteger sample(Coins coins) {
    BigInteger width = halvingDistance();
    while (true) {
      int step = 0;
      while (coins.flip()) {
        step++;
      }
      BigInteger distance = width.multiply(BigInteger.valueOf(step)).add(coins.below(width));
      // The left side starts at −1, so that the mode is not proposed twice.
      BigInteger offset = coins.flip() ? distance : distance.not();
      if (StrictMath.log(coins.fraction()) <= logRatio(offset) + step * LN_2) {
        return mode.add(offset);
      }
    }
  }

  BigInteger mode() {
    return mode;
  }

  /** ln(P(mode + d) / P(mode)). */
  double logRatio(BigInteger d) {
    BigInteger minusD = d.negate();
    if (minusD.compareTo(a.min(e)) >= 0 || d.compareTo(b.min(c)) >= 0) {
      return Double.NEGATIVE_INFINITY;
    }
    return -(d.doubleValue() * slope + bend(a, d) + bend(b, minusD) + bend(c, minusD) + bend(e, d));
  }

  private BigInteger halvingDistance() {
    // A normal distribution halves at 1.18 standard deviations.
    double variance =
        1 / (1 / a.doubleValue() + 1 / b.doubleValue() + 1 / c.doubleValue() + 1 / e.doubleValue());
    BigInteger width = new BigDecimal(1.2 * StrictMath.sqrt(variance)).toBigInteger().add(ONE);
    while (logRatio(width) > -LN_2 || logRatio(width.negate()) > -LN_2) {
      width = width.add(width.shiftRight(2)).add(ONE);
    }
    return width;
  }

  /**
   * ln Γ(z + d) − ln Γ(z) − d ln z by Stirling's formula, arranged so that nothing large cancels.
   */
  private static double bend(BigInteger z, BigInteger d) {
    double from = z.doubleValue();
    double to = z.add(d).doubleValue();
    double t = d.doubleValue() / from;
    double errors = stirlingError(to) - stirlingError(from);
    if (StrictMath.abs(t) >= 0.1) {
      return (to - 0.5) * StrictMath.log(to / from) - d.doubleValue() + errors;
    }
    // (1 + t) ln(1 + t) − t = t²/2 − t³/6 + t⁴/12 − …
    double sum = 0;
    double power = t * t;
    for (int n = 2; sum + power != sum; n++) {
      sum += power / (n * (n - 1));
      power *= -t;
    }
    return from * sum - 0.5 * StrictMath.log1p(t) + errors;
  }

  /** ln Γ(z) − (z − ½) ln z + z − ½ ln 2π, for a whole z of at least 1. */
  private static double stirlingError(double z) {
    if (z < SERIES_FROM) {
      return SMALL_STIRLING_ERRORS[(int) z];
    }
    double s = 1 / (z * z);
    return (1.0 / 12 - s * (1.0 / 360 - s * (1.0 / 1260 - s / 1680))) / z;
  }

  private static double[] smallStirlingErrors() {
    double[] errors = new double[SERIES_FROM + 1];
    errors[SERIES_FROM] = stirlingError(SERIES_FROM);
    for (int z = SERIES_FROM - 1; z >= 1; z--) {
      errors[z] = errors[z + 1] + (z + 0.5) * StrictMath.log1p(1.0 / z) - 1;
    }
    return errors;
  }
}
