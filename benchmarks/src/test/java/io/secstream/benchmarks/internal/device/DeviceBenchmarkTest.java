package io.secstream.benchmarks.internal.device;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.cli.internal.bench.BenchmarkReport;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The benchmark at a toy size, with a short Paillier key. It decrypts all that it measures. */
class DeviceBenchmarkTest {
  @Test
  @Tag("long")
  void everyBackEndIsReportedAndTheM3StaysWithinItsBudgets() {
    Set<Subject> subjects = EnumSet.of(Subject.PAILLIER, Subject.SAHE, Subject.SIV, Subject.GCM);

    BenchmarkReport report =
        new DeviceBenchmark(new DeviceBenchmark.Extent(subjects, subjects, 1, Duration.ZERO, true))
            .run(message -> {});

    Map<String, Double> figures =
        report.figures().stream()
            .collect(Collectors.toMap(BenchmarkReport.Figure::name, BenchmarkReport.Figure::value));
    assertThat(figures.values()).allMatch(value -> value > 0);
    for (String backEnd : List.of("java", "openssl", "bearssl")) {
      assertThat(figures)
          .containsKeys(
              backEnd + "_paillier", backEnd + "_paillier_packed_precomputed", backEnd + "_gcm");
    }
    assertThat(figures)
        .containsKeys(
            "m3_paillier_precomputation_instructions",
            "m3_envelope_precomputed_instructions",
            "m3_siv_flash_bytes");
    assertThat(report.ratios().get("m3_paillier_precomputed_instructions"))
        .isLessThanOrEqualTo(100_000);
    assertThat(report.ratios().get("m3_sahe_instructions")).isLessThanOrEqualTo(20_000);
    assertThat(report.ratios().get("m3_ram_bytes")).isLessThanOrEqualTo(16_384);
  }
}
