package io.secstream.crypto.internal.key.comparable;

import static java.math.BigInteger.ONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.secstream.crypto.internal.primitive.Hmac;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HypergeometricTest {
  private static final int SAMPLES = 20_000;

  private final Coins coins = new Coins(new Hmac(new byte[32]), new byte[0]);

  @ParameterizedTest
  @CsvSource({
    "2, 1",
    "4, 2",
    "4, 4",
    "16, 13",
    "64, 20",
    "1024, 300",
    "4611686018427387904, 2",
    "4611686018427387904, 77"
  })
  void samplesFollowTheExactDistribution(long population, int marked) {
    long half = population / 2;
    int[] seen = new int[marked + 1];
    Hypergeometric distribution =
        new Hypergeometric(
            BigInteger.valueOf(population), BigInteger.valueOf(marked), BigInteger.valueOf(half));
    for (int i = 0; i < SAMPLES; i++) {
      seen[distribution.sample(coins).intValueExact()]++;
    }
    for (int x = 0; x <= marked; x++) {
      double p =
          new BigDecimal(choose(half, x).multiply(choose(half, marked - x)))
              .divide(new BigDecimal(choose(population, marked)), MathContext.DECIMAL64)
              .doubleValue();
      assertThat((double) seen[x])
          .as("draws of %d", x)
          .isCloseTo(SAMPLES * p, within(4.5 * Math.sqrt(SAMPLES * p * (1 - p))));
    }
  }

  /** Neighbouring probabilities have a rational ratio, so their product is an exact reference. */
  @ParameterizedTest
  @CsvSource({"6, 21, 10", "10, 300, 100", "40, 100001, 1500", "128, 18446744073709551615, 1500"})
  void probabilitiesAreRightToTwelveDigits(int bits, BigInteger marked, int steps) {
    BigInteger half = ONE.shiftLeft(bits - 1);
    Hypergeometric distribution = new Hypergeometric(half.shiftLeft(1), marked, half);
    BigDecimal ratio = BigDecimal.ONE;
    for (int d = 1; d <= steps; d++) {
      BigInteger x = distribution.mode().add(BigInteger.valueOf(d));
      BigInteger above = marked.subtract(x).add(ONE).multiply(half.subtract(x).add(ONE));
      BigInteger below = x.multiply(half.subtract(marked).add(x));
      ratio =
          ratio
              .multiply(new BigDecimal(above))
              .divide(new BigDecimal(below), MathContext.DECIMAL128);
      assertThat(Math.exp(distribution.logRatio(BigInteger.valueOf(d))) / ratio.doubleValue())
          .isCloseTo(1, within(1e-12));
    }
  }

  @Test
  void aHugeDrawHasTheNormalShapeAndUniformLowBits() {
    Hypergeometric distribution =
        new Hypergeometric(ONE.shiftLeft(192), ONE.shiftLeft(128), ONE.shiftLeft(191));
    List<BigInteger> samples =
        Stream.generate(() -> distribution.sample(coins)).limit(SAMPLES).toList();
    Map<Integer, Double> normal = Map.of(-2, 0.0228, -1, 0.1587, 0, 0.5, 1, 0.8413, 2, 0.9772);
    normal.forEach(
        (deviations, share) -> {
          BigInteger edge = ONE.shiftLeft(127).add(BigInteger.valueOf(deviations).shiftLeft(63));
          assertThat(samples.stream().filter(x -> x.compareTo(edge) < 0).count() / (double) SAMPLES)
              .isCloseTo(share, within(4 * Math.sqrt(share * (1 - share) / SAMPLES)));
        });
    assertThat(samples.stream().filter(x -> x.testBit(0)).count()).isBetween(9_700L, 10_300L);
  }

  @Test
  void everyRisingFunctionIsEquallyLikely() {
    Map<List<BigInteger>, Integer> seen = new HashMap<>();
    for (int key = 0; key < 5_600; key++) {
      RisingFunction function =
          new RisingFunction(new Hmac(coins.bytes(16)), BigInteger.valueOf(3), 3);
      seen.merge(
          Stream.of(0, 1, 2).map(BigInteger::valueOf).map(function::apply).toList(),
          1,
          Integer::sum);
    }
    assertThat(seen.values())
        .hasSize(choose(8, 3).intValueExact())
        .allSatisfy(count -> assertThat(count).isBetween(60, 140));
  }

  private static BigInteger choose(long n, int k) {
    BigInteger ways = ONE;
    for (int i = 0; i < k; i++) {
      ways = ways.multiply(BigInteger.valueOf(n - i)).divide(BigInteger.valueOf(i + 1L));
    }
    return ways;
  }
}
