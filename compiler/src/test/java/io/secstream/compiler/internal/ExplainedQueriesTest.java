package io.secstream.compiler.internal;

import static io.secstream.compiler.internal.Apps.HOURLY;
import static io.secstream.compiler.internal.Apps.KW;
import static io.secstream.compiler.internal.Apps.METER;
import static io.secstream.compiler.internal.Apps.app;
import static io.secstream.compiler.internal.Apps.compile;
import static io.secstream.compiler.internal.Apps.hourly;
import static io.secstream.compiler.internal.Apps.low;
import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.api.Emit;
import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.explain.Explanation;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.schema.Field;
import io.secstream.schema.StreamSchema;
import io.secstream.schema.TableSchema;
import java.io.StringReader;
import java.time.Duration;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Document;
import org.xml.sax.InputSource;

/** What {@code explain} says that queries leak and cost, and that its mends do mend. */
class ExplainedQueriesTest {
  private static final Field VOLTS = Field.integer("volts").withRange(0, 400);
  private static final Field HIGH_METER = Field.string("meter");
  private static final String PRICED =
      "SELECT SUM(kw * price) "
          + HOURLY
          + " r JOIN tariffs t ON r.meter = t.meter GROUP BY window_start";

  @Test
  void aJoinInTheCloudShowsWhichRowsAndKeysMatch() {
    Explanation plan = explain(app(METER, KW).table(tariffs(METER)).query("q", PRICED));

    assertThat(plan.streams().get(1).leakage())
        .contains("how many rows it has", "which rows each reading of stream readings joins");
    assertThat(field(plan, "readings", "meter").leakage())
        .contains("which equal a value of tariffs.meter");
    assertThat(field(plan, "tariffs", "meter").leakage())
        .contains("which equal a value of readings.meter");
    assertThat(field(plan, "tariffs", "price").leakage()).isEmpty();
    assertThat(field(plan, "tariffs", "since").schemes()).containsExactly("pane");
    assertThat(field(plan, "tariffs", "since").leakage())
        .containsExactly("from and until when each row holds, rounded up to 1h");
  }

  @Test
  void aJoinInTheTrustedTierShowsNoMatchesButOpensTheTable() {
    Explanation plan = explain(app(HIGH_METER, KW).table(tariffs(HIGH_METER)).query("q", PRICED));

    assertThat(plan.streams().get(1).leakage()).noneMatch(fact -> fact.contains("joins"));
    assertThat(field(plan, "tariffs", "meter").leakage()).isEmpty();
    assertThat(operator(plan, "trusted", "q").does())
        .contains("joins tariffs on meter = tariffs.meter");
    assertThat(operator(plan, "trusted", "q").reason()).contains("two low or two public fields");
    assertThat(plan.trustedWork().get(0).perWindow())
        .contains(
            "for each 1h pane, meter,",
            "once for each edition of tariffs, decrypts 2 random values");
  }

  @Test
  void aFlagForNullShowsNoEqualValues() {
    Explanation plan = explain(app(METER, low(VOLTS)).query("q", counted("volts IS NULL")));

    assertThat(field(plan, "readings", "volts").schemes()).containsExactly("det");
    assertThat(field(plan, "readings", "volts").leakage())
        .containsExactly(
            "whether it is NULL, by the flag $1", "which readings pass the filter of q");
    assertThat(plan.derived())
        .containsExactly(
            new Explanation.DerivedValue("readings", "$1", "volts IS NULL", List.of(Scheme.DET)));
  }

  @Test
  void aKeyThatTheCompilerDerivesShowsOnlyItsOwnEquality() {
    Explanation plan =
        explain(app(METER, low(VOLTS)).query("q", hourly("COUNT(*)", "MOD(volts, 10)")));

    assertThat(field(plan, "readings", "volts").leakage())
        .containsExactly("which values of MOD(volts, 10) are equal");
  }

  @Test
  void aHighFieldLeaksThroughAWeakerDerivedOneButKeepsItsSchemes() {
    Field band = low(Field.integer("band").withFormula("FLOOR(kw / 100)"));
    Field twice = Field.integer("twice").withFormula("band * 2");
    Explanation plan = explain(app(METER, KW, band, twice).query("q", hourly("SUM(kw)", "band")));

    assertThat(field(plan, "readings", "kw").schemes()).containsExactly("paillier");
    assertThat(field(plan, "readings", "kw").leakage())
        .containsExactly("what leaks through band, derived from it");
    assertThat(field(plan, "readings", "twice").leakage())
        .containsExactly("what follows from band, from which it is derived");
    assertThat(warnings(plan)).contains("derived-leak readings");
  }

  @Test
  void aWeakerDerivedFieldThatIsOnlySummedLeaksNothing() {
    Field band = low(Field.integer("band").withFormula("FLOOR(kw / 100)"));
    Explanation plan = explain(app(METER, KW, band).query("q", hourly("SUM(band)")));

    assertThat(field(plan, "readings", "kw").leakage()).isEmpty();
    assertThat(warnings(plan)).containsExactly("no-corrections readings");
  }

