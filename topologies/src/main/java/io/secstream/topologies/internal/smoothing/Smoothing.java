package io.secstream.topologies.internal.smoothing;

import io.secstream.api.Grouping;
import io.secstream.api.SecTopology;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import io.secstream.topologies.internal.ReferenceApp;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** A map of a noisy sensor grid for each minute, smoothed with P²-SWAN's Gaussian kernel. */
public final class Smoothing implements ReferenceApp {
  @Override
  public SecTopology topology() {
    StreamSchema samples =
        StreamSchema.builder("samples")
            .device(Field.string("sensor"))
            .time(Field.timestamp("ts"))
            // The cloud must know which sensors are neighbours.
            .field(Field.integer("x").withSensitivity(Sensitivity.NONE))
            .field(Field.integer("y").withSensitivity(Sensitivity.NONE))
            .field(Field.decimal("ppm", 2).withRange(0, 10_000))
            .field(
                Field.integer("measured")
                    .withRange(0, 1)
                    .withSensitivity(Sensitivity.NONE)
                    .withFormula(
                        "CASE WHEN x IS NULL OR y IS NULL OR ppm IS NULL THEN 0 ELSE 1 END"))
            .lateness(Duration.ofMinutes(1))
            .build();
    return SecTopology.builder("smoothing").stream(samples)
        .vertex("kernel_sums", GaussianKernel.class, Grouping.global("samples"))
        .query(
            "smoothed",
            """
            SELECT minute, x, y, weighted / weight AS ppm
            FROM kernel_sums
            WHERE own_samples > 0
            """)
        .build();
  }

  @Override
  public List<String> generateFile(long seed) {
    return Stream.concat(
            Stream.of("sensor,ts,x,y,ppm"),
            Sample.generate(seed, 16, 10).stream().map(Sample::toLine))
        .toList();
  }
}
