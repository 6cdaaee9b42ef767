package io.secstream.compiler.internal;

import static io.secstream.compiler.internal.Apps.HOURLY;
import static io.secstream.compiler.internal.Apps.KW;
import static io.secstream.compiler.internal.Apps.METER;
import static io.secstream.compiler.internal.Apps.app;
import static io.secstream.compiler.internal.Apps.columns;
import static io.secstream.compiler.internal.Apps.compile;
import static io.secstream.compiler.internal.Apps.hourly;
import static io.secstream.compiler.internal.Apps.low;
import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.explain.Explanation;
import io.secstream.compiler.internal.rewrite.AggregatesAsSums;
import io.secstream.compiler.internal.rewrite.CommonFactors;
import io.secstream.compiler.internal.rewrite.CommonSubexpressions;
import io.secstream.compiler.internal.rewrite.CompositeFields;
import io.secstream.compiler.internal.rewrite.ConditionsDecidedByRanges;
import io.secstream.compiler.internal.rewrite.FewestSchemes;
import io.secstream.compiler.internal.rewrite.MaskedFilters;
import io.secstream.compiler.internal.rewrite.PackingLayout;
import io.secstream.compiler.internal.rewrite.RewriteLog;
import io.secstream.compiler.internal.rewrite.UnusedColumns;
import io.secstream.protocol.internal.plan.Constant;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.query.Gather;
import io.secstream.protocol.internal.query.Selection;
import io.secstream.protocol.internal.value.Value;
import io.secstream.schema.Field;
import io.secstream.schema.TableSchema;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** For each rewrite, a plan that it makes, and a like one that it must leave alone. */
class RewriteTest {
  private static final Field VOLTS = Field.integer("volts").withRange(0, 400);
  private static final Field PLACE =
      Field.composite("place", "-", List.of(low(Field.string("city")), Field.string("street")));

  @Test
  void meansAndDeviationsBecomeSums() throws IOException {
    assertFires(
        AggregatesAsSums.NAME, app(METER, KW).query("q", hourly("AVG(kw), STDDEV_POP(kw)")));
  }

  @Test
  void anExtremeIsNoSum() {
    Compilation plan =
        unchangedBy(AggregatesAsSums.NAME, app(METER, low(KW)).query("q", hourly("MAX(kw)")));

    assertThat(columns(plan.plan())).containsExactly("ore[readings.kw] kw");
    assertThat(sums(plan, "q").sumColumns()).isEmpty();
    assertThat(sums(plan, "q").extremes()).hasSize(1);
  }

  @Test
  void aFilterOnAHighFieldBecomesAMask() throws IOException {
    assertFires(
        MaskedFilters.NAME, app(METER, KW, VOLTS).query("q", where("SUM(kw)", "volts > 250")));
  }

  @Test
  void aFilterThatTheCloudCanDecideIsNoMask() {
    Compilation plan =
        unchangedBy(
            MaskedFilters.NAME,
            app(METER, KW, low(VOLTS)).query("q", where("SUM(kw)", "volts > 250")));

    assertThat(columns(plan.plan()))
        .containsExactly("ore[readings.volts] volts", "paillier[readings.kw] kw? kw");
    assertThat(sums(plan, "q").selection()).isNotEqualTo(Selection.EVERYTHING);
  }

  @Test
  void aTablesFactorIsPulledOutOfASum() throws IOException {
    TableSchema tariffs =
        TableSchema.builder("tariffs")
            .field(METER.withUniqueValues())
            .field(Field.decimal("price", 2).withRange(0, 10))
            .build();

    assertFires(
        CommonFactors.NAME,
        app(METER, KW)
            .table(tariffs)
            .query(
                "q",
                "SELECT SUM(kw * price) "
                    + HOURLY
                    + " r JOIN tariffs t ON r.meter = t.meter GROUP BY window_start"));
  }

  @Test
  void aFactorThatVariesWithEachReadingStaysInTheSum() {
    Compilation plan =
        unchangedBy(
            CommonFactors.NAME, app(METER, KW, VOLTS).query("q", hourly("SUM(kw * volts)")));

    assertThat(plan.explanation().derived())
        .extracting(Explanation.DerivedValue::sql)
        .contains("kw * volts");
    assertThat(sums(plan, "q").keyColumns()).isEmpty();
  }

  @Test
  void queriesThatNeedTheSameSumsShareAnOperator() throws IOException {
    assertFires(
        CommonSubexpressions.NAME,
        app(METER, KW)
            .query("total", hourly("SUM(kw)", "meter"))
            .query("mean", hourly("AVG(kw)", "meter")));
  }

  @Test
  void queriesWhoseFiltersDifferOnlyInASecretShareNothing() {
    Compilation plan =
        unchangedBy(
            CommonSubexpressions.NAME,
            app(METER, KW)
                .query("a", where("SUM(kw)", "meter = 'a'"))
                .query("b", where("SUM(kw)", "meter = 'b'")));

    assertThat(sums(plan, "a").selection()).isNotEqualTo(sums(plan, "b").selection());
    assertThat(Apps.query(plan.plan(), "b").gathers())
        .extracting(Gather::feed)
        .containsExactly("b");
  }

