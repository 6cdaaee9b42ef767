package io.secstream.testkit.internal;

import static io.secstream.testkit.internal.Apps.STREAM;
import static io.secstream.testkit.internal.Apps.at;
import static io.secstream.testkit.internal.Apps.drive;
import static io.secstream.testkit.internal.Apps.meters;
import static io.secstream.testkit.internal.Apps.query;
import static io.secstream.testkit.internal.Apps.reading;
import static io.secstream.testkit.internal.Apps.readingOf;
import static io.secstream.testkit.internal.Apps.tumble;
import static io.secstream.testkit.internal.Apps.with;
import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.device.internal.Outgoing;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QueryTest {
  private static final String FIGURES = tumble("COUNT(*), COUNT(kw), SUM(kw), AVG(kw)", "'1' HOUR");
  private static final String TOTAL = tumble("SUM(kw)", "'1' HOUR");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "-99 9       | 2,2,-90.00,-45.000000000",
        "0.0 0.1 0.2 | 3,3,0.30,0.100000000",
        "10 NULL 20  | 3,2,30.00,15.000000000",
        "NULL NULL   | 2,0,,",
        "1 2         | 2,2,3.00,1.500000000",
        "1 1 0       | 3,3,2.00,0.666666667",
        "1.005 -2.675| 2,2,-1.67,-0.835000000",
        "100 -100    | 2,2,0.00,0.000000000"
      })
  void aggregatesAreExact(String values, String expected) {
    PlanDriver driver = drive(query(meters(), FIGURES));
    for (String value : values.split(" ", -1)) {
      driver.publish(STREAM, reading("a", 0, value.equals("NULL") ? null : new BigDecimal(value)));
    }
    driver.end();
    assertThat(driver.rows("q")).containsExactly(expected);
  }

  @Test
  void sumsGrowPastSixtyFourBitsBesideNegativeNeighbours() {
    PlanDriver driver = drive(query(meters(), tumble("SUM(pulses), SUM(kw)", "'1' HOUR")));
    for (int i = 0; i < 3; i++) {
      driver.publish(STREAM, with(reading("a", i, -1), "pulses", Long.MAX_VALUE));
    }
    driver.end();
    assertThat(driver.rows("q")).containsExactly("27670116110564327421,-3.00");
  }

  @Test
  void aWindowClosesWhenTheWatermarkReachesItsEndAndNoSooner() {
    PlanDriver driver = drive(query(meters(), TOTAL));
    driver.publish(STREAM, reading("a", 59, 1));
    driver.publish(STREAM, reading("a", 60, 2));
    driver.watermark(at(60).minusMillis(1));
    assertThat(driver.rows("q")).isEmpty();
    driver.watermark(at(60));
    assertThat(driver.rows("q")).containsExactly("1.00");
  }

  @Test
  void ticksCloseAWindowOnlyAfterTheLateness() {
    PlanDriver driver = drive(query(meters(), TOTAL));
    driver.tick(at(64));
    driver.publish(STREAM, reading("a", 30, 1));
    assertThat(driver.rows("q")).isEmpty();
    driver.tick(at(65));
    assertThat(driver.rows("q")).containsExactly("1.00");
  }

  @Test
  void aFastClockDoesNotMakeOtherReadingsLate() {
    PlanDriver driver = drive(query(meters(), TOTAL));
    driver.publish(STREAM, reading("a", 24 * 60, 50));
    for (int minute = 0; minute < 10; minute++) {
      driver.tick(at(minute));
      driver.publish(STREAM, reading("a", minute, 1));
    }
    driver.end();
    assertThat(driver.rows("q")).containsExactly("10.00", "50.00");
  }

  @Test
  void partitionsThatNeverHaveAReadingDoNotHoldAWindowOpen() {
    PlanDriver driver = drive(query(meters(), TOTAL));
    driver.publish(STREAM, reading("a", 0, 1));
    driver.tick(at(65));
    assertThat(driver.plan().contract(STREAM).topic().partitions()).isEqualTo(3);
    assertThat(driver.rows("q")).containsExactly("1.00");
  }

  @Test
  void readingsBeforeAndAfterAPowerCutAllCount() {
    PlanDriver driver = drive(query(meters(), TOTAL));
    List<Outgoing> sent = new ArrayList<>();
    for (int boot = 0; boot < 2; boot++) {
      for (int i = 0; i < 3; i++) {
        sent.add(driver.encrypt(STREAM, reading("a", 0, 1)));
      }
      driver.move("a", 0);
    }
    sent.forEach(driver::send);
    driver.end();
    assertThat(
            sent.stream()
                .map(Apps::readingOf)
                .map(reading -> List.of(reading.getBoot(), reading.getSequence())))
        .doesNotHaveDuplicates();
    assertThat(Apps.readingOf(sent.get(3)).getSequence()).isZero();
    assertThat(driver.rows("q")).containsExactly("6.00");
  }

  @Test
  void aPartitionFarBehindHoldsTheWindowOpenAndCounts() {
    PlanDriver driver = drive(query(meters(), TOTAL));
    Outgoing slow = driver.encrypt(STREAM, reading("a", 0, 4));
    Outgoing.everyPartition(
            driver.plan().source(STREAM).contract().topic(),
            driver.ingressKey(),
            Envelopes.watermark(at(600).toEpochMilli()))
        .stream()
        .filter(mark -> mark.partition() != slow.partition())
        .forEach(driver::send);
    assertThat(driver.rows("q")).isEmpty();
    driver.send(slow);
    driver.watermark(at(600));
    assertThat(driver.rows("q")).containsExactly("4.00");
  }

  @Test
  void aLateReadingIsKeptAsideButCountsForWindowsStillOpen() {
    PlanDriver driver =
        drive(
            SecTopology.builder("test").stream(meters().build())
                .query("hourly", TOTAL)
                .query("daily", tumble("SUM(kw)", "'1' DAY"))
                .build());
    driver.publish(STREAM, reading("a", 0, 1));
    driver.watermark(at(60));
    Outgoing late = driver.encrypt(STREAM, reading("a", 59, 2));
    driver.send(late);
    driver.end();
    assertThat(driver.rows("hourly")).containsExactly("1.00");
    assertThat(driver.rows("daily")).containsExactly("3.00");
    assertThat(driver.tally().getLate()).isEqualTo(1);
    assertThat(driver.setAside())
        .singleElement()
        .satisfies(
            kept -> {
              assertThat(kept.getMissedList()).containsExactly("hourly");
              assertThat(kept.getRecord()).isEqualTo(late.envelope());
            });
  }

  @ParameterizedTest
  @ValueSource(strings = {"LOW", "HIGH"})
  void aCorrectionRevisesAClosedWindowUntilItsPeriodEnds(Sensitivity street) {
    StreamSchema.Builder stream =
        meters(Sensitivity.LOW, street, Sensitivity.HIGH).corrections(Duration.ofHours(1));
    PlanDriver driver = drive(query(stream, tumble("SUM(kw)", "'1' HOUR", "street")));
    driver.publish(STREAM, reading("a", 0, 1));
    driver.watermark(at(119));
    assertThat(driver.rows("q")).containsExactly("1.00");
    driver.publish(STREAM, reading("b", 1, 2));
    assertThat(driver.rows("q")).containsExactly("3.00");
    assertThat(driver.results("q").get(0).revision()).isEqualTo(1);
    driver.watermark(at(120));
    driver.publish(STREAM, reading("b", 2, 4));
    assertThat(driver.rows("q")).containsExactly("3.00");
    assertThat(driver.tally().getLate()).isEqualTo(1);
  }

  @Test
  void aWindowSpansARotation() {
    PlanDriver driver = drive(query(meters(), tumble("meter, SUM(kw)", "'1' HOUR", "meter")));
    driver.publish(STREAM, reading("a", 0, 1));
    Outgoing before = driver.encrypt(STREAM, reading("a", 1, 2));
    driver.send(before);
    driver.rotate(0);
    Outgoing after = driver.encrypt(STREAM, reading("a", 2, 3));
    driver.send(after);
    driver.end();
    assertThat(driver.rows("q")).containsExactly("a,6.00");
    assertThat(driver.tally().getKeySetsList())
        .containsExactlyInAnyOrder(readingOf(before).getKeySet(), readingOf(after).getKeySet());
  }

  @Test
  void aFullSumIsSentAndRestartedRatherThanOverflowing() {
    CompileOptions tight = CompileOptions.defaults().withMaxTermsPerSum(3);
    PlanDriver driver = new PlanDriver(query(meters(), FIGURES), tight, 1, 1);
    for (int i = 0; i < 50; i++) {
      driver.publish(STREAM, reading("a", i, 100));
    }
    driver.end();
    assertThat(driver.rows("q")).containsExactly("50,50,5000.00,100.000000000");
  }

  @Test
  void aHighDeviceFieldIsGroupedInTheCloudAndOpenedOncePerWindow() {
    StreamSchema.Builder stream = meters(Sensitivity.HIGH, Sensitivity.HIGH, Sensitivity.HIGH);
    PlanDriver driver = drive(query(stream, tumble("meter, SUM(kw)", "'1' HOUR", "meter")));
    for (int i = 0; i < 40; i++) {
      driver.publish(STREAM, reading(i % 2 == 0 ? "a" : "b", i, 1));
    }
    driver.end();
    assertThat(driver.rows("q")).containsExactly("a,20.00", "b,20.00");
    assertThat(driver.tally().getTrustedDecryptions()).isEqualTo(4);
  }

  @Test
  void daysFollowTheAppsZoneAcrossSummerTime() {
    PlanDriver driver =
        drive(
            SecTopology.builder("test").timezone(ZoneId.of("Europe/Berlin")).stream(
                    meters().build())
                .query("q", tumble("window_start, window_end, COUNT(*)", "'1' DAY"))
                .build());
    Instant midnight = Instant.parse("2024-03-30T23:00:00Z");
    for (int hour = 0; hour < 24; hour++) {
      driver.publish(STREAM, with(reading("a", 0, 1), "ts", midnight.plus(Duration.ofHours(hour))));
    }
    driver.end();
    assertThat(driver.rows("q"))
        .containsExactly(
            "2024-03-31T00:00:00+01:00,2024-04-01T00:00:00+02:00,23",
            "2024-04-01T00:00:00+02:00,2024-04-02T00:00:00+02:00,1");
  }

  @Test
  void stateDoesNotGrowWithClosedWindowsOrDepartedDevices() {
    PlanDriver driver = drive(query(meters(), tumble("SUM(kw)", "'1' MINUTE", "meter")));
    for (int minute = 0; minute < 600; minute++) {
      driver.publish(STREAM, reading("meter-" + minute, minute, 1));
      driver.watermark(at(minute));
    }
    assertThat(driver.rows("q")).hasSize(599);
    assertThat(driver.storedEntries()).isLessThan(300);
  }
}
