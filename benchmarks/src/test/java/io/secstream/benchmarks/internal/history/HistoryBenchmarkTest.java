package io.secstream.benchmarks.internal.history;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.cli.internal.bench.BenchmarkReport;
import io.secstream.cli.internal.bench.BenchmarkReport.Figure;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The benchmark at a toy size. It checks each answer, so finishing shows them right. */
class HistoryBenchmarkTest {
  @Test
  @Tag("long")
  void everyQuestionIsTimedAtEachSize() {
    BenchmarkReport report = new HistoryBenchmark(List.of(480, 600), 1, 3).run(message -> {});

    Map<String, Double> figures =
        report.figures().stream().collect(Collectors.toMap(Figure::name, Figure::value));
    assertThat(report.ratios())
        .containsEntry(
            "million_vs_ten_thousand",
            requireNonNull(figures.get("sum_600")) / requireNonNull(figures.get("sum_480")));
    assertThat(figures)
        .containsKeys(
            "mope_range_600",
            "open_all_480_plain",
            "reencryptions_32_bit",
            "decrypt_64_bit_sum_afgh_recipient",
            "ec_elgamal_rekeyed_by_token",
            "results_rekeyed_anew");
  }

  @Test
  void aWrongAnswerEndsTheRun() {
    Result row = new Result("rows", 0, List.of(), 0, List.of(Value.from(7)), null);

    Answers.require("seven", List.of(row), List.of(List.of("7")));
    assertThatThrownBy(() -> Answers.require("eight", List.of(row), List.of(List.of("8"))))
        .hasMessageContaining("answer to eight");
    assertThatThrownBy(() -> Answers.require("twice", List.of(row, row), List.of(List.of("7"))))
        .hasMessageContaining("answer to twice");
  }
}
