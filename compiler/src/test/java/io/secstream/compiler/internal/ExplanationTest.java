package io.secstream.compiler.internal;

import static io.secstream.compiler.internal.Apps.KW;
import static io.secstream.compiler.internal.Apps.METER;
import static io.secstream.compiler.internal.Apps.app;
import static io.secstream.compiler.internal.Apps.compile;
import static io.secstream.compiler.internal.Apps.hourly;
import static io.secstream.compiler.internal.Apps.low;
import static io.secstream.compiler.internal.Apps.none;
import static io.secstream.compiler.internal.Apps.plan;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.secstream.api.Grouping;
import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.explain.Explanation;
import io.secstream.protocol.internal.plan.PlanJson;
import io.secstream.schema.Field;
import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ExplanationTest {

  /** Every kind of column and operator. */
  private static SecTopology.Builder mixedApp() {
    return app(
            Field.string("meter").withMaxLengthBytes(12),
            KW,
            Field.integer("volts").withRange(0, 400),
            Field.decimal("celsius", 1).withRange(-50, 60),
            low(Field.string("a")),
            low(Field.string("b")),
            Field.enumeration("room", List.of("hall", "attic")),
            none(Field.bool("outage")),
            Field.string("owner"))
        .timezone(ZoneId.of("Europe/Berlin"))
        .query("hourly", hourly("meter, SUM(kw), AVG(volts), AVG(celsius), COUNT(outage)", "meter"))
        .query("by_room", hourly("room, SUM(kw) AS total", "room", "outage"))
        .vertex("moves", Vertices.ComparesAWithB.class, Grouping.fields("readings", "meter"))
        .vertex("combined", Vertices.AddsKwAndCombines.class, Grouping.global("readings"))
        .vertex("running", Vertices.AddsKw.class, Grouping.global("readings"));
  }

  @Test
  void plansAndExplanationsMatchTheirGoldenFiles() throws IOException {
    Compilation mixed = compile(mixedApp());
    Compilation plain =
        TopologyCompiler.compile(
            app(METER, KW).query("hourly", hourly("meter, SUM(kw)", "meter")).build(),
            CompileOptions.defaults().withPlaintext(true));
    Map<String, String> outputs =
        Map.of(
            "mixed.plan.json", PlanJson.write(mixed.plan()) + "\n",
            "mixed.explain.txt", mixed.explanation().toTable(),
            "mixed.explain.json", mixed.explanation().toJson(),
            "mixed.dot", mixed.explanation().toDot(),
            "plaintext.explain.txt", plain.explanation().toTable());
    GoldenFiles.check(outputs);
  }

  @Test
  void theGoldenPlanReadsBackAsThePlan() throws IOException {
    assertThat(PlanJson.read(GoldenFiles.read("mixed.plan.json"))).isEqualTo(plan(mixedApp()));
  }

  @Test
  void aPackedColumnIsCountedOnceForItsStream() {
    Explanation explanation =
        compile(app(METER, KW, Field.integer("a")).query("q", hourly("SUM(kw), SUM(a)")))
            .explanation();

    assertThat(explanation.streams().get(0).bytes()).isEqualTo(new Explanation.Bytes(512, 512));
    assertThat(explanation.fields())
        .extracting(field -> field.bytes().max(), Explanation.FieldEntry::packedWith)
        .containsExactly(
            tuple(0, List.of()),
            tuple(0, List.of()),
            tuple(512, List.of("a")),
            tuple(512, List.of("kw")));
  }

  @Test
  void anUnsentDeviceStillLeaksWhichReadingsShareASender() {
    Explanation.FieldEntry meter =
        compile(app(METER).query("q", hourly("COUNT(*)"))).explanation().fields().get(0);

    assertThat(meter.schemes()).isEmpty();
    assertThat(meter.leakage()).singleElement().asString().contains("pseudonym");
  }

  @Test
  void longNamesWrapWithinTheTerminal() {
    String name = "x".repeat(150);
    Compilation compilation =
        compile(
            app(METER, KW, Field.integer(name))
                .query("q".repeat(64), hourly("SUM(kw), SUM(" + name + ")", "meter")));

    assertThat(compilation.explanation().toTable().lines()).allMatch(line -> line.length() <= 100);
  }
}
