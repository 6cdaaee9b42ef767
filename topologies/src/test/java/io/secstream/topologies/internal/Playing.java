package io.secstream.topologies.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.api.SecTopology;
import io.secstream.schema.StreamSchema;
import io.secstream.testkit.TopologyDriver;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;

/** Plays generated readings through the testkit, and compares rows by their numbers' values. */
public final class Playing {
  private Playing() {}

  /**
   * Publishes readings that are in order of time from three groups, and ends the input. The clock
   * follows them by fits and starts, and the keys rotate twice.
   */
  public static TopologyDriver play(
      SecTopology topology, String additive, long seed, List<Map<String, ?>> readings) {
    StreamSchema stream = topology.streams().get(0);
    String time = stream.time().name();
    TopologyDriver driver =
        TopologyDriver.builder(topology)
            .groups(3)
            .additive(additive)
            .seed(seed)
            .startAt((Instant) readings.get(0).get(time))
            .build();
    Random random = new Random(seed);
    for (int i = 0; i < readings.size(); i++) {
      if (random.nextInt(8) == 0) {
        driver.advanceTo((Instant) readings.get(i).get(time));
      }
      if (i == readings.size() / 3 || i == readings.size() * 2 / 3) {
        driver.rotateKeys();
      }
      driver.publish(stream.name(), readings.get(i));
    }
    driver.end();
    assertThat(driver.lateReadings()).isZero();
    return driver;
  }

  public static List<String> rows(TopologyDriver driver, String node) {
    return driver.rows(node).stream().map(row -> row(row.values().toArray())).toList();
  }

  /**
   * Numbers are rounded to nine decimals, which every result has at least, and lose their last
   * zeros.
   */
  public static String row(Object... values) {
    return Arrays.stream(values)
        .map(
            value ->
                value instanceof BigDecimal number
                    ? number.setScale(9, RoundingMode.HALF_UP).stripTrailingZeros().toPlainString()
                    : Objects.toString(value, ""))
        .collect(Collectors.joining(","));
  }
}
