package io.secstream.topologies.internal.smartmeter;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.secstream.api.SecApp;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.testkit.internal.PlanDriver;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.ServiceLoader;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;

class SmartMeterTest {
  private static final Instant FIVE = Instant.parse("2025-01-06T17:00:00Z");

  @Property(tries = 12, seed = "7", shrinking = ShrinkingMode.OFF)
  void resultsAreExactAcrossGapsGroupsAndRotations(@ForAll long seed) {
    Random random = new Random(seed);
    int groups = random.nextInt(1, 3);
    PlanDriver driver = drive(groups, seed);
    int oneIn = random.nextBoolean() ? 2 : 40;
    List<MeterReading> readings =
        MeterReading.generate(seed, 3, 150).stream()
            .filter(reading -> random.nextInt(oneIn) == 0)
            .toList();

    for (MeterReading reading : readings) {
      if (random.nextInt(readings.size()) < 2) {
        driver.rotate(random.nextInt(groups));
      }
      if (random.nextInt(10) == 0) {
        driver.watermark(reading.time());
      }
      driver.publish(
          "readings", Map.of("meter", reading.meter(), "ts", reading.time(), "kw", reading.kw()));
    }
    driver.end();

    Expected.assertHourly(driver.results("hourly"), readings);
    Expected.assertLastHour(driver.results("last_hour"), readings);
    assertThat(driver.setAside()).isEmpty();
  }

  @Test
  void readingCountsForSixSlotsFromItsOwnAndAMissingLoadIsSkipped() {
    PlanDriver driver = drive(1, 1);
    driver.publish("readings", Map.of("meter", "a", "ts", FIVE.minusMillis(1)));
    driver.publish("readings", Map.of("meter", "a", "ts", FIVE, "kw", 1.5));
    driver.end();

    assertThat(driver.rows("last_hour"))
        .containsExactly(
            "2025-01-06T17:00:00Z,a,",
            "2025-01-06T17:10:00Z,a,1.500",
            "2025-01-06T17:20:00Z,a,1.500",
            "2025-01-06T17:30:00Z,a,1.500",
            "2025-01-06T17:40:00Z,a,1.500",
            "2025-01-06T17:50:00Z,a,1.500",
            "2025-01-06T18:00:00Z,a,1.500");
  }

  @Test
  void stateDoesNotGrowWithTime() {
    PlanDriver driver = drive(1, 1);
    List<Integer> sizes = new ArrayList<>();
    for (int hour = 0; hour < 6; hour++) {
      for (int minute = 0; minute < 60; minute += 10) {
        driver.publish(
            "readings",
            Map.of("meter", "a", "ts", FIVE.plusSeconds(hour * 3600L + minute * 60L), "kw", 1));
      }
      driver.watermark(FIVE.plusSeconds((hour + 1) * 3600L));
      sizes.add(cloudEntries(driver));
    }

    assertThat(sizes.get(5)).isPositive().isEqualTo(sizes.get(2));
  }

  @Test
  void cloudSumsTheLoadAndRunsTheVertexWithNoColumnInTheClear() {
    Plan plan = drive(1, 1).plan();

    assertThat(plan.stagesIn(Tier.CLOUD).get(0).operators())
        .hasExactlyElementsOfTypes(Operator.PartialSums.class, Operator.RunVertex.class);
    assertThat(plan.source("readings").contract().columns())
        .extracting(column -> column.key().scheme())
        .containsOnly(Scheme.DET, Scheme.PAILLIER);
  }

  @Test
  void generatedReadingsFollowFromTheSeedAndAreInOrderOfTime() {
    assertThat(MeterReading.generate(1, 200, 3))
        .hasSize(600)
        .isSortedAccordingTo(Comparator.comparing(MeterReading::time))
        .isEqualTo(MeterReading.generate(1, 200, 3))
        .isNotEqualTo(MeterReading.generate(2, 200, 3));
  }

  @Test
  void appCanBeFoundByItsName() {
    assertThat(ServiceLoader.load(SecApp.class))
        .extracting(app -> app.topology().name())
        .contains("smart-meter");
  }

  /**
   * The trusted tier's journal grows between snapshots, so only records that name the vertex count.
   */
  private static int cloudEntries(PlanDriver driver) {
    return (int)
        driver.cloudRecords().stream()
            .map(ByteString::toStringUtf8)
            .filter(record -> record.contains("slot"))
            .count();
  }

  private static PlanDriver drive(int groups, long seed) {
    return new PlanDriver(new SmartMeter().topology(), CompileOptions.defaults(), groups, seed);
  }
}
