package io.secstream.topologies.internal.smoothing;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;

/** A generated reading for {@link Smoothing}. */
record Sample(Instant time, int x, int y, BigDecimal ppm) {
  private static final Instant START = Instant.parse("2025-03-03T08:00:00Z");

  /**
   * A plume that drifts over a square grid, in order of time. A sensor is up to 5% off, and misses
   * one minute in twenty.
   */
  static List<Sample> generate(long seed, int side, int minutes) {
    SplittableRandom random = new SplittableRandom(seed);
    List<Sample> samples = new ArrayList<>();
    for (int minute = 0; minute < minutes; minute++) {
      for (int x = 0; x < side; x++) {
        for (int y = 0; y < side; y++) {
          double distance = StrictMath.hypot(x - minute, y - side / 2.0);
          double ppm = (400 + 2000 / (1 + distance)) * random.nextDouble(0.95, 1.05);
          if (random.nextInt(20) != 0) {
            samples.add(
                new Sample(
                    START.plusSeconds(minute * 60L + random.nextInt(60)),
                    x,
                    y,
                    BigDecimal.valueOf(Math.round(ppm * 100), 2)));
          }
        }
      }
    }
    samples.sort(Comparator.comparing(Sample::time));
    return samples;
  }

  String sensor() {
    return "sensor-" + x + "-" + y;
  }

  String toLine() {
    return sensor() + "," + time + "," + x + "," + y + "," + ppm;
  }
}