  @Test
  void theCloudsFilterReadsAsSql() {
    Explanation plan =
        explain(
            app(METER, low(VOLTS))
                .query("q", counted("meter NOT IN ('a', 'b') AND (volts < 200 OR volts IS NULL)")));

    assertThat(operator(plan, "cloud", "q").does().get(0))
        .isEqualTo(
            "keeps readings where meter NOT IN ('a', 'b') AND (volts <= 199 OR volts IS NULL)");
  }

  @Test
  void sharedSumsAreDecryptedOnceAndExtremesCount() {
    String sql = hourly("SUM(kw), MAX(volts)");
    Explanation plan = explain(app(METER, KW, low(VOLTS)).query("first", sql).query("second", sql));

    assertThat(plan.trustedWork())
        .containsExactly(
            new Explanation.TrustedWork(
                "first",
                "nothing",
                "decrypts 1 paillier value and 1 ore value for each partition and key set"),
            new Explanation.TrustedWork("second", "nothing", "uses what it has opened for first"));
    assertThat(operator(plan, "trusted", "second").inputs())
        .containsExactly(new Explanation.Input("first", "cloud"));
  }

  @Test
  void aJoinOfTwoQueriesCostsWhatBothDo() {
    String sql =
        "SELECT a.total, b.peak FROM (%s) a JOIN (%s) b ON a.window_start = b.window_start"
            .formatted(
                hourly("window_start, SUM(kw) AS total"),
                hourly("window_start, MAX(volts) AS peak"));
    Explanation.TrustedWork work =
        explain(app(METER, KW, VOLTS).query("q", sql)).trustedWork().get(0);

    assertThat(work.perReading()).isEqualTo("from q#2, decrypts 1 random value");
    assertThat(work.perWindow())
        .isEqualTo("from q, decrypts 1 paillier value for each partition and key set");
  }

  @Test
  void anOrderLeakAndTrustedWorkAreEachOthersMend() {
    Explanation low = explain(app(METER, low(VOLTS)).query("q", hourly("MAX(volts)")));
    Explanation high = explain(app(METER, VOLTS).query("q", hourly("MAX(volts)")));

    assertThat(warnings(low)).containsExactly("order-leak readings", "no-corrections readings");
    assertThat(low.warnings().get(0).mend())
        .isEqualTo("make volts high, at the cost of trusted work for every reading of q");
    assertThat(warnings(high))
        .containsExactly("trusted-work-per-reading q", "no-corrections readings");
    assertThat(high.warnings().get(0).problem()).contains("MAX of 'volts'");
    assertThat(high.warnings().get(0).mend()).startsWith("make that field low");
  }

  @Test
  void anAppThatFollowsEveryMendGetsNoWarning() {
    String sql = hourly("SUM(kw)", "meter");
    StreamSchema mended =
        StreamSchema.builder("readings")
            .device(HIGH_METER)
            .time(Field.timestamp("ts"))
            .field(KW)
            .lateness(Duration.ofMinutes(5))
            .corrections(Duration.ofDays(7))
            .build();
    Explanation before = explain(app(METER, KW).query("q", sql, Emit.onChange()));
    Explanation after =
        explain(
            SecTopology.builder("app").stream(mended)
                .query("q", sql, Emit.every(Duration.ofMinutes(1))));

    assertThat(warnings(before))
        .containsExactly(
            "equality-leak readings", "trusted-work-per-reading q", "no-corrections readings");
    assertThat(after.warnings()).isEmpty();
    assertThat(operator(after, "trusted", "q").does())
        .contains(
            "gives the rows of each 1h window, every 1m while it is open, 5m after its end and again after late readings for 7d");
  }

  @Test
  void namesStayTextInBothGraphs() throws Exception {
    String name = "<a>&lt;\\N];x";
    Explanation plan =
        explain(
            app(METER, Field.integer(name + "\""))
                .query("q", hourly("SUM(\"" + name + "\"\"\") AS total")));
    Document svg =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(new InputSource(new StringReader(plan.toSvg())));

    assertThat(svg.getDocumentElement().getTextContent()).contains("SUM(" + name + "\")");
    assertThat(svg.getElementsByTagName("a").getLength()).isZero();
    assertThat(plan.toDot()).contains("SUM(&lt;a&gt;&amp;lt;\\\\N];x&quot;)");
  }

  private static TableSchema tariffs(Field meter) {
    return TableSchema.builder("tariffs")
        .field(meter.withUniqueValues())
        .time(Field.timestamp("since"))
        .field(Field.decimal("price", 2).withRange(0, 10))
        .build();
  }

  private static String counted(String condition) {
    return "SELECT COUNT(*) %s WHERE %s GROUP BY window_start".formatted(HOURLY, condition);
  }

  private static Explanation explain(SecTopology.Builder app) {
    return compile(app).explanation();
  }

  private static Explanation.FieldEntry field(Explanation plan, String stream, String name) {
    return plan.fields().stream()
        .filter(field -> field.stream().equals(stream) && field.name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  private static Explanation.OperatorEntry operator(Explanation plan, String tier, String name) {
    return plan.operators().stream()
        .filter(operator -> operator.tier().equals(tier) && operator.name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  private static List<String> warnings(Explanation plan) {
    return plan.warnings().stream()
        .map(warning -> warning.kind() + " " + warning.subject())
        .toList();
  }
}
