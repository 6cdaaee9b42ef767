package io.secstream.benchmarks.internal.scale;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.benchmarks.internal.scale.ScaleBenchmark.FleetSize;
import io.secstream.benchmarks.internal.scale.ScaleBenchmark.Heat;
import io.secstream.cli.internal.bench.BenchmarkReport;
import io.secstream.cli.internal.bench.BenchmarkReport.Figure;
import io.secstream.protocol.internal.plan.Scheme;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * The benchmark at a toy size. It checks each sum and the count of readings, so finishing shows
 * them right.
 */
class ScaleBenchmarkTest {
  @Test
  @Tag("long")
  void twoFleetsAreSummedAndTheLargerOnesCostsMeasured() {
    BenchmarkReport report =
        new ScaleBenchmark(
                List.of(new Heat(Scheme.PAILLIER, 2)),
                new FleetSize(4, 0, 1),
                new FleetSize(40, 0, 1))
            .run(message -> {});

    Map<String, Double> figures =
        report.figures().stream().collect(Collectors.toMap(Figure::name, Figure::value));
    assertThat(report.ratios())
        .hasSize(1)
        .containsEntry(
            "paillier_time_per_reading_40_vs_4",
            requireNonNull(figures.get("paillier_40_backlog"))
                / requireNonNull(figures.get("paillier_4_backlog")));
    assertThat(figures.get("paillier_40_reading_stream_log"))
        .as("one ciphertext of 512 bytes, in its record")
        .isBetween(512.0, 700.0);
    assertThat(figures.get("paillier_40_state")).isBetween(512.0, 1024.0);
    assertThat(figures.get("paillier_40_reading_state_log"))
        .as("each reading is stored")
        .isGreaterThan(512);
    assertThat(figures.get("paillier_40_result_trusted_cpu")).isPositive();
  }
}
