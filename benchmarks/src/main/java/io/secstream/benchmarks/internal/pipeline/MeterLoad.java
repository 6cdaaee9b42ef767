package io.secstream.benchmarks.internal.pipeline;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * The readings that every contestant gets: each meter reports once a minute, from minute zero on.
 *
 * <p>A meter's load is one of a few levels, so that its readings can be encrypted beforehand. The
 * choice among them is scrambled, so that no two hours add up the same ciphertexts.
 */
public record MeterLoad(int meters) {
  public static final int LEVELS = 8;
  public static final int MINUTES_PER_HOUR = 60;
  static final int KW_SCALE = 3;
  static final long HOUR_MILLIS = Duration.ofHours(1).toMillis();

  /** As many as the Smart* microgrid data set has homes. */
  static final MeterLoad MICROGRID = new MeterLoad(443);

  private static final long START_MILLIS = Instant.parse("2024-01-01T00:00:00Z").toEpochMilli();
  private static final long MAX_WATTS = 20_000;

  public static String name(int meter) {
    return "meter-" + meter;
  }

  public static long timeMillis(int minute) {
    return START_MILLIS + Duration.ofMinutes(minute).toMillis();
  }

  public static long hourStartMillis(int hour) {
    return timeMillis(hour * MINUTES_PER_HOUR);
  }

  public static int level(int meter, int minute) {
    return scrambler(meter, minute).nextInt(LEVELS);
  }

  public static long watts(int meter, int level) {
    return scrambler(meter, level).nextLong(MAX_WATTS);
  }

  static long wattsInHour(int meter, int hour) {
    return IntStream.range(hour * MINUTES_PER_HOUR, (hour + 1) * MINUTES_PER_HOUR)
        .mapToLong(minute -> watts(meter, level(meter, minute)))
        .sum();
  }

  /** What a meter hands its device client. */
  public static Map<String, Object> reading(int meter, int minute, long watts) {
    return Map.of(
        "meter",
        name(meter),
        "ts",
        Instant.ofEpochMilli(timeMillis(minute)),
        "kw",
        BigDecimal.valueOf(watts, KW_SCALE));
  }

  long readingsPerHour() {
    return (long) meters * MINUTES_PER_HOUR;
  }

  private static SplittableRandom scrambler(int high, int low) {
    return new SplittableRandom((long) high << Integer.SIZE | low);
  }
}
