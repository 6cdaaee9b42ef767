package io.secstream.testkit.internal;

import static io.secstream.testkit.internal.Apps.STREAM;
import static io.secstream.testkit.internal.Apps.altered;
import static io.secstream.testkit.internal.Apps.at;
import static io.secstream.testkit.internal.Apps.meters;
import static io.secstream.testkit.internal.Apps.reading;
import static io.secstream.testkit.internal.Apps.tumble;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.secstream.api.Emit;
import io.secstream.api.SecTopology;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.TwosComplement;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** When rows are given, revised, withdrawn and forgotten. */
class RevisionTest {
  private static final String HOPPING =
      """
      SELECT MINUTE(window_end), SUM(kw)
      FROM TABLE(HOP(TABLE readings, DESCRIPTOR(ts), INTERVAL '10' MINUTE, INTERVAL '30' MINUTE))
      GROUP BY window_start, window_end
      """;

  @Test
  void aCorrectionReordersATopListAndSendsOnlyTheRanksThatChange() {
    PlanDriver driver =
        drive(
            tumble("meter, SUM(kw) AS total", "'1' HOUR", "meter") + " ORDER BY total DESC LIMIT 2",
            Emit.onClose());
    driver.publish(STREAM, reading("a", 1, 9));
    driver.publish(STREAM, reading("b", 2, 5));
    driver.publish(STREAM, reading("c", 3, 1));
    driver.watermark(at(60));
    assertThat(driver.rows("q")).containsExactly("a,9.00", "b,5.00");

    driver.publish(STREAM, reading("c", 4, 6));

    assertThat(driver.rows("q")).containsExactly("a,9.00", "c,7.00");
    assertThat(driver.results("q")).extracting(Result::revision).containsExactly(0, 1);
  }

  @Test
  void aWithdrawnRowCanComeBack() {
    PlanDriver driver =
        drive(tumble("SUM(kw)", "'1' HOUR") + " HAVING SUM(kw) > 0", Emit.onChange());
    List<List<String>> seen = new ArrayList<>();
    for (int kw : new int[] {1, -2, 3}) {
      driver.publish(STREAM, reading("a", 1, kw));
      seen.add(driver.rows("q"));
    }

    assertThat(seen).containsExactly(List.of("1.00"), List.of(), List.of("2.00"));
    assertThat(driver.revisions("q"))
        .extracting(Result::isWithdrawn)
        .containsExactly(false, true, false);
  }

  @Test
  void aTotalWithoutAWindowRunsOnAcrossRotations() {
    PlanDriver driver = drive("SELECT SUM(kw) FROM readings", Emit.every(Duration.ofMinutes(1)));
    driver.watermark(at(0));
    driver.publish(STREAM, reading("a", 0, 1));
    driver.watermark(at(1));
    assertThat(driver.rows("q")).containsExactly("1.00");

    driver.rotate(0);
    driver.publish(STREAM, reading("a", -100_000, 2));
    assertThat(driver.rows("q")).containsExactly("1.00");

    driver.watermark(at(2));
    assertThat(driver.rows("q")).containsExactly("3.00");
  }

  @Test
  void aReadingIsLateForAllHoppingWindowsOnceItsFirstCannotChange() {
    PlanDriver driver = drive(HOPPING, Emit.onClose());
    driver.publish(STREAM, reading("a", 1, 1));
    driver.watermark(at(24));
    driver.publish(STREAM, reading("a", 2, 2));
    driver.watermark(at(25));
    driver.publish(STREAM, reading("a", 3, 4));
    driver.end();

    assertThat(driver.rows("q")).containsExactly("10,3.00", "20,3.00", "30,3.00");
    assertThat(driver.tally().getLate()).isEqualTo(1);
  }

  @Test
  void aCoarserWindowOverAQueryWaitsForTheLastFinerOne() {
    String hourly =
        "SELECT MAX(total) FROM ("
            + HOPPING.replace("MINUTE(window_end), SUM(kw)", "window_start, SUM(kw) AS total")
            + ") GROUP BY FLOOR(window_start TO HOUR)";
    PlanDriver driver = drive(hourly, Emit.onClose());
    driver.publish(STREAM, reading("a", 55, 1));
    driver.watermark(at(79));
    assertThat(driver.rows("q")).isEmpty();

    driver.publish(STREAM, reading("a", 79, 2));
    driver.watermark(at(80));
    assertThat(driver.rows("q")).containsExactly("3.00");
  }

  @Test
  void aRowWithoutAWindowIsGivenAtOnce() {
    PlanDriver driver = drive("SELECT meter, kw / 3 FROM readings WHERE kw > 1", Emit.onClose());
    driver.publish(STREAM, reading("a", 2, 2));
    driver.publish(STREAM, reading("b", 1, 6));
    driver.publish(STREAM, reading("c", 3, 1));

    assertThat(driver.rows("q")).containsExactly("b,2.000000000", "a,0.666666667");
  }

  @Test
  void aDamagedSumFailsTheWholeOfARankedWindowAndNoOther() {
    PlanDriver driver =
        drive(
            tumble("SUM(kw) AS total", "'1' HOUR", "meter") + " ORDER BY total LIMIT 1",
            Emit.onClose());
    ByteString noise = ByteString.copyFrom(TwosComplement.toBytes(BigInteger.TEN, 256));
    driver.send(
        altered(
            driver,
            driver.encrypt(STREAM, reading("a", 1, 1)),
            reading -> reading.setColumns(1, noise)));
    driver.publish(STREAM, reading("b", 2, 5));
    driver.publish(STREAM, reading("b", 61, 6));
    driver.end();

    assertThat(driver.rows("q"))
        .containsExactly(
            "failed: a ciphertext of kw is damaged, or was made under another key", "6.00");
  }

  private static PlanDriver drive(String sql, Emit emit) {
    return Apps.drive(
        SecTopology.builder("test").stream(meters().corrections(Duration.ofMinutes(15)).build())
            .query("q", sql, emit)
            .build());
  }
}
