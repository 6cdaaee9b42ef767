package io.secstream.testkit.internal;

import static io.secstream.testkit.internal.Apps.STREAM;
import static io.secstream.testkit.internal.Apps.at;
import static io.secstream.testkit.internal.Apps.meters;
import static io.secstream.testkit.internal.Apps.reading;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.secstream.api.Emit;
import io.secstream.api.Grouping;
import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.upgrade.Upgrade;
import io.secstream.device.internal.Outgoing;
import io.secstream.protocol.internal.plan.Life;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.PlanJson;
import io.secstream.protocol.internal.wire.SetAside;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.TableSchema;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class UpgradeTest {
  private static final OptionalLong SOON = OptionalLong.empty();
  private static final OptionalLong EARLIEST = OptionalLong.of(Long.MIN_VALUE);
  private static final String HOURLY = per("HOUR", "SUM(kw) AS total");
  private static final String DAILY = per("DAY", "SUM(kw) AS total");
  private static final String PEAK = per("HOUR", "MAX(kw) AS peak");

  @Test
  void anUnchangedQueryKeepsItsOpenWindowThroughANewContract() {
    PlanDriver driver = Apps.drive(app("daily", DAILY).build());
    driver.publish(STREAM, reading("a", 10, 1));
    Outgoing straggler = driver.encrypt(STREAM, reading("b", 20, 2));
    assertThat(driver.rows("daily")).isEmpty();

    Upgrade upgrade = driver.upgrade(app("daily", DAILY).query("peak", PEAK).build(), at(30), SOON);
    driver.publish(STREAM, reading("a", 40, 4));
    driver.publish(STREAM, reading("a", 70, 8));
    driver.send(straggler);
    driver.send(straggler);
    driver.end();

    assertThat(upgrade.newContracts()).isTrue();
    assertThat(upgrade.toText())
        .contains("goes on, and keeps its state", "begins at 2024-05-01T11:00:00Z");
    assertThat(driver.rows("daily")).containsExactly("15.00");
    assertThat(driver.rows("peak"))
        .as("its first hour would have lacked readings")
        .containsExactly("8.00");
    assertThat(driver.setAside()).isEmpty();
  }

  @Test
  void aChangedQuerySwitchesAtAWindowBoundaryAndItsRowsShareTheirColumns() {
    PlanDriver driver =
        Apps.drive(app("q", per("HOUR", "COUNT(*) AS n, SUM(kw) AS total")).build());
    driver.publish(STREAM, reading("a", 10, 1));

    driver.upgrade(
        app("q", per("HOUR", "SUM(kw) AS total, MAX(kw) AS peak")).build(), at(30), SOON);
    driver.publish(STREAM, reading("a", 59, 2));
    driver.publish(STREAM, reading("a", 60, 4));
    driver.publish(STREAM, reading("a", 61, 8));
    driver.end();

    assertThat(driver.plan().resultColumns()).isEqualTo(Map.of("q", List.of("total", "peak", "n")));
    assertThat(driver.rows("q")).containsExactly("3.00,,2", "12.00,8.00,");
  }

  @Test
  void windowsOfTwoSizesMeetWhereBothHaveABoundary() {
    PlanDriver driver = Apps.drive(app("q", DAILY).build());

    assertThat(driver.upgrade(app("q", HOURLY).build(), at(30), SOON).fates())
        .extracting(Upgrade.Fate::outcome)
        .containsExactly(
            "its earlier form gives the windows before 2024-05-02T00:00:00Z",
            "the new form begins at 2024-05-02T00:00:00Z");
  }

  @Test
  void aNewQueryStartsFromTheLogAndCountsWhatTheOthersCounted() {
    PlanDriver driver = Apps.drive(app("hourly", HOURLY).build());
    Outgoing first = driver.encrypt(STREAM, reading("a", 10, 1));
    driver.send(first);
    driver.send(first);
    driver.publish(STREAM, reading("thief", 20, 2));
    driver.cut("thief");
    driver.publish(STREAM, reading("thief", 21, 64));
    driver.watermark(at(60));
    driver.publish(STREAM, reading("b", 70, 4));
    assertThat(driver.rows("hourly")).containsExactly("3.00");

    Upgrade upgrade =
        driver.upgrade(app("hourly", HOURLY).query("daily", DAILY).build(), at(120), EARLIEST);
    driver.publish(STREAM, reading("b", 80, 8));
    assertThat(driver.tally().getReadings()).isEqualTo(4);
    driver.send(first);
    driver.end();

    assertThat(upgrade.newContracts()).isFalse();
    assertThat(driver.rows("daily")).containsExactly("15.00");
    assertThat(driver.rows("hourly")).containsExactly("3.00", "12.00");
  }

  @Test
  void aNewQueryGetsAReadingThatAFastClockSentBeforeTheUpgrade() {
    PlanDriver driver = Apps.drive(app("hourly", HOURLY).build());
    driver.publish(STREAM, reading("fast", 130, 1));
    assertThat(driver.rows("hourly")).isEmpty();

    driver.upgrade(
        app("hourly", HOURLY).query("count", per("HOUR", "COUNT(*) AS n")).build(), at(30), SOON);
    driver.publish(STREAM, reading("a", 131, 2));
    driver.end();

    assertThat(driver.rows("count")).containsExactly("2");
  }

  @Test
  void aWindowFailsIfItsReadingsInTheLogHaveLostTheirKeys() {
    PlanDriver driver = Apps.drive(app("hourly", HOURLY).build());
    driver.publish(STREAM, reading("a", 10, 1));
    long old = driver.rotate(0);
    driver.publish(STREAM, reading("a", 20, 2));
    driver.publish(STREAM, reading("a", 70, 4));
    driver.close(old);
    driver.destroy(old);

    driver.upgrade(app("hourly", HOURLY).query("again", HOURLY).build(), at(120), EARLIEST);
    driver.end();

    assertThat(driver.rows("hourly")).containsExactly("3.00", "4.00");
    assertThat(driver.rows("again"))
        .containsExactly(
            "failed: a reading from before the upgrade can no longer be counted", "4.00");
  }

  @Test
  void aReadingUnderTheOldContractIsSetAsideForTheQueriesThatNeedTheNewOne() {
    PlanDriver driver = Apps.drive(app("hourly", HOURLY).build());
    Outgoing straggler = driver.encrypt(STREAM, reading("b", 70, 2));
    driver.upgrade(app("hourly", HOURLY).query("peak", PEAK).build(), at(30), SOON);
    driver.send(straggler);
    driver.end();

    assertThat(driver.rows("hourly")).containsExactly("2.00");
    assertThat(driver.tally().getLate()).isOne();
    assertThat(driver.setAside())
        .extracting(SetAside::getReason, SetAside::getMissedList)
        .containsExactly(tuple(SetAside.Reason.EARLIER_CONTRACT, List.of("peak")));
  }

  @Test
  void aKeySetServesOnlyTheContractsOfItsGeneration() {
    PlanDriver driver = Apps.drive(app("hourly", HOURLY).build());
    long old = Apps.readingOf(driver.encrypt(STREAM, reading("a", 10, 1))).getKeySet();
    driver.upgrade(app("hourly", HOURLY).query("peak", PEAK).build(), at(0), SOON);
    driver.send(
        Apps.altered(
            driver,
            driver.encrypt(STREAM, reading("a", 10, 1)),
            reading -> reading.setKeySet(old)));

    assertThat(driver.setAside())
        .extracting(SetAside::getReason)
        .containsExactly(SetAside.Reason.UNKNOWN_KEY_SET);
  }

  @Test
  void rowsGivenEarlyForAWindowOfTheNewFormAreReplaced() {
    String byMeter =
        "SELECT meter, SUM(kw) AS total FROM readings GROUP BY FLOOR(ts TO HOUR), meter";
    PlanDriver driver = Apps.drive(app().query("q", byMeter, Emit.onChange()).build());
    driver.publish(STREAM, reading("a", 70, 1));
    driver.publish(STREAM, reading("b", 70, 8));
    assertThat(driver.rows("q")).containsExactly("a,1.00", "b,8.00");

    driver.upgrade(
        app("q", byMeter.replace("SUM(kw)", "2 * SUM(kw)") + " HAVING SUM(kw) > 5").build(),
        at(30),
        SOON);
    driver.end();

    assertThat(driver.rows("q")).containsExactly("b,16.00");
  }

  @Test
  void aQueryWithoutWindowsGivesEachReadingInJustOneOfItsForms() {
    PlanDriver driver = Apps.drive(app("q", "SELECT kw FROM readings").query("h", HOURLY).build());
    driver.publish(STREAM, reading("a", 10, 1));
    driver.upgrade(
        app("q", "SELECT -kw AS kw FROM readings").query("h", HOURLY).build(), at(30), SOON);
    driver.publish(STREAM, reading("a", 59, 2));
    driver.publish(STREAM, reading("a", 60, 4));

    assertThat(driver.rows("q")).containsExactly("1.00", "2.00", "-4.00");
  }

  @ParameterizedTest
  @EnumSource(Sensitivity.class)
  void aJoinGoesOnUnderBothContractsAndTakesLaterEditions(Sensitivity key) {
    String bill =
        "SELECT SUM(kw * price) FROM readings r JOIN prices p ON r.meter = p.meter GROUP BY FLOOR(ts TO HOUR)";
    TableSchema prices =
        TableSchema.builder("prices")
            .field(Field.string("meter").withSensitivity(key).withUniqueValues())
            .field(Field.integer("price").withRange(0, 100))
            .build();
    Supplier<SecTopology.Builder> billing =
        () ->
            SecTopology.builder("test").stream(meters(key, key, Sensitivity.HIGH).build())
                .table(prices)
                .query("bill", bill);
    PlanDriver driver = Apps.drive(billing.get().build());
    driver.publishTable("prices", List.of(Map.of("meter", "a", "price", 10)), null);
    driver.publish(STREAM, reading("a", 10, 1));
    Outgoing straggler = driver.encrypt(STREAM, reading("a", 61, 4));

    driver.upgrade(
        billing.get().query("pulses", per("DAY", "SUM(pulses) AS n")).build(), at(30), SOON);
    driver.publish(STREAM, reading("a", 40, 2));
    driver.publishTable("prices", List.of(Map.of("meter", "a", "price", 20)), at(60));
    driver.send(straggler);
    driver.publish(STREAM, reading("a", 62, 8));
    driver.end();

    assertThat(driver.rows("bill")).containsExactly("30.00", "240.00");
  }

  @ParameterizedTest
  @EnumSource(Sensitivity.class)
  void theLastQueryToJoinATableKeepsItsStepsWhileItFinishes(Sensitivity key) {
    TableSchema prices =
        TableSchema.builder("prices")
            .field(Field.string("meter").withSensitivity(key).withUniqueValues())
            .field(Field.integer("price").withRange(0, 100))
            .time(Field.timestamp("since"))
            .step(Duration.ofHours(1))
            .build();
    Supplier<SecTopology.Builder> unbilled =
        () ->
            SecTopology.builder("test").stream(meters(key, key, Sensitivity.HIGH).build())
                .table(prices)
                .query("daily", DAILY);
    String bill =
        "SELECT SUM(kw * price) FROM readings r JOIN prices p ON r.meter = p.meter GROUP BY FLOOR(ts TO DAY)";
    PlanDriver driver = Apps.drive(unbilled.get().query("bill", bill).build());
    driver.publishTable(
        "prices",
        List.of(
            Map.of("meter", "a", "price", 1), Map.of("meter", "a", "price", 10, "since", at(60))),
        null);
    driver.publish(STREAM, reading("a", 10, 1));

    Upgrade upgrade = driver.upgrade(unbilled.get().build(), at(30), SOON);
    driver.publish(STREAM, reading("a", 70, 2));
    driver.end();

    assertThat(driver.rows("bill")).containsExactly("21.00");
    assertThat(upgrade.newContracts()).isFalse();
  }

  @Test
  void aVertexThatTakesAQuerysNameCostsTheOtherQueriesNothing() {
    String busiest = "SELECT MAX(total) FROM v GROUP BY FLOOR(hour TO DAY)";
    String hours = per("HOUR", "FLOOR(ts TO HOUR) AS hour, SUM(kw) AS total");
    PlanDriver driver =
        Apps.drive(app("daily", DAILY).query("v", hours).query("busiest", busiest).build());
    driver.publish(STREAM, reading("a", 10, 1));

    Upgrade upgrade =
        driver.upgrade(
            app("daily", DAILY)
                .vertex("v", Vertices.RunningTotal.class, Grouping.fields(STREAM, "meter"))
                .build(),
            at(30),
            SOON);
    driver.publish(STREAM, reading("a", 40, 2));
    driver.end();

    assertThat(upgrade.losses()).extracting(Upgrade.Fate::name).containsExactly("v");
    assertThat(driver.rows("daily")).containsExactly("3.00");
    assertThat(driver.rows("busiest")).containsExactly("3.00");
  }

  @Test
  void aVertexKeepsItsStateWhileItsContractStays() {
    Grouping byMeter = Grouping.fields(STREAM, "meter");
    Supplier<SecTopology.Builder> totals =
        () -> app("hourly", HOURLY).vertex("v", Vertices.RunningTotal.class, byMeter);
    PlanDriver driver = Apps.drive(totals.get().build());
    driver.publish(STREAM, reading("a", 10, 1));
    assertThat(driver.rows("v")).containsExactly("1.00");

    assertThat(driver.upgrade(totals.get().query("daily", DAILY).build(), at(30), SOON).losses())
        .isEmpty();
    driver.publish(STREAM, reading("a", 40, 2));
    assertThat(driver.rows("v")).containsExactly("1.00", "3.00");

    assertThat(driver.upgrade(totals.get().query("peak", PEAK).build(), at(50), SOON).losses())
        .extracting(Upgrade.Fate::outcome)
        .containsExactly("loses its state, since that is encrypted under the contract that ends");
    driver.publish(STREAM, reading("a", 14 * 60, 4));
    assertThat(driver.rows("v")).containsExactly("1.00", "3.00", "4.00");
  }

  @Test
  void trustedAndCombinedVerticesKeepTheirStateThroughANewContract() {
    Supplier<SecTopology.Builder> vertices =
        () ->
            app()
                .vertex("all", Vertices.RunningTotal.class, Grouping.global(STREAM))
                .vertex(
                    "quarter", Vertices.CombinedQuarterly.class, Grouping.fields(STREAM, "street"));
    PlanDriver driver = Apps.drive(vertices.get().build());
    driver.publish(STREAM, reading("a", 1, 1));
    Outgoing straggler = driver.encrypt(STREAM, reading("a", 3, 4));
    assertThat(driver.rows("all")).containsExactly("1.00");

    Upgrade upgrade =
        driver.upgrade(
            vertices.get().query("pulses", per("DAY", "SUM(pulses) AS n")).build(), at(5), SOON);
    driver.publish(STREAM, reading("a", 2, 2));
    driver.send(straggler);
    driver.end();

    assertThat(upgrade.newContracts()).isTrue();
    assertThat(upgrade.losses()).isEmpty();
    assertThat(driver.rows("all")).containsExactly("1.00", "3.00", "7.00");
    assertThat(driver.rows("quarter")).containsExactly("2024-05-01T10:15:00Z,Elm Row,3,7.00");
  }

  @Test
  void whatHasEndedLeavesThePlanTheContractAndTheState() {
    SecTopology slim = app("hourly", HOURLY).build();
    PlanDriver driver = Apps.drive(app("hourly", HOURLY).query("peak", PEAK).build());
    driver.publish(STREAM, reading("a", 10, 1));
    assertThat(driver.upgrade(slim, at(30), SOON).newContracts()).isFalse();
    assertThat(driver.upgrade(slim, at(30), SOON).plan().version())
        .as("nothing is to change yet")
        .isEqualTo(2);
    driver.watermark(at(60));
    assertThat(driver.rows("peak")).containsExactly("1.00");

    assertThat(driver.upgrade(slim, at(60), SOON).newContracts()).isTrue();

    assertThat(driver.plan().lives()).extracting(Life::name).containsExactly("hourly");
    assertThat(driver.plan().versions()).extracting(Plan::version).containsExactly(3, 2);
    assertThat(driver.plan().contract(STREAM).columns()).hasSize(1);
    assertThat(driver.rows("peak")).containsExactly("1.00");
  }

  @Test
  void whatCannotBeDoneExactlyIsRefusedOrNamedAsALoss() {
    PlanDriver driver =
        Apps.drive(
            app()
                .query("ever", "SELECT SUM(kw) AS total FROM readings", Emit.onChange())
                .query("hourly", HOURLY)
                .build());
    driver.publish(STREAM, reading("a", 10, 1));

    assertThatThrownBy(
            () ->
                driver.upgrade(
                    app()
                        .query("ever", "SELECT COUNT(*) AS n FROM readings", Emit.onChange())
                        .build(),
                    at(30),
                    SOON))
        .hasMessageContaining("give the new form another name");
    assertThatThrownBy(() -> driver.upgrade(app("peak", PEAK).build(), at(30), EARLIEST))
        .hasMessageContaining("it cannot begin in the past");
    SecTopology corrected =
        SecTopology.builder("test").stream(meters().corrections(Duration.ofDays(1)).build())
            .query("hourly", HOURLY)
            .build();
    assertThat(driver.upgrade(corrected, at(30), SOON).losses())
        .extracting(Upgrade.Fate::outcome)
        .containsExactly(
            "loses its open windows, since its one window never ends",
            "loses its open windows, since the corrections period of 'readings' changes");
    driver.publish(STREAM, reading("a", 40, 2));
    driver.publish(STREAM, reading("a", 60, 4));
    driver.end();
    assertThat(driver.rows("hourly")).containsExactly("4.00");
  }

  @Test
  void theCloudsCopyHoldsNoLiteralOfAnEarlierVersion() {
    PlanDriver driver =
        Apps.drive(
            app("q", HOURLY.replace("GROUP", "WHERE street = 'Secret Lane' AND kw > 41.5 GROUP"))
                .build());
    driver.upgrade(app("q", PEAK).build(), at(30), SOON);

    assertThat(PlanJson.write(driver.plan())).contains("Secret Lane", "41.5");
    assertThat(PlanJson.write(driver.plan().forCloud())).doesNotContain("Secret Lane", "41.5");
  }

  @Test
  void aWindowFailsIfAStragglerSentToItUnderAContractThatIsForgotten() {
    PlanDriver driver = Apps.drive(app("hourly", HOURLY).build());
    Outgoing straggler = driver.encrypt(STREAM, reading("b", 70, 2));
    long old = Apps.readingOf(straggler).getKeySet();
    Supplier<SecTopology.Builder> second = () -> app("hourly", HOURLY).query("peak", PEAK);
    driver.upgrade(second.get().build(), at(30), SOON);
    driver.send(straggler);
    driver.publish(STREAM, reading("a", 71, 1));
    driver.close(old);
    driver.destroy(old);

    driver.upgrade(second.get().query("again", HOURLY).build(), at(120), EARLIEST);
    driver.end();

    assertThat(driver.plan().latestOf(0)).isEmpty();
    assertThat(driver.rows("hourly")).containsExactly("3.00");
    assertThat(driver.rows("again")).singleElement().asString().startsWith("failed: ");
  }

  @Test
  void aNewTotalCountsFromItsOwnStartBesideOneOfTheSameText() {
    String total = "SELECT SUM(kw) AS total FROM readings";
    Supplier<SecTopology.Builder> first =
        () -> app("hourly", HOURLY).query("ever", total, Emit.onChange());
    PlanDriver driver = Apps.drive(first.get().build());
    driver.upgrade(
        first.get().query("since", total, Emit.onChange()).build(),
        at(0),
        OptionalLong.of(at(120).toEpochMilli()));
    driver.publish(STREAM, reading("a", 10, 1));
    driver.publish(STREAM, reading("a", 130, 2));

    assertThat(driver.rows("ever")).containsExactly("3.00");
    assertThat(driver.rows("since")).containsExactly("2.00");
  }

  @Test
  void aQueryThatMustBeginAgainLeavesNoHoleAndRepeatsNoRowUnasked() {
    PlanDriver driver =
        Apps.drive(app("q", HOURLY).query("each", "SELECT kw FROM readings").build());
    Supplier<SecTopology.Builder> second =
        () ->
            app("q", per("HOUR", "2 * SUM(kw) AS total"))
                .query("each", "SELECT kw FROM readings")
                .query("more", "SELECT kw FROM readings");
    driver.upgrade(second.get().build(), at(30), SOON);

    Upgrade third =
        driver.upgrade(
            second.get().query("daily", DAILY).build(),
            at(30),
            OptionalLong.of(at(300).toEpochMilli()));
    driver.publish(STREAM, reading("a", 40, 1));
    driver.publish(STREAM, reading("a", 70, 2));
    driver.end();

    assertThat(third.losses()).extracting(Upgrade.Fate::name).containsExactly("more");
    assertThat(driver.rows("q")).containsExactly("1.00", "4.00");
  }

  private static String per(String unit, String measures) {
    return "SELECT " + measures + " FROM readings GROUP BY FLOOR(ts TO " + unit + ")";
  }

  private static SecTopology.Builder app() {
    return SecTopology.builder("test").stream(meters().build());
  }

  private static SecTopology.Builder app(String query, String sql) {
    return app().query(query, sql);
  }
}
