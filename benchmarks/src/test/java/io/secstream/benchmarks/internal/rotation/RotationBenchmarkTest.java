package io.secstream.benchmarks.internal.rotation;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.benchmarks.internal.rotation.StreamContest.Heat;
import io.secstream.cli.internal.bench.BenchmarkReport;
import io.secstream.cli.internal.bench.BenchmarkReport.Figure;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The benchmark at a toy size. It checks each sum and bundle, so finishing shows them right. */
class RotationBenchmarkTest {
  @Test
  @Tag("long")
  void streamsAndFleetsGoThroughRealRotations() {
    BenchmarkReport report =
        new RotationBenchmark(
                800, List.of(new Heat(1, 1), new Heat(2, 2)), new FleetGrowth.Sizes(10, 100, 3))
            .run(message -> {});

    Map<String, Double> figures =
        report.figures().stream().collect(Collectors.toMap(Figure::name, Figure::value));
    assertThat(report.ratios())
        .containsKeys("enrol_time_100_vs_10", "rotate_time_100_vs_10", "memory_100_vs_10")
        .containsEntry("throughput_rotating_vs_steady", quotient(figures, "rotating", "steady"))
        .containsEntry(
            "throughput_rotating_vs_steady_2_groups",
            quotient(figures, "rotating_2_groups", "steady_2_groups"));
    assertThat(report.ratios().get("store_100_vs_10")).isGreaterThan(1);
    assertThat(figures.get("key_manager_rotation_cpu")).isPositive();
    assertThat(figures.get("enrol_over_tls")).isPositive();
  }

  private static double quotient(Map<String, Double> figures, String above, String below) {
    return requireNonNull(figures.get(above)) / requireNonNull(figures.get(below));
  }
}
