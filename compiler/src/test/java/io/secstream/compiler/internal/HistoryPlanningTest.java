package io.secstream.compiler.internal;

import static io.secstream.compiler.internal.Apps.KW;
import static io.secstream.compiler.internal.Apps.METER;
import static io.secstream.compiler.internal.Apps.app;
import static io.secstream.compiler.internal.Apps.columns;
import static io.secstream.compiler.internal.Apps.compile;
import static io.secstream.compiler.internal.Apps.contract;
import static io.secstream.compiler.internal.Apps.hourly;
import static io.secstream.compiler.internal.Apps.low;
import static io.secstream.compiler.internal.Apps.none;
import static io.secstream.compiler.internal.Apps.plan;
import static io.secstream.compiler.internal.Apps.refusal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.secstream.api.Grouping;
import io.secstream.api.History;
import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.explain.Explanation;
import io.secstream.compiler.internal.planner.PlanCheck;
import io.secstream.protocol.internal.plan.HistoryPlan;
import io.secstream.protocol.internal.plan.HistoryPlan.Kind;
import io.secstream.protocol.internal.plan.HistoryPlan.ResultColumn;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.PlanJson;
import io.secstream.protocol.internal.value.Numbers;
import io.secstream.schema.Field;
import io.secstream.schema.HistoryIndex;
import io.secstream.schema.Sensitivity;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HistoryPlanningTest {
  private static final Field VOLTS = low(Field.integer("volts").withRange(0, 400));
  private static final Grouping BY_METER = Grouping.fields("readings", "meter");

  /** Declares the types of its rows. */
  public static final class Typed extends Vertices.AddsKw {
    @Override
    public List<Field> outputTypes() {
      return outputFields().stream().map(name -> Field.decimal(name, 2)).toList();
    }
  }

  @Test
  void everyFieldGetsAColumnThatOpensAndEveryNumberItsTotals() {
    Plan plan =
        plan(
            kept(
                Field.integer("meter").withSensitivity(Sensitivity.LOW),
                KW,
                VOLTS,
                low(Field.string("tags").withDelimiter(";")),
                none(Field.integer("floor")),
                low(Field.timestamp("serviced")).withIndex(HistoryIndex.MOPE),
                low(Field.bool("idle")).withFormula("kw = 0"),
                Field.composite(
                    "plot", "-", List.of(low(Field.string("region")), Field.integer("n")))));

    assertThat(storedOf(plan))
        .containsExactly(
            "random[readings.*] meter NONE",
            "random[readings.*] ts NONE",
            "random[readings.*] kw NONE",
            "det[readings.volts] volts OPE",
            "det[readings.tags] tags EQUALITY ;",
            "plain[] floor OPE",
            "det[readings.serviced] serviced MOPE",
            "random[readings.*] plot NONE -",
            "det[readings.plot.region] plot.region EQUALITY",
            "random[readings.*] plot.n NONE",
            "det[readings.idle] idle EQUALITY");
    assertThat(columns(plan))
        .hasSize(13)
        .contains("plain[] floor? floor")
        .anyMatch(column -> column.matches("paillier.* plot.n\\? plot.n kw\\? kw volts\\? volts"));
    assertThat(plan.inputsInUse()).containsExactly("readings");
    assertThat(PlanJson.read(PlanJson.write(plan))).isEqualTo(plan);
  }

  @Test
  void queriesThatNeedNoMoreLeaveTheContractAsItIs() {
    Plan alone = plan(kept(METER, KW, VOLTS));
    Plan queried =
        plan(kept(METER, KW, VOLTS).query("q", hourly("AVG(volts), SUM(kw), COUNT(kw)", "volts")));

    assertThat(contract(queried)).isEqualTo(contract(alone));
  }

  @Test
  void historyTakesTheColumnsThatQueriesAndVerticesHave() {
    Plan plan =
        plan(
            kept(METER, KW, VOLTS)
                .query("q", hourly("MAX(volts)", "meter"))
                .vertex("v", Vertices.AddsKw.class, BY_METER));

    assertThat(storedOf(plan))
        .contains("det[readings.meter] meter NONE", "ore[readings.volts] volts OPE");
    assertThat(columns(plan)).filteredOn(column -> column.endsWith("kw? kw")).hasSize(1);
    assertThat(columns(plan)).hasSize(6);
  }

  @Test
  void keepingResultsChangesNothingElse() {
    String sql =
        hourly("window_start, meter, AVG(kw) AS mean, COUNT(*) > 1 AS many, NULL AS gap", "meter");
    SecTopology.Builder app = app(METER, KW).query("q", sql).vertex("v", Typed.class, BY_METER);
    Plan before = plan(app);
    History settings = History.keptFor(Duration.ofDays(9)).withStep(Duration.ofMinutes(1));
    Plan plan = plan(app.history("V", History.forever()).history("q", settings));

    assertThat(plan.keeping(HistoryPlan.NONE)).isEqualTo(before);
    assertThat(plan.forCloud().history()).isEqualTo(HistoryPlan.NONE);
    assertThat(plan.history().results())
        .extracting(
            HistoryPlan.KeptResults::name,
            HistoryPlan.KeptResults::retention,
            HistoryPlan.KeptResults::step)
        .containsExactly(
            tuple("q", Duration.ofDays(9), Duration.ofMinutes(1)),
            tuple("v", Duration.ZERO, Duration.ofHours(1)));
    assertThat(plan.history().results().get(0).columns())
        .containsExactly(
            new ResultColumn("window_start", Kind.TIME, 0),
            new ResultColumn("meter", Kind.TEXT, 0),
            new ResultColumn("mean", Kind.NUMBER, Numbers.quotientScale(3)),
            new ResultColumn("many", Kind.BOOLEAN, 0),
            new ResultColumn("gap", Kind.NUMBER, 0));
    assertThat(plan.history().results().get(1).columns())
        .isNotEmpty()
        .allMatch(column -> column.kind() == Kind.NUMBER && column.scale() == 2);
  }

  @Test
  void paneFitsTheStepInTheAppsZoneAndTheWindows() {
    History daily = History.forever().withStep(Duration.ofDays(1));
    History odd = History.forever().withStep(Duration.ofMinutes(40));

    assertThat(paneOf(app(METER).history("readings", daily))).hasDays(1);
    assertThat(paneOf(kept(METER))).hasHours(1);
    assertThat(paneOf(kept(METER).timezone(ZoneId.of("Asia/Kolkata")))).hasMinutes(30);
    assertThat(paneOf(app(METER).history("readings", odd).query("q", hourly("COUNT(*)"))))
        .hasMinutes(20);
  }

  @Test
  void numberTooWideForRanksIsIndexedForEqualityAlone() {
    Field wide = low(Field.integer("wide")).withMax(new BigDecimal("9".repeat(38)));

    assertThat(storedOf(plan(kept(METER, wide)))).contains("det[readings.wide] wide EQUALITY");
    assertThat(refusal(kept(METER, wide.withIndex(HistoryIndex.OPE))))
        .startsWith("field 'readings.wide': its range is too wide for the index ope; narrow it");
  }

  @Test
  void vertexWithoutTypesIsRefused() {
    SecTopology.Builder app = app(METER, KW).vertex("v", Vertices.AddsKw.class, BY_METER);

    assertThat(refusal(app.history("v", History.forever())))
        .startsWith("the history of 'v': ")
        .endsWith("give it outputTypes()");
  }

  @Test
  void settingsThatMakeNoSenseAreRefusedAtOnce() {
    for (Duration span :
        List.of(
            Duration.ZERO,
            Duration.ofDays(-1),
            Duration.ofNanos(1_500_000),
            Duration.ofDays(36_501))) {
      assertThatThrownBy(() -> History.keptFor(span)).hasMessageStartingWith("retention must");
      assertThatThrownBy(() -> History.forever().withStep(span))
          .hasMessageStartingWith("step must");
    }
    assertThatThrownBy(() -> kept(METER).history("READINGS", History.forever()))
        .hasMessageContaining("given twice");
  }

  @Test
  void lastGuardRefusesAnIndexOnAHighFieldAndAnotherFieldsColumn() {
    Plan plan = plan(kept(METER, KW));
    int column = plan.history().streams().get(0).fields().get(2).column();

    assertThatThrownBy(
            () -> check(plan, new HistoryPlan.Stored("kw", column, HistoryPlan.Index.EQUALITY, "")))
        .hasMessageContaining("'kw' is high, but an index would reveal");
    assertThatThrownBy(
            () -> check(plan, new HistoryPlan.Stored("ts", column, HistoryPlan.Index.NONE, "")))
        .hasMessageContaining("another column for 'ts'");
  }

  @Test
  void explanationMatchesItsGoldenFiles() throws IOException {
    Explanation explanation =
        compile(
                app(
                        METER,
                        KW,
                        VOLTS,
                        VOLTS.withName("amps").withIndex(HistoryIndex.MOPE),
                        VOLTS.withName("hertz").withIndex(HistoryIndex.MOPE),
                        low(Field.string("street")),
                        none(Field.integer("floor")))
                    .query("peak", hourly("MAX(hertz) AS hertz"))
                    .history("readings", History.keptFor(Duration.ofDays(400)))
                    .history("peak", History.forever().withStep(Duration.ofDays(1))))
            .explanation();

    GoldenFiles.check(
        Map.of(
            "history.explain.txt",
            explanation.toTable(),
            "history.explain.json",
            explanation.toJson()));
    assertThat(explanation.fields())
        .filteredOn(field -> field.schemes().contains("ope"))
        .extracting(Explanation.FieldEntry::name)
        .containsExactly("volts");
    assertThat(Explanation.parse(explanation.toJson())).contains(explanation);
  }

  @Test
  void appWithoutQueriesIsExplainedInEveryForm() {
    Explanation explanation = compile(kept(METER, KW)).explanation();

    assertThat(List.of(explanation.toTable(), explanation.toDot(), explanation.toSvg()))
        .allMatch(text -> text.contains("readings#history"));
    assertThat(explanation.toTable()).doesNotContain("Work of the trusted tier");
  }

  private static SecTopology.Builder kept(Field device, Field... others) {
    return app(device, others).history("readings", History.forever());
  }

  private static Duration paneOf(SecTopology.Builder app) {
    return contract(plan(app)).pane();
  }

  /** Each field's column, index and delimiter. */
  private static List<String> storedOf(Plan plan) {
    return plan.history().streams().get(0).fields().stream()
        .map(
            field ->
                String.join(
                        " ",
                        columns(plan).get(field.column()),
                        field.index().name(),
                        field.delimiter())
                    .strip())
        .toList();
  }

  private static void check(Plan plan, HistoryPlan.Stored field) {
    HistoryPlan.KeptStream kept =
        new HistoryPlan.KeptStream("readings", Duration.ZERO, List.of(field));
    PlanCheck.verify(
        plan.keeping(new HistoryPlan(List.of(kept), List.of())),
        List.of(Apps.stream("readings", METER, KW)));
  }
}
