package io.secstream.testkit.internal;

import static io.secstream.testkit.internal.Apps.STREAM;
import static io.secstream.testkit.internal.Apps.at;
import static io.secstream.testkit.internal.Chains.app;
import static io.secstream.testkit.internal.Chains.drive;
import static io.secstream.testkit.internal.Chains.hourly;
import static io.secstream.testkit.internal.Chains.publish;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.api.Context;
import io.secstream.api.Emit;
import io.secstream.api.EncOperations;
import io.secstream.api.Grouping;
import io.secstream.api.Operation;
import io.secstream.api.SecOper;
import io.secstream.api.SecTopology;
import io.secstream.api.SecTuple;
import io.secstream.api.SecVertex;
import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.schema.Field;
import io.secstream.schema.TableSchema;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Queries and vertices that read one another in the trusted stage. */
class ChainTest {
  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4})
  void vertexFeedsAQueryThatFeedsAVertex(long seed) {
    PlanDriver driver =
        drive(
            app()
                .vertex("running", Chains.Running.class, Grouping.global("hours"))
                .query("hours", hourly("SUM(x * c) AS x", "sums", "row_time", ""))
                .vertex("sums", Chains.Sum.class, Grouping.shuffle(STREAM)),
            seed);
    publish(driver, "m1", 5, 1, 2, 0.5);
    publish(driver, "m2", 59, 10, 20, 2);
    publish(driver, "m3", 60, -4, 0, 1);

    driver.watermark(at(59));
    assertThat(driver.rows("hours")).isEmpty();
    driver.watermark(at(60));
    assertThat(driver.rows("running")).containsExactly("61.5");
    driver.end();

    assertThat(driver.rows("hours")).containsExactly("61.5", "-4.0");
    assertThat(driver.rows("running")).containsExactly("61.5", "57.5");
    assertThat(driver.tally().getReadings()).isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void vertexGetsAQuerysRowOnceNoCorrectionCanChangeIt(long seed) {
    PlanDriver driver =
        drive(
            app()
                .query("hours", hourly("SUM(a) AS x", STREAM, "ts", ""), Emit.onChange())
                .vertex("running", Chains.Running.class, Grouping.global("hours")),
            seed);
    publish(driver, "m1", 5, 1, 0, 0);
    driver.watermark(at(90));
    assertThat(driver.rows("hours")).containsExactly("1");
    publish(driver, "m2", 6, 10, 0, 0);
    driver.watermark(at(119));
    assertThat(driver.rows("running")).isEmpty();

    driver.watermark(at(120));

    assertThat(driver.rows("running")).containsExactly("11.0");
  }

  @Test
  void timerOverSingleRowsWaitsWhileTheirQueryStillTakesReadings() {
    PlanDriver driver =
        drive(
            app()
                .query("each", "SELECT a AS x FROM readings WHERE b > 0")
                .vertex("hours", Chains.HourlyX.class, Grouping.global("each")),
            1);
    publish(driver, "m1", 5, 1, 1, 0);
    publish(driver, "m1", 6, 50, 0, 0);
    driver.watermark(at(14 * 60 + 30));
    assertThat(driver.rows("hours")).isEmpty();
    publish(driver, "m2", 7, 2, 1, 0);

    driver.watermark(at(15 * 60));

    assertThat(driver.rows("hours")).containsExactly("3.0");
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void readerOfACombinerGetsOnlyTheMergedRow(long seed) {
    PlanDriver driver =
        drive(
            app()
                .vertex("hours", Chains.HourlyA.class, Grouping.global(STREAM))
                .query("large", "SELECT row_time, x FROM hours WHERE x > 5"),
            seed);
    IntStream.range(0, 9).forEach(meter -> publish(driver, "m" + meter, meter, 1, 0, 0));
    publish(driver, "m1", 70, 2, 0, 0);
    driver.watermark(at(60));
    assertThat(driver.rows("hours")).containsExactly("9.0");
    assertThat(driver.rows("large")).isEmpty();

    driver.end();

    assertThat(driver.rows("large")).containsExactly("2024-05-01T11:00:00Z,9.0");
  }

  @Test
  void vertexsWindowsJoinThoseOfAStream() {
    String sql =
        "SELECT v.x, r.n FROM (%s) v JOIN (%s) r ON v.window_start = r.window_start"
            .formatted(
                hourly("window_start, SUM(x) AS x", "sums", "row_time", ""),
                hourly("window_start, COUNT(*) AS n", STREAM, "ts", ""));
    PlanDriver driver =
        drive(
            app().vertex("sums", Chains.Sum.class, Grouping.shuffle(STREAM)).query("both", sql), 5);
    IntStream.range(0, 6).forEach(i -> publish(driver, "m" + i, 25L * i, i, 1, 0));
    driver.end();

    assertThat(driver.rows("both")).containsExactly("6,3", "9,2", "6,1");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void vertexsRowsJoinATable(boolean reencrypted) {
    TableSchema homes =
        TableSchema.builder("homes")
            .field(Field.string("meter"))
            .field(Field.string("town"))
            .build();
    String sql =
        "SELECT town, SUM(x) AS x FROM TABLE(TUMBLE(TABLE sums, DESCRIPTOR(row_time), INTERVAL '1' HOUR)) s JOIN homes h ON s.meter = h.meter GROUP BY window_start, window_end, town";
    PlanDriver driver =
        drive(
            app()
                .table(homes)
                .vertex("sums", Chains.Sum.class, Grouping.shuffle(STREAM))
                .query("towns", sql)
                .reencrypt("sums", reencrypted),
            3);
    driver.publishTable(
        "homes",
        List.of(Map.of("meter", "m0", "town", "Ely"), Map.of("meter", "m1", "town", "Rye")),
        null);
    IntStream.range(0, 6).forEach(i -> publish(driver, "m" + i % 3, i, i, 1, 0));
    driver.end();

    assertThat(driver.rows("towns")).containsExactly("Ely,5", "Rye,7");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void rowOutsideItsDeclaredTypeFailsAllThatItTouches(boolean reencrypted) {
    PlanDriver driver =
        drive(
            app()
                .vertex("sums", Chains.Sum.class, Grouping.shuffle(STREAM))
                .reencrypt("sums", reencrypted)
                .query("hours", hourly("SUM(x) AS x", "sums", "row_time", ""))
                .query("meters", hourly("meter, SUM(x) AS x", "sums", "row_time", ", meter"))
                .vertex("products", Chains.Product.class, Grouping.shuffle("sums"))
                .vertex("running", Chains.Running.class, Grouping.global("sums"))
                .vertex("combined", Chains.HourlyX.class, Grouping.global("sums")),
            2);
    publish(driver, "m1", 1, 1, 1, 1);
    publish(driver, "m1", 2, 100, 100, 1);
    publish(driver, "m1", 61, 2, 1, 1);
    driver.end();

    assertThat(driver.rows("sums").get(1))
        .isEqualTo(
            "failed: x: 200 is outside the range -150 to 150; change its type in outputTypes()");
    assertThat(outcomes(driver, "hours")).containsExactly("failed", "3");
    assertThat(outcomes(driver, "meters")).containsExactly("failed", "failed", "m1,3");
    assertThat(outcomes(driver, "products")).containsExactly("2.0", "failed", "3.0");
    assertThat(outcomes(driver, "running")).containsExactly("2.0", "failed", "failed");
    assertThat(outcomes(driver, "combined")).containsOnly("failed");
    assertThat(driver.rows("hours").get(0)).contains("a row of 'sums' failed");
  }

  @EncOperations(field = "a", value = Operation.ADD)
  static final class Share extends SecVertex {
    @Override
    public List<Field> outputTypes() {
      return List.of(Field.decimal("x", 1));
    }

    @Override
    public void execute(SecTuple reading, Context context) {
      context.emit(SecOper.divide(reading.field("a"), 12));
    }
  }

  @Test
  void onlyAQuotientWithNoLastDecimalIsRoundedToItsType() {
    PlanDriver driver = drive(app().vertex("shares", Share.class, Grouping.shuffle(STREAM)), 1);
    List.of(6, 8, 3).forEach(a -> publish(driver, "m1", 0, a, 0, 0));

    assertThat(driver.rows("shares"))
        .containsExactly(
            "0.5",
            "0.7",
            "failed: x: 0.25 has too many decimals; change its type in outputTypes()");
  }

  @Test
  void circleIsRefusedByItsNames() {
    assertRefused(
        app()
            .vertex("running", Chains.Running.class, Grouping.global("hours"))
            .query("hours", hourly("SUM(x) AS x", "running", "row_time", "")),
        "hours reads running reads hours; break the circle");
    assertRefused(
        app().vertex("own", Chains.Running.class, Grouping.global("own")), "own reads own");
  }

  static final class Untyped extends SecVertex {
    @Override
    public List<String> outputFields() {
      return List.of("x");
    }

    @Override
    public void execute(SecTuple reading, Context context) {
      context.emit(1);
    }
  }

  @Test
  void vertexWithoutTypesCannotBeRead() {
    Supplier<SecTopology.Builder> ones =
        () -> app().vertex("ones", Untyped.class, Grouping.shuffle(STREAM));
    String mend =
        "the vertex 'ones' cannot be read without the types of its rows; give it outputTypes()";

    assertRefused(ones.get().query("q", "SELECT x FROM ones"), mend);
    assertRefused(ones.get().vertex("v", Chains.Running.class, Grouping.global("ones")), mend);
  }

  @Test
  void windowFinerThanTheVertexsTimeIsRefused() {
    assertRefused(
        app()
            .vertex("shares", Share.class, Grouping.shuffle(STREAM))
            .query("q", hourly("SUM(x) AS x", "shares", "row_time", "")),
        "its windows cut through the time steps of 'shares'");
  }

  private static List<String> outcomes(PlanDriver driver, String node) {
    return driver.rows(node).stream().map(row -> row.replaceFirst("^failed.*", "failed")).toList();
  }

  private static void assertRefused(SecTopology.Builder app, String message) {
    assertThatThrownBy(() -> drive(app, 0))
        .isInstanceOf(InvalidAppException.class)
        .hasMessageContaining(message);
  }
}
