package io.secstream.benchmarks.internal.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.benchmarks.internal.harness.AnswerSheet;
import io.secstream.benchmarks.internal.harness.Samples;
import io.secstream.cli.internal.bench.BenchmarkReport;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The benchmarks at a toy size. Each checks its own results, so finishing shows them right. */
class PipelineBenchmarksTest {
  private static final MeterLoad LOAD = new MeterLoad(5);

  @Test
  void throughputReportsTheLowestRatioOfItsQueries() {
    BenchmarkReport report =
        new ThroughputBenchmark(LOAD, 4, 1, OrdinaryTopology.Aim.LATENCY).run(message -> {});

    Map<String, Double> ratios = report.ratios();
    assertThat(ratios.get("paillier_vs_storm"))
        .isPositive()
        .isEqualTo(
            Math.min(
                ratios.get("total_paillier_vs_storm"), ratios.get("per_meter_paillier_vs_storm")));
    assertThat(report.figures())
        .filteredOn(figure -> figure.name().equals("total_paillier_size"))
        .singleElement()
        .satisfies(size -> assertThat(size.value()).isGreaterThan(512));
  }

  @Test
  void everyWindowHasADelay() {
    try (Arena arena = new Arena(OrdinaryTopology.Aim.LATENCY)) {
      List<Duration> delays =
          arena.trial(
              Contestant.PAILLIER, SumQuery.PER_METER, LOAD, t -> t.delays(3, Duration.ZERO));

      assertThat(delays).hasSize(3).allMatch(delay -> !delay.isNegative());
    }
  }

  @Test
  void aWrongOrRepeatedResultFailsTheTrial() {
    AnswerSheet<HourlySum> sheet = new AnswerSheet<>();
    sheet.expect(SumQuery.TOTAL.answers(LOAD, 0));
    HourlySum right = SumQuery.TOTAL.answers(LOAD, 0).get(0);
    HourlySum wrong = new HourlySum(right.hourStartMillis(), right.meter(), right.watts() + 1);

    assertThatThrownBy(() -> sheet.check(wrong)).hasMessageContaining("wrong or repeated");
    sheet.check(right);
    assertThatThrownBy(() -> sheet.check(right)).hasMessageContaining("wrong or repeated");
  }

  @Test
  void figuresAreMediansWithTheirSpread() {
    Samples samples = new Samples();
    List.of(9.0, 1.0, 2.0, 4.0).forEach(value -> samples.add("rate", "1/s", value));

    assertThat(samples.figures())
        .containsExactly(new BenchmarkReport.Figure("rate", "1/s", 3, 1, 9));
  }
}
