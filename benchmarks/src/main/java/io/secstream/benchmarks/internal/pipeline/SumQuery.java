package io.secstream.benchmarks.internal.pipeline;

import io.secstream.api.SecTopology;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** What the contestants compute. */
public enum SumQuery {
  /** Next to nothing for the trusted tier to do. */
  TOTAL,
  /** One decryption for every sixty readings. */
  PER_METER;

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The query as an app of this name. */
  public SecTopology topology(String name) {
    StreamSchema readings =
        StreamSchema.builder("readings")
            .device(Field.string("meter").withSensitivity(Sensitivity.LOW))
            .time(Field.timestamp("ts"))
            .field(Field.decimal("kw", MeterLoad.KW_SCALE).withRange(0, 1000))
            .lateness(Duration.ZERO)
            .build();
    String key = this == PER_METER ? ", meter" : "";
    String sql =
        """
        SELECT SUM(kw) AS total, window_start%s
        FROM TABLE(TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '1' HOUR))
        GROUP BY window_start, window_end%s
        """
            .formatted(key, key);
    return SecTopology.builder(name).stream(readings).query("hourly", sql).build();
  }

  /** The right results of an hour, by a plain computation. */
  List<HourlySum> answers(MeterLoad load, int hour) {
    long start = MeterLoad.hourStartMillis(hour);
    List<HourlySum> perMeter =
        IntStream.range(0, load.meters())
            .mapToObj(i -> new HourlySum(start, MeterLoad.name(i), MeterLoad.wattsInHour(i, hour)))
            .toList();
    if (this == PER_METER) {
      return perMeter;
    }
    long total = perMeter.stream().mapToLong(HourlySum::watts).sum();
    return List.of(new HourlySum(start, HourlySum.ALL_METERS, total));
  }
}
