package io.secstream.benchmarks.internal.rotation;

import io.secstream.api.SecTopology;
import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.protocol.internal.result.Result;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Map;

/**
 * The app: devices send a name and a value, and the values of each name are summed by the minute.
 */
final class MinuteSums {
  static final String STREAM = "readings";
  static final int MAX_VALUE = 1_000_000;

  private static final long START_MILLIS = Instant.parse("2024-01-01T00:00:00Z").toEpochMilli();

  /** One result. */
  record Sum(long startMillis, String name, long total) {
    static Sum of(Result result) {
      if (result.failure() != null) {
        throw new RunFailedException("a result failed: " + result.failure());
      }
      return new Sum(
          result.windowStartMillis(),
          result.key().get(0).toText(ZoneOffset.UTC),
          Long.parseLong(result.values().get(0).toText(ZoneOffset.UTC)));
    }
  }

  private MinuteSums() {}

  static LoadedApp named(String app) {
    StreamSchema readings =
        StreamSchema.builder(STREAM)
            .device(Field.string("device").withSensitivity(Sensitivity.LOW))
            .time(Field.timestamp("ts"))
            .field(Field.string("name").withSensitivity(Sensitivity.LOW))
            .field(Field.integer("amount").withRange(0, MAX_VALUE))
            .lateness(Duration.ZERO)
            .build();
    String sql =
        """
        SELECT SUM(amount) AS total, window_start, name
        FROM TABLE(TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '1' MINUTE))
        GROUP BY window_start, window_end, name
        """;
    return LoadedApp.of(
        SecTopology.builder(app).stream(readings).query("sums", sql).build(),
        CompileOptions.defaults());
  }

  static long startMillis(int minute) {
    return START_MILLIS + Duration.ofMinutes(minute).toMillis();
  }

  static Map<String, Object> reading(String device, String name, long value) {
    return Map.of(
        "device", device, "ts", Instant.ofEpochMilli(START_MILLIS), "name", name, "amount", value);
  }
}
