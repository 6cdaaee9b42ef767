package io.secstream.benchmarks.internal.history;

import io.secstream.api.History;
import io.secstream.api.SecTopology;
import io.secstream.schema.Field;
import io.secstream.schema.HistoryIndex;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.SplittableRandom;

/** One of the readings that history gets: ten meters, each every five minutes. */
record Reading(String meter, Instant time, int watts, int volts, int celsius) {
  static final int METERS = 10;
  static final Duration PERIOD = Duration.ofMinutes(5);

  private static final Instant START = Instant.parse("2024-01-01T00:00:00Z");
  private static final int MAX_WATTS = 20_000;

  /** They are numbered in the order of their times. */
  static Reading number(int number) {
    SplittableRandom random = new SplittableRandom(number);
    return new Reading(
        "meter-" + number % METERS,
        START.plus(PERIOD.multipliedBy(number / METERS)),
        random.nextInt(MAX_WATTS),
        random.nextInt(200, 260),
        random.nextInt(-10, 50));
  }

  /** An app that keeps them. */
  static SecTopology.Builder app(String name) {
    StreamSchema readings =
        StreamSchema.builder("readings")
            .device(Field.string("meter").withMaxLengthBytes(16).withSensitivity(Sensitivity.LOW))
            .time(Field.timestamp("ts"))
            .field(Field.integer("watts").withRange(0, MAX_WATTS))
            .field(indexed("volts", HistoryIndex.OPE).withRange(0, 500))
            .field(indexed("celsius", HistoryIndex.MOPE).withRange(-100, 100))
            .lateness(Duration.ZERO)
            .build();
    return SecTopology.builder(name).stream(readings).history("readings", History.forever());
  }

  Map<String, Object> fields() {
    return Map.of("meter", meter, "ts", time, "watts", watts, "volts", volts, "celsius", celsius);
  }

  private static Field indexed(String name, HistoryIndex index) {
    return Field.integer(name).withSensitivity(Sensitivity.LOW).withIndex(index);
  }
}