  @Test
  void aPrefixOfACompositeIsATestOfItsPart() throws IOException {
    assertFires(
        CompositeFields.NAME,
        app(METER, PLACE).query("q", where("COUNT(*)", "place LIKE 'Oslo-%'")));
  }

  @Test
  void aPrefixThatEndsWithinAPartIsLeftToTheDevice() {
    Compilation plan =
        unchangedBy(
            CompositeFields.NAME,
            app(METER, PLACE).query("q", where("COUNT(*)", "place LIKE 'Os%'")));

    assertThat(columns(plan.plan())).containsExactly("paillier[readings.$1] $1");
    assertThat(sums(plan, "q").selection()).isEqualTo(Selection.EVERYTHING);
  }

  @Test
  void aConditionThatTheRangeDecidesRevealsNoOrder() throws IOException {
    assertFires(
        ConditionsDecidedByRanges.NAME,
        app(METER, low(VOLTS)).query("q", where("COUNT(*)", "volts <= 400")));
  }

  @Test
  void aConditionThatFailsAtTheEndOfTheRangeIsKept() {
    Compilation plan =
        unchangedBy(
            ConditionsDecidedByRanges.NAME,
            app(METER, low(VOLTS)).query("q", where("COUNT(*)", "volts < 400")));

    assertThat(columns(plan.plan())).contains("ore[readings.volts] volts");
    assertThat(plan.plan().constants()).extracting(Constant::value).contains(Value.of(399));
  }

  @Test
  void aFieldThatIsOrderedIsAlsoGroupedByUnderThatScheme() throws IOException {
    assertFires(
        FewestSchemes.NAME,
        app(METER, low(VOLTS))
            .query("peak", hourly("MAX(volts)"))
            .query("levels", hourly("COUNT(*)", "volts")));
  }

  @Test
  void oneFieldsOrderDoesNotSpreadToAnother() {
    Compilation plan =
        unchangedBy(
            FewestSchemes.NAME,
            app(METER, low(KW), low(VOLTS))
                .query("peak", hourly("MAX(kw)"))
                .query("levels", hourly("COUNT(*)", "volts")));

    assertThat(columns(plan.plan()))
        .containsExactly("ore[readings.kw] kw", "det[readings.volts] volts");
  }

  @Test
  void secretSumsShareACiphertext() throws IOException {
    assertFires(
        PackingLayout.NAME, app(METER, KW, VOLTS).query("q", hourly("SUM(volts), SUM(kw)")));
  }

  @Test
  void aPublicSumIsNotPackedWithASecretOne() {
    Compilation plan =
        unchangedBy(
            PackingLayout.NAME,
            app(METER, KW, Apps.none(VOLTS)).query("q", hourly("SUM(volts), SUM(kw)")));

    assertThat(columns(plan.plan()))
        .containsExactlyInAnyOrder("plain[] volts? volts", "paillier[readings.kw] kw? kw");
  }

  @Test
  void aSubquerysColumnThatNothingReadsIsNotSent() throws IOException {
    assertFires(UnusedColumns.NAME, app(METER, KW, low(VOLTS)).query("q", overPeaks("")));
  }

  @Test
  void aColumnThatOnlyAFilterReadsIsStillSent() {
    Compilation plan =
        unchangedBy(
            UnusedColumns.NAME,
            app(METER, KW, low(VOLTS)).query("q", overPeaks(" WHERE peak > 250")));

    assertThat(columns(plan.plan()))
        .containsExactly("ore[readings.volts] volts", "paillier[readings.kw] kw? kw");
  }

  private static String overPeaks(String clause) {
    return "SELECT total FROM (" + hourly("SUM(kw) AS total, MAX(volts) AS peak") + ")" + clause;
  }

  private static String where(String items, String condition) {
    return "SELECT %s %s WHERE %s GROUP BY window_start".formatted(items, HOURLY, condition);
  }

  private static void assertFires(String rewrite, SecTopology.Builder app) throws IOException {
    Compilation compilation = compile(app);

    assertThat(compilation.explanation().rewrites())
        .extracting(RewriteLog.Entry::rewrite)
        .contains(rewrite);
    GoldenFiles.check(
        Map.of("rewrites/" + rewrite + ".txt", PlanSketch.of(app.build(), compilation)));
  }

  private static Compilation unchangedBy(String rewrite, SecTopology.Builder app) {
    Compilation compilation = compile(app);
    assertThat(compilation.explanation().rewrites())
        .extracting(RewriteLog.Entry::rewrite)
        .doesNotContain(rewrite);
    return compilation;
  }

  private static Operator.PartialSums sums(Compilation compilation, String name) {
    return (Operator.PartialSums) Apps.operator(compilation.plan(), Tier.CLOUD, name);
  }
}
