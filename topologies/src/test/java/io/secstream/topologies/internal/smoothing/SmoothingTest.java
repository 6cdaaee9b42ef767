package io.secstream.topologies.internal.smoothing;

import static io.secstream.topologies.internal.Playing.row;
import static io.secstream.topologies.internal.Playing.rows;
import static java.time.temporal.ChronoUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.api.SecTopology;
import io.secstream.testkit.TopologyDriver;
import io.secstream.topologies.internal.Playing;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SmoothingTest {
  private static final SecTopology APP = new Smoothing().topology();

  @ParameterizedTest
  @ValueSource(strings = {"paillier", "sahe"})
  void mapsEqualAPlainConvolutionThoughNeighboursHaveOtherKeys(String additive) {
    List<Sample> samples = Sample.generate(additive.length(), 5, 2);

    TopologyDriver driver =
        Playing.play(
            APP,
            additive,
            4,
            samples.stream().map(SmoothingTest::fields).collect(Collectors.toList()));

    assertThat(driver.runsInCloud("kernel_sums")).isTrue();
    assertThat(rows(driver, "smoothed"))
        .containsExactlyInAnyOrderElementsOf(
            samples.stream().map(centre -> smoothed(centre, samples)).toList());
  }

  @Test
  void spikeSpreadsAsTheKernelAndAMissingValueHasNoWeight() {
    TopologyDriver driver = TopologyDriver.builder(APP).additive("sahe").build();
    for (int x = 0; x < 5; x++) {
      for (int y = 0; y < 5; y++) {
        driver.publish(
            "samples",
            fields(new Sample(driver.now(), x, y, BigDecimal.valueOf(x == 2 && y == 2 ? 17 : 0))));
      }
    }
    driver.publish("samples", Map.of("sensor", "blind", "x", 2, "y", 2));
    driver.publish("samples", Map.of("sensor", "lost", "y", 2, "ppm", 99));
    driver.end();

    assertThat(driver.rows("smoothed"))
        .map(row -> row(row.get("ppm")))
        .containsExactly("0 0 0 0 0  0 1 2 1 0  0 2 5 2 0  0 1 2 1 0  0 0 0 0 0".split(" +", -1));
  }

  private static String smoothed(Sample centre, List<Sample> samples) {
    Instant minute = centre.time().truncatedTo(MINUTES);
    BigDecimal sum = BigDecimal.ZERO;
    int weights = 0;
    for (Sample other : samples) {
      int across = Math.abs(other.x() - centre.x());
      int down = Math.abs(other.y() - centre.y());
      if (across < 2 && down < 2 && other.time().truncatedTo(MINUTES).equals(minute)) {
        int weight = List.of(5, 2, 1).get(across + down);
        sum = sum.add(other.ppm().multiply(BigDecimal.valueOf(weight)));
        weights += weight;
      }
    }
    return row(
        minute,
        centre.x(),
        centre.y(),
        sum.divide(BigDecimal.valueOf(weights), 9, RoundingMode.HALF_UP));
  }

  private static Map<String, ?> fields(Sample sample) {
    return Map.of(
        "sensor",
        sample.sensor(),
        "ts",
        sample.time(),
        "x",
        sample.x(),
        "y",
        sample.y(),
        "ppm",
        sample.ppm());
  }
}
