package io.secstream.cli.internal.sizing;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.protocol.internal.plan.Scheme;
import java.util.List;
import org.junit.jupiter.api.Test;

class SizingTest {
  private static final LoadedApp BILLING =
      LoadedApp.load("../examples/billing.yaml", CompileOptions.defaults());

  @Test
  void aSmallLoadTakesOneOfEverything() {
    Sizing sizing = Sizing.of(BILLING.compilation(), 100, 6000, Costs::published);
    assertThat(
            List.of(
                sizing.partitions(),
                sizing.trustedPartitions(),
                sizing.workers(),
                sizing.trustedWorkers()))
        .containsOnly(1);
  }

  @Test
  void theCloudGrowsWithReadingsAndTheTrustedTierWithGroups() {
    Sizing few = Sizing.of(BILLING.compilation(), 1_000_000, 1_000_000, Costs::published);
    Sizing many = Sizing.of(BILLING.compilation(), 1_000_000, 60_000_000, Costs::published);
    assertThat(few.partitions()).isBetween(20, 40);
    assertThat(few.trustedPartitions()).isOne();
    assertThat(many.trustedPartitions()).isGreaterThan(1);
    assertThat(many.trustedWorkers()).isOne();
  }

  @Test
  void aCheaperSchemeNeedsFewerCores() {
    LoadedApp sahe = BILLING.compiledWith(BILLING.options().withAdditive(Scheme.SAHE));
    assertThat(Sizing.of(sahe.compilation(), 100_000, 100_000, Costs::published).cloudCores())
        .isLessThan(
            Sizing.of(BILLING.compilation(), 100_000, 100_000, Costs::published).cloudCores() / 2);
  }

  @Test
  void anAppOfVerticesIsSizedToo() {
    LoadedApp app = LoadedApp.load("smart-meter", CompileOptions.defaults());
    Sizing sizing = Sizing.of(app.compilation(), 500_000, 500_000, Costs::published);
    assertThat(sizing.partitions()).isBetween(2, 100);
    assertThat(sizing.toJson()).contains("trusted_partitions");
  }

  @Test
  void paillierIsMeasuredAndDecryptsSlowerThanItAdds() {
    Costs measured = Costs.of(Scheme.PAILLIER);
    assertThat(measured.compute()).isPositive();
    assertThat(measured.decrypt()).isGreaterThan(10 * measured.compute());
  }
}
