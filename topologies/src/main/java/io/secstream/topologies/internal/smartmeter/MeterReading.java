package io.secstream.topologies.internal.smartmeter;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** A generated reading for {@link SmartMeter}. */
public record MeterReading(String meter, Instant time, BigDecimal kw) {
  private static final Instant START = Instant.parse("2025-01-31T16:00:00Z");

  /**
   * One reading a minute from each home, in order of time: a base load, and now and then an oven.
   */
  public static List<MeterReading> generate(long seed, int homes, int minutes) {
    SplittableRandom random = new SplittableRandom(seed);
    int[] baseWatts = random.ints(homes, 150, 900).toArray();
    List<MeterReading> readings = new ArrayList<>();
    for (int minute = 0; minute < minutes; minute++) {
      for (int home = 0; home < homes; home++) {
        int watts = baseWatts[home] + random.nextInt(200) + (random.nextInt(8) == 0 ? 2400 : 0);
        readings.add(
            new MeterReading(
                String.format(Locale.ROOT, "home-%03d", home + 1),
                START.plusSeconds(minute * 60L + (17 + home * 43L / homes)),
                BigDecimal.valueOf(watts, 3)));
      }
    }
    return readings;
  }

  /** The lines of an input file. */
  public static List<String> toFile(List<MeterReading> readings) {
    return Stream.concat(
            Stream.of("meter,ts,kw"),
            readings.stream().map(each -> each.meter + "," + each.time + "," + each.kw))
        .toList();
  }
}
