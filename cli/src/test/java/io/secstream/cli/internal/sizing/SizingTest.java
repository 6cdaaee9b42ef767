package io.secstream.cli.internal.sizing;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.api.Context;
import io.secstream.api.EncOperations;
import io.secstream.api.Grouping;
import io.secstream.api.Operation;
import io.secstream.api.SecTopology;
import io.secstream.api.SecTuple;
import io.secstream.api.SecVertex;
import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.compiler.internal.Compilation;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import java.time.Duration;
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
  void aBroadcastInTheCloudCostsTheTrustedTierNothing() {
    Grouping byMeter = Grouping.fields("readings", "meter");
    Sizing without = sizingOf(byMeter);
    Sizing with = sizingOf(byMeter.withBroadcast("prices"));

    assertThat(with.cloudCores()).isGreaterThan(without.cloudCores());
    assertThat(with.trustedCores()).isEqualTo(without.trustedCores());
  }

  @Test
  void paillierIsMeasuredAndDecryptsSlowerThanItAdds() {
    Costs measured = Costs.of(Scheme.PAILLIER);
    assertThat(measured.compute()).isPositive();
    assertThat(measured.decrypt()).isGreaterThan(10 * measured.compute());
  }

  private static Sizing sizingOf(Grouping grouping) {
    Field time = Field.timestamp("ts").withSensitivity(Sensitivity.NONE);
    SecTopology.Builder app =
        SecTopology.builder("bills").stream(
                StreamSchema.builder("readings")
                    .device(Field.string("meter").withSensitivity(Sensitivity.LOW))
                    .time(time)
                    .field(Field.integer("kw"))
                    .lateness(Duration.ZERO)
                    .build())
            .vertex("echo", Echo.class, grouping);
    if (grouping.broadcast().isPresent()) {
      app.stream(StreamSchema.builder("prices").time(time).lateness(Duration.ZERO).build());
    }
    Compilation compiled = LoadedApp.of(app.build(), CompileOptions.defaults()).compilation();
    return Sizing.of(compiled, 10_000, 10_000, Costs::published);
  }

  @EncOperations(field = "kw", value = Operation.ADD)
  static final class Echo extends SecVertex {
    @Override
    public List<String> outputFields() {
      return List.of("kw");
    }

    @Override
    public Duration timeStep() {
      return Duration.ofMinutes(1);
    }

    @Override
    public void execute(SecTuple reading, Context context) {
      context.emit(reading.field("kw"));
    }
  }
}
