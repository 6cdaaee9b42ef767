package io.secstream.benchmarks.internal.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.benchmarks.internal.harness.AnswerSheet;
import io.secstream.benchmarks.internal.harness.Samples;
import io.secstream.cli.internal.bench.BenchmarkReport;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The benchmarks at a toy size. Each checks its own results, so finishing shows them right. */
class PipelineBenchmarksTest {
  private static final MeterLoad LOAD = new MeterLoad(5, Duration.ofSeconds(1));

  @Test
  @Tag("long")
  void throughputReportsTheLowestRatioOfItsQueries() {
    Tournament.Size size = new Tournament.Size(5, 20_000, 1, OrdinaryTopology.Aim.LATENCY);
    BenchmarkReport report =
        new ThroughputBenchmark(size, EnumSet.of(MeterQuery.Q2, MeterQuery.Q4)).run(message -> {});

    Map<String, Double> ratios = report.ratios();
    assertThat(ratios.get("paillier_vs_storm"))
        .isPositive()
        .isEqualTo(
            Math.min(ratios.get("q2_paillier_vs_storm"), ratios.get("q4_paillier_vs_storm")));
    assertThat(ratios)
        .containsKeys("packing_gain", "sahe_masking_gain", "q4_paillier_gmp_vs_storm");
  }

  @Test
  @Tag("long")
  void theBaselineAndTheAppAgreeWithPlainArithmetic() {
    MeterLoad acrossAPriceChange = new MeterLoad(5, Duration.ofSeconds(5));
    try (Arena arena = new Arena(OrdinaryTopology.Aim.LATENCY)) {
      BiFunction<Contestant, MeterQuery, Long> bytesPerReading =
          (contestant, query) ->
              arena.trial(contestant, query, acrossAPriceChange, t -> t.workOff(5000)).inputBytes()
                  / 5000;

      assertThat(bytesPerReading.apply(Contestant.STORM, MeterQuery.Q3)).isLessThan(32);
      assertThat(bytesPerReading.apply(Contestant.STORM, MeterQuery.Q6)).isLessThan(32);
      assertThat(bytesPerReading.apply(Contestant.PAILLIER, MeterQuery.Q6)).isGreaterThan(512);
      assertThat(bytesPerReading.apply(Contestant.SAHE_UNMASKED, MeterQuery.Q3)).isGreaterThan(200);
    }
  }

  @Test
  @Tag("long")
  void everyWindowHasADelay() {
    try (Arena arena = new Arena(OrdinaryTopology.Aim.LATENCY)) {
      List<Duration> delays =
          arena.trial(Contestant.PAILLIER, MeterQuery.Q4, LOAD, t -> t.delays(3, Duration.ZERO));

      assertThat(delays).hasSize(3).allMatch(delay -> !delay.isNegative());
    }
  }

  @Test
  void aWrongOrRepeatedResultFailsTheTrial() {
    AnswerSheet<Sum> sheet = new AnswerSheet<>();
    List<Sum> answers = MeterQuery.Q2.answers(LOAD, 0, 60);
    sheet.expect(answers);
    Sum right = answers.get(0);
    Sum wrong = new Sum(right.startMillis(), right.meter(), right.amount() + 1, right.rank());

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
