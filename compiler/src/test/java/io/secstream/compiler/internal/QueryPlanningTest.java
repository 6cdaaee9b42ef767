package io.secstream.compiler.internal;

import static io.secstream.compiler.internal.Apps.KW;
import static io.secstream.compiler.internal.Apps.METER;
import static io.secstream.compiler.internal.Apps.app;
import static io.secstream.compiler.internal.Apps.columns;
import static io.secstream.compiler.internal.Apps.contract;
import static io.secstream.compiler.internal.Apps.hourly;
import static io.secstream.compiler.internal.Apps.low;
import static io.secstream.compiler.internal.Apps.none;
import static io.secstream.compiler.internal.Apps.operator;
import static io.secstream.compiler.internal.Apps.plan;
import static io.secstream.compiler.internal.Apps.query;
import static io.secstream.compiler.internal.Apps.stream;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.secstream.api.SecTopology;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Stage;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.query.Cadence;
import io.secstream.protocol.internal.query.Selection;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.protocol.internal.window.Windows;
import io.secstream.schema.Field;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryPlanningTest {
  private static final Windows HOURS = new Windows(Duration.ofHours(1), ZoneOffset.UTC);

  @Test
  void aKeyGetsTheStrongestSchemeThatCanBeGrouped() {
    Plan plan =
        plan(
            app(Field.string("meter"), low(Field.string("a")), none(Field.string("b")))
                .query("q", hourly("COUNT(*)", "a", "b", "meter", "a")));

    assertThat(columns(plan))
        .containsExactly("det[readings.a] a", "plain[] b", "random[readings.*] meter");
    assertThat(operator(plan, Tier.CLOUD, "q"))
        .isEqualTo(
            new Operator.PartialSums(
                "q",
                "readings",
                HOURS,
                Cadence.ON_CLOSE,
                Selection.EVERYTHING,
                false,
                Apps.own(0, 1, 2),
                List.of(),
                List.of()));
  }

  @Test
  void aHighKeyMovesItsQueryToTheTrustedTierWhereNothingLeaks() {
    Plan plan =
        plan(
            app(METER, KW, Field.string("room"), none(Field.integer("n")))
                .query("q", hourly("SUM(kw), AVG(kw), COUNT(n)", "meter", "room")));

    assertThat(columns(plan))
        .containsExactly(
            "random[readings.*] meter",
            "random[readings.*] kw",
            "random[readings.*] room",
            "plain[] n");
    assertThat(operator(plan, Tier.CLOUD, "q"))
        .isEqualTo(
            new Operator.Forward(
                "q", "readings", HOURS, true, Selection.EVERYTHING, Apps.own(0, 1, 2, 3)));
    assertThat(operator(plan, Tier.TRUSTED, "q")).isInstanceOf(Operator.RunQuery.class);
  }

  @Test
  void allQueriesShareOnePackedColumnAndUnusedFieldsStayHome() {
    Plan plan =
        plan(
            app(METER, KW, Field.integer("a"), Field.string("note"), Field.integer("unused"))
                .query("first", hourly("SUM(kw), COUNT(note)"))
                .query("second", hourly("AVG(a), COUNT(kw)")));

    assertThat(columns(plan)).containsExactly("paillier[readings.a+kw+note] a? a kw? kw note?");
  }

  @Test
  void publicSumsAreNotEncryptedAndAQueryListsOnlyWhatItNeeds() {
    Plan plan =
        plan(
            app(METER, low(KW), none(Field.integer("n")))
                .query("both", hourly("SUM(kw), SUM(n)"))
                .query("open", hourly("SUM(n)")));

    assertThat(columns(plan)).containsExactly("paillier[readings.kw] kw? kw", "plain[] n? n");
    assertThat(((Operator.PartialSums) operator(plan, Tier.CLOUD, "open")).sumColumns())
        .containsExactly(1);
  }

  /** A 64-bit field takes 34 + 97 bits, so 14 fit in 1918. */
  @ParameterizedTest
  @CsvSource({"14, 1", "15, 2", "28, 2", "29, 3"})
  void aNewCiphertextStartsOnlyWhenTheLastIsFull(int fieldCount, int ciphertexts) {
    Field[] fields =
        IntStream.range(0, fieldCount).mapToObj(i -> Field.integer("f" + i)).toArray(Field[]::new);
    String sums =
        Arrays.stream(fields).map(field -> "SUM(" + field.name() + ")").collect(joining(", "));

    assertThat(columns(plan(app(METER, fields).query("q", hourly(sums)))))
        .hasSize(ciphertexts)
        .allMatch(column -> column.matches("\\S+( (f\\d+)\\? \\2)+"));
  }

  @Test
  void countingAFieldThatIsNeverNullCountsRows() {
    Plan plan = plan(app(METER, KW).query("q", hourly("COUNT(ts), COUNT(meter), COUNT(kw)")));

    assertThat(query(plan, "q").gathers().get(0).layout().totals()).hasSize(1);
    assertThat(columns(plan)).containsExactly("paillier[readings.kw] kw?");
  }

  @Test
  void anOrderedFieldShowsItsOwnNulls() {
    String sql = "SELECT MIN(kw) FROM readings WHERE kw <= 5 AND kw <> 2 GROUP BY FLOOR(ts TO DAY)";

    assertThat(columns(plan(app(METER, low(KW)).query("q", sql))))
        .containsExactly("ore[readings.kw] kw");
  }

  @Test
  void aRangeTooWideToOrderIsMasked() {
    BigDecimal most = new BigDecimal("9".repeat(38));
    Field wide = low(Field.integer("n").withMin(most.negate()).withMax(most));

    assertThat(
            columns(
                plan(
                    app(METER, wide)
                        .query(
                            "q",
                            "SELECT COUNT(*) FROM readings WHERE n > 5 GROUP BY FLOOR(ts TO DAY)"))))
        .containsExactly("paillier[readings.$1] $1");
  }

  @Test
  void thePaneIsTheCoarsestStepThatAllWindowsAllow() {
    Plan plan =
        plan(
            app(METER)
                .query("hour", hourly("COUNT(*)"))
                .query("other", hourly("COUNT(*)").replace("'1' HOUR", "'100' MINUTE")));

    assertThat(contract(plan).pane()).isEqualTo(Duration.ofMinutes(20));
  }

  @Test
  void aZoneRefinesThePaneAndRulesOutTimesOfOlderOffsets() {
    DeviceContract contract =
        contract(
            plan(app(METER).timezone(ZoneId.of("Asia/Kolkata")).query("q", hourly("COUNT(*)"))));
    ValueType.Temporal time =
        (ValueType.Temporal) contract.fields().get(contract.indexOf("ts")).type();

    assertThat(contract.pane()).isEqualTo(Duration.ofMinutes(30));
    assertThat(Instant.ofEpochMilli(time.earliestMillis()))
        .isBetween("1900-01-01T00:00:00Z", "1910-01-01T00:00:00Z");
  }

  @Test
  void aStreamThatNothingReadsSendsNoColumnsAndOnlyItsDay() {
    Plan plan =
        plan(app(METER, KW).stream(stream("idle", METER, KW)).query("q", hourly("SUM(kw)")));

    assertThat(plan.stage("cloud-idle").operators()).isEmpty();
    assertThat(plan.source("idle").contract().columns()).isEmpty();
    assertThat(plan.source("idle").contract().pane()).isEqualTo(Duration.ofDays(1));
  }

  @Test
  void optionsSizeTheTopicsAndTheSlots() {
    CompileOptions options =
        CompileOptions.defaults().withPartitions(5).withTrustedPartitions(3).withMaxTermsPerSum(7);
    Plan plan =
        TopologyCompiler.compile(app(METER, KW).query("q", hourly("SUM(kw)")).build(), options)
            .plan();

    assertThat(plan.stages())
        .extracting(Stage::name, Stage::input, Stage::output)
        .containsExactly(
            tuple("cloud-readings", Topic.stream("app", "readings", 5), Topic.partials("app", 3)),
            tuple("trusted", Topic.partials("app", 3), Topic.results("app")));
    assertThat(((Column.Packed) contract(plan).columns().get(0)).maxTerms()).isEqualTo(7);
  }

  @Test
  void optionsThatLeaveNoRoomAreRefused() {
    CompileOptions options = CompileOptions.defaults();

    assertThatThrownBy(() -> options.withPartitions(0)).hasMessageContaining("one partition");
    assertThatThrownBy(() -> options.withTrustedPartitions(0))
        .hasMessageContaining("one partition");
    assertThatThrownBy(() -> options.withMaxTermsPerSum(0)).hasMessageContaining("one term");
  }

  @Test
  void plaintextChangesOnlyTheContractsFlag() {
    SecTopology app = app(METER, KW).query("q", hourly("SUM(kw)", "meter")).build();
    Plan encrypted = TopologyCompiler.compile(app, CompileOptions.defaults()).plan();
    Plan plain =
        TopologyCompiler.compile(app, CompileOptions.defaults().withPlaintext(true)).plan();

    assertThat(contract(plain).plaintext()).isTrue();
    assertThat(plain)
        .usingRecursiveComparison()
        .ignoringFields("sources.contract.plaintext")
        .isEqualTo(encrypted);
  }
}
