package io.secstream.topologies.internal.heartbeat;

import io.secstream.api.Grouping;
import io.secstream.api.SecTopology;
import io.secstream.schema.Field;
import io.secstream.schema.FileColumn;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import io.secstream.topologies.internal.ReferenceApp;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * Monitors that report a pulse, and whose wearers can ask for their means and for everyone's. A
 * reading without a pulse is such a request.
 */
public final class Heartbeat implements ReferenceApp {
  @Override
  public SecTopology topology() {
    StreamSchema beats =
        StreamSchema.builder("beats")
            .device(Field.string("person").withSensitivity(Sensitivity.LOW).withColumn(named("Id")))
            .time(Field.timestamp("ts").withColumn(named("Time")))
            .field(Field.integer("bpm").withRange(20, 250).withColumn(named("Value")))
            // The cloud must tell a request from a pulse to answer it.
            .field(
                Field.integer("pulses")
                    .withRange(0, 1)
                    .withSensitivity(Sensitivity.NONE)
                    .withFormula("CASE WHEN bpm IS NULL THEN 0 ELSE 1 END"))
            .lateness(Duration.ofMinutes(1))
            .build();
    return SecTopology.builder("heartbeat").stream(beats)
        .vertex("personal", PersonalMeans.class, Grouping.fields("beats", "person"))
        .query(
            "minutes",
            """
            SELECT window_start, SUM(bpm) AS bpm, SUM(pulses) AS pulses,
                   COUNT(*) - SUM(pulses) AS requests
            FROM TABLE(TUMBLE(TABLE beats, DESCRIPTOR(ts), INTERVAL '1' MINUTE))
            GROUP BY window_start, window_end
            """)
        .vertex("everyone", OverallMeans.class, Grouping.global("minutes"))
        .build();
  }

  @Override
  public List<String> generateFile(long seed) {
    return Stream.concat(
            Stream.of("Id,Time,Value"), Beat.generate(seed, 8, 400).stream().map(Beat::toLine))
        .toList();
  }

  private static FileColumn named(String header) {
    return FileColumn.named(List.of(header));
  }
}
