package io.secstream.benchmarks.internal.scale;

import io.secstream.api.SecTopology;
import io.secstream.benchmarks.internal.pipeline.MeterLoad;
import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;

/** One result of the query that the fleet runs: an hour's load of one meter. */
record HourlySum(long hourStartMillis, String meter, long watts) {
  static final int MINUTES_PER_HOUR = 60;
  private static final Instant START = Instant.parse("2024-01-01T00:00:00Z");

  static SecTopology topology(String name) {
    String sql =
        """
        SELECT SUM(kw) AS total, window_start, meter
        FROM TABLE(TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '1' HOUR))
        GROUP BY window_start, window_end, meter
        """;
    return SecTopology.builder(name).stream(MeterLoad.schema()).query("hourly", sql).build();
  }

  static HourlySum of(Result result) {
    if (result.failure() != null) {
      throw new RunFailedException("a result failed: " + result.failure());
    }
    BigDecimal kw = ((Value.Decimal) result.values().get(0)).value();
    return new HourlySum(
        result.windowStartMillis(),
        ((Value.Text) result.key().get(0)).value(),
        kw.movePointRight(MeterLoad.KW_SCALE).longValueExact());
  }

  static long timeMillis(int minute) {
    return START.plus(Duration.ofMinutes(minute)).toEpochMilli();
  }

  static long hourStartMillis(int hour) {
    return timeMillis(hour * MINUTES_PER_HOUR);
  }
}
