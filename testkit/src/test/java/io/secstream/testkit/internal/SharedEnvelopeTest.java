package io.secstream.testkit.internal;

import static io.secstream.testkit.internal.Apps.STREAM;
import static io.secstream.testkit.internal.Apps.at;
import static io.secstream.testkit.internal.Apps.meters;
import static io.secstream.testkit.internal.Apps.reading;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.api.Grouping;
import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.device.internal.Outgoing;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.wire.SetAside;
import io.secstream.protocol.internal.wire.Tally;
import io.secstream.schema.StreamSchema;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What the stages make of an envelope that stands for several readings. */
class SharedEnvelopeTest {
  private static final String HOURLY = Apps.tumble("COUNT(*), COUNT(kw), SUM(kw)", "'1' HOUR");
  private static final Duration QUARTER = Duration.ofMinutes(15);
  private static final OptionalLong SOON = OptionalLong.empty();

  @Test
  void talliesCountReadingsAndNotEnvelopes() {
    PlanDriver driver =
        Apps.drive(
            Apps.query(
                meters().lateness(Duration.ZERO).corrections(Duration.ZERO).aggregate(QUARTER),
                HOURLY));
    Outgoing three = envelope(driver, "a", 1, -2.5, null);
    Outgoing two = envelope(driver, "b", 4, 4);

    driver.send(three);
    driver.send(three);
    driver.watermark(at(60));
    driver.send(two);

    assertThat(driver.rows("q")).containsExactly("3,2,-1.50");
    assertThat(driver.tally())
        .returns(5L, Tally::getReadings)
        .returns(3L, Tally::getDuplicates)
        .returns(2L, Tally::getLate);
  }

  @ParameterizedTest
  @CsvSource({"1, 1", "4, 4", "4, -1"})
  void anEnvelopeThatClaimsMoreReadingsThanItsContractAllowsIsSetAside(int pack, int more) {
    PlanDriver driver = Apps.drive(Apps.query(meters().pack(pack), HOURLY));

    driver.send(
        Apps.altered(
            driver,
            driver.encrypt(STREAM, reading("a", 1, 1)),
            wire -> wire.setMoreReadings(more)));
    driver.end();

    assertThat(driver.rows("q")).isEmpty();
    assertThat(driver.setAside())
        .singleElement()
        .extracting(SetAside::getDetail)
        .asString()
        .contains("its contract allows " + pack);
  }

  @Test
  void aSumOutsideTheBoundsOfItsCountFails() {
    PlanDriver driver = Apps.drive(Apps.query(meters().pack(4), HOURLY));

    driver.send(
        Apps.altered(driver, envelope(driver, "a", 1, 1, 1), wire -> wire.setMoreReadings(1)));
    driver.end();

    assertThat(driver.rows("q")).singleElement().asString().contains("outside its bounds");
  }

  @Test
  void sumsOfPacksArePackedAgainAtTheTierBoundary() {
    String byMeter = Apps.tumble("COUNT(*), SUM(kw)", "'1' HOUR", "meter");
    PlanDriver driver =
        new PlanDriver(
            Apps.query(meters().pack(2), byMeter),
            CompileOptions.defaults().withPartitions(1),
            1,
            7);
    for (int i = 0; i < 120; i++) {
      driver.publish(STREAM, reading("m" + i / 3, 1, i % 3 == 1 ? -100 : 99.99));
    }
    driver.end();

    assertThat(driver.rows("q")).hasSize(40).containsOnly("3,99.98");
    assertThat(driver.tally().getTrustedDecryptions()).as("40 names, and few sums").isLessThan(60);
  }

  @ParameterizedTest
  @EnumSource(names = {"PAILLIER", "SAHE"})
  void anOpenWindowGoesOnThroughUpgradesThatSwitchTheOptions(Scheme scheme) {
    PlanDriver driver =
        new PlanDriver(
            Apps.query(meters(), HOURLY), CompileOptions.defaults().withAdditive(scheme), 1, 7);
    List<Outgoing> stragglers = new ArrayList<>();
    for (StreamSchema.Builder next :
        List.of(meters().pack(3), meters().aggregate(QUARTER), meters())) {
      for (int i = 0; i < 4; i++) {
        driver.publish(STREAM, reading("a", 1, -1.25));
      }
      stragglers.addAll(driver.offer(STREAM, reading("b", 1, 2)));
      stragglers.addAll(driver.offer(STREAM, reading("b", 1, 3)));
      stragglers.addAll(driver.flushDevices());
      assertThat(driver.rows("q")).isEmpty();
      assertThat(driver.upgrade(Apps.query(next, HOURLY), at(2), SOON).newContracts()).isTrue();
    }
    stragglers.forEach(driver::send);
    driver.publish(STREAM, reading("a", 3, 7));
    driver.end();

    assertThat(driver.rows("q")).containsExactly("19,19,7.00");
    assertThat(driver.setAside()).isEmpty();
  }

  @Test
  void aVertexOrAQueryThatIsStillLeavingForbidsTheOptions() {
    SecTopology vertex =
        Apps.vertex(meters().pack(2), Vertices.Quarterly.class, Grouping.fields(STREAM, "street"));
    PlanDriver peaks = Apps.drive(Apps.query(meters(), Apps.tumble("MAX(kw)", "'1' HOUR")));
    peaks.publish(STREAM, reading("a", 1, 1));

    assertThatThrownBy(() -> Apps.drive(vertex))
        .hasMessageStartingWith("vertex 'v': stream 'readings' has 'pack'");
    assertThatThrownBy(() -> peaks.upgrade(Apps.query(meters().pack(2), HOURLY), at(2), SOON))
        .hasMessageStartingWith("query 'q': its earlier form needs each reading");
  }

  private static Outgoing envelope(PlanDriver driver, String meter, Number... kws) {
    for (Number kw : kws) {
      assertThat(driver.offer(STREAM, reading(meter, 1, kw))).isEmpty();
    }
    return driver.flushDevices().get(0);
  }
}
