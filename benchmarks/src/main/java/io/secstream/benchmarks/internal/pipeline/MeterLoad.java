package io.secstream.benchmarks.internal.pipeline;

import io.secstream.schema.StreamSchema;
import io.secstream.topologies.internal.smartmeter.SmartMeter;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * The readings that every contestant gets: all meters report at each tick. They come in rounds,
 * each in a month of its own, so that the end of a round closes every window.
 *
 * <p>A meter's load is one of a few levels, so that its readings can be encrypted beforehand. The
 * choice among them is scrambled, so that no two windows add up the same ciphertexts.
 */
public record MeterLoad(int meters, Duration tick) {
  public static final int LEVELS = 8;
  public static final int KW_SCALE = 3;

  /** As many as the Smart* microgrid data set has homes. */
  static final int MICROGRID_METERS = 443;

  /** An hour before the price changes. */
  private static final OffsetDateTime START = OffsetDateTime.parse("2024-01-01T16:00:00Z");

  private static final long MAX_WATTS = 20_000;

  /** That of the smart-meter application. */
  public static StreamSchema schema() {
    return SmartMeter.withPublicTariff().streams().get(0);
  }

  public static String name(int meter) {
    return "meter-" + meter;
  }

  public static int level(int meter, int tick) {
    return scrambler(meter, tick).nextInt(LEVELS);
  }

  public static long watts(int meter, int level) {
    return scrambler(meter, level).nextLong(MAX_WATTS);
  }

  /** What a meter hands its device client. */
  public static Map<String, Object> reading(int meter, long timeMillis, long watts) {
    return Map.of(
        "meter", name(meter),
        "ts", Instant.ofEpochMilli(timeMillis),
        "kw", BigDecimal.valueOf(watts, KW_SCALE));
  }

  /** The time of a round's first tick. */
  static long startMillis(int round) {
    return START.plusMonths(round).toInstant().toEpochMilli();
  }

  long timeMillis(int round, int ticks) {
    return startMillis(round) + ticks * tick.toMillis();
  }

  /** How many ticks give at least so many readings. */
  int ticksFor(int readings) {
    return (readings + meters - 1) / meters;
  }

  private static SplittableRandom scrambler(int high, int low) {
    return new SplittableRandom((long) high << Integer.SIZE | low);
  }
}
