package io.secstream.testkit.internal;

import static io.secstream.testkit.internal.Apps.STREAM;
import static io.secstream.testkit.internal.Apps.at;
import static io.secstream.testkit.internal.Apps.meters;
import static io.secstream.testkit.internal.Apps.reading;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.protocol.internal.wire.SetAside;
import io.secstream.schema.Field;
import io.secstream.schema.InvalidReadingException;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.TableSchema;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each sensitivity of the key gives another plan: the cloud joins all but a high one. */
class TableTest {
  private static final String BILL =
      "SELECT SUM(kw * price) FROM readings r JOIN prices p ON r.meter = p.meter GROUP BY FLOOR(ts TO %s)";

  @ParameterizedTest
  @EnumSource(Sensitivity.class)
  void aReadingJoinsTheEditionOfItsOwnPaneUnderEveryKeySet(Sensitivity key) {
    PlanDriver driver = drive(key, prices(key), "HOUR");
    driver.publishTable("prices", List.of(price("a", 2), price("b", 3)), null);
    driver.publishTable("prices", List.of(price("a", 10)), at(60));
    driver.publish(STREAM, reading("a", 61, 1));
    driver.publish(STREAM, reading("b", 62, 1));
    driver.rotate(0);
    driver.rotate(1);
    driver.publish(STREAM, reading("a", 59, 1));
    driver.publish(STREAM, reading("b", 0, 1));
    driver.end();

    assertThat(driver.rows("q")).containsExactly("5.00", "10.00");
  }

  @ParameterizedTest
  @EnumSource(Sensitivity.class)
  void aRowHoldsFromItsTimeToTheTablesStep(Sensitivity key) {
    PlanDriver driver =
        drive(key, prices(key).time(Field.timestamp("since")).step(Duration.ofMinutes(30)), "DAY");
    driver.publishTable(
        "prices",
        List.of(Map.of("meter", "a", "price", 100, "since", at(30)), price("a", 1)),
        null);
    driver.publish(STREAM, reading("a", 29, 1));
    driver.publish(STREAM, reading("a", 30, 1));
    driver.end();

    assertThat(driver.rows("q")).containsExactly("101.00");
  }

  @ParameterizedTest
  @EnumSource(Sensitivity.class)
  void aReadingTakenBeforeAnEditionKeepsItsRowsWhicheverTierJoins(Sensitivity key) {
    PlanDriver driver = drive(key, prices(key), "DAY");
    driver.publishTable("prices", List.of(price("a", 1)), null);
    driver.publish(STREAM, reading("a", 70, 1));
    driver.publishTable("prices", List.of(price("a", 100)), null);
    driver.publish(STREAM, reading("a", 71, 1));
    driver.end();

    assertThat(driver.rows("q")).containsExactly("101.00");
  }

  @Test
  void aReadingThatComesBeforeItsTableIsKeptOnTheSideTopic() {
    PlanDriver driver = drive(Sensitivity.LOW, prices(Sensitivity.LOW), "HOUR");
    driver.publish(STREAM, reading("a", 1, 1));
    driver.end();

    assertThat(driver.rows("q")).isEmpty();
    assertThat(driver.setAside())
        .extracting(SetAside::getReason)
        .containsExactly(SetAside.Reason.NO_TABLE);
  }

  @Test
  void aJoinInTheTrustedTierBeforeItsTableFailsItsResult() {
    PlanDriver driver = drive(Sensitivity.HIGH, prices(Sensitivity.HIGH), "HOUR");
    driver.publish(STREAM, reading("a", 1, 1));
    driver.end();

    assertThat(driver.rows("q"))
        .containsExactly("failed: table 'prices' had not been published for that time");
  }

  @Test
  void aRepeatedUniqueValueIsRefusedAndNothingIsPublished() {
    PlanDriver driver = drive(Sensitivity.LOW, prices(Sensitivity.LOW), "HOUR");

    assertThatThrownBy(
            () -> driver.publishTable("prices", List.of(price("a", 1), price("a", 2)), null))
        .isInstanceOf(InvalidReadingException.class)
        .hasMessageContaining("'meter' is unique in table 'prices', but two rows have 'a'");
    assertThat(driver.cloudRecords()).isEmpty();
  }

  @Test
  void anEmptyTableJoinsNothing() {
    PlanDriver driver = drive(Sensitivity.LOW, prices(Sensitivity.LOW), "HOUR");
    driver.publishTable("prices", List.of(), null);
    driver.publish(STREAM, reading("a", 1, 1));
    driver.end();

    assertThat(driver.rows("q")).isEmpty();
    assertThat(driver.setAside()).isEmpty();
  }

  @Test
  void aTableOfSeveralChunksIsJoinedWhole() {
    PlanDriver driver = drive(Sensitivity.LOW, prices(Sensitivity.LOW), "HOUR");
    driver.publishTable(
        "prices", IntStream.range(0, 12_000).mapToObj(i -> price("m" + i, i % 100)).toList(), null);
    IntStream.range(0, 100).forEach(i -> driver.publish(STREAM, reading("m" + i * 101, 1, 1)));
    driver.end();

    assertThat(driver.rows("q")).containsExactly("4950.00");
  }

  private static PlanDriver drive(Sensitivity key, TableSchema.Builder prices, String unit) {
    SecTopology app =
        SecTopology.builder("test").stream(meters(key, key, Sensitivity.HIGH).build())
            .table(prices.build())
            .query("q", BILL.formatted(unit))
            .build();
    return new PlanDriver(
        app, CompileOptions.defaults().withPartitions(3).withTrustedPartitions(2), 2, 7);
  }

  private static TableSchema.Builder prices(Sensitivity key) {
    return TableSchema.builder("prices")
        .field(Field.string("meter").withSensitivity(key).withUniqueValues())
        .field(Field.integer("price").withRange(0, 100));
  }

  private static Map<String, Object> price(String meter, int price) {
    return Map.of("meter", meter, "price", price);
  }
}
