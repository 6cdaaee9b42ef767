package io.secstream.topologies.internal.smartmeter;

import io.secstream.api.Grouping;
import io.secstream.api.SecApp;
import io.secstream.api.SecTopology;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import java.time.Duration;

/** Electricity meters that report their load once a minute, to a cloud that cannot read it. */
public final class SmartMeter implements SecApp {
  @Override
  public SecTopology topology() {
    StreamSchema readings =
        StreamSchema.builder("readings")
            .device(Field.string("meter").withSensitivity(Sensitivity.LOW))
            .time(Field.timestamp("ts"))
            .field(Field.decimal("kw", 3).withRange(0, 1000))
            .lateness(Duration.ofMinutes(5))
            .build();
    return SecTopology.builder("smart-meter").stream(readings)
        .query(
            "hourly",
            """
            SELECT window_start, COUNT(*) AS n, SUM(kw) AS total, AVG(kw) AS mean_kw
            FROM TABLE(TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '1' HOUR))
            GROUP BY window_start, window_end
            """)
        .vertex("last_hour", SlidingGroupSum.class, Grouping.fields("readings", "meter"))
        .build();
  }
}
