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
import static io.secstream.compiler.internal.Apps.range;
import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.api.Grouping;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.KeyFamily;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Slot;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.plan.VertexCode;
import io.secstream.protocol.internal.query.Selection;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VertexPlanningTest {
  private static final Grouping SHUFFLE = Grouping.shuffle("readings");
  private static final Grouping GLOBAL = Grouping.global("readings");
  private static final Grouping BY_METER = Grouping.fields("readings", "meter");
  private static final Field A = Field.integer("a").withRange(-5, 10);
  private static final Field B = Field.decimal("b", 2).withRange(0, 20);

  @Test
  void stateKeyedByDeviceStaysInTheCloud() {
    Plan plan = plan(app(METER, KW).vertex("v", Vertices.AddsKw.class, BY_METER));

    assertThat(columns(plan))
        .containsExactly("det[readings.meter] meter", "paillier[readings.kw] kw? kw");
    assertThat(code(plan, Tier.CLOUD, "v").inputs())
        .containsExactly(
            new VertexCode.Input(
                "meter", true, "", Map.of(VertexCode.Use.EQUALS, "readings.meter"), List.of(0)),
            new VertexCode.Input(
                "kw", true, "", Map.of(VertexCode.Use.ADD, "readings.kw"), List.of(1)));
    assertThat(((Operator.OpenRows) operator(plan, Tier.TRUSTED, "v")).combine()).isFalse();
  }

  @Test
  void aHighDeviceIsComparedByItsPseudonym() {
    Plan plan = plan(app(Field.string("meter")).vertex("v", Vertices.Ticks.class, BY_METER));

    assertThat(columns(plan)).containsExactly("random[readings.*] meter");
    assertThat(code(plan, Tier.CLOUD, "v").keyFields()).containsExactly("meter");
  }

  @Test
  void aCombinerKeepsSharedStateInTheCloud() {
    for (Grouping grouping : List.of(GLOBAL, SHUFFLE)) {
      Plan plan = plan(app(METER, KW).vertex("v", Vertices.AddsKwAndCombines.class, grouping));

      assertThat(columns(plan)).containsExactly("paillier[readings.kw] kw? kw");
      assertThat(((Operator.OpenRows) operator(plan, Tier.TRUSTED, "v")).combine()).isTrue();
    }
  }

  @Test
  void otherSharedStateRunsInTheTrustedTierAndForcesNoScheme() {
    Plan plan =
        plan(
            app(METER, KW, low(A))
                .vertex("v", Vertices.AddsKw.class, Grouping.fields("readings", "a")));
    VertexCode code = code(plan, Tier.TRUSTED, "v");

    assertThat(columns(plan)).containsExactly("random[readings.*] a", "random[readings.*] kw");
    assertThat(operator(plan, Tier.CLOUD, "v"))
        .isEqualTo(
            new Operator.Forward(
                "v", "readings", code.steps(), false, Selection.EVERYTHING, Apps.own(0, 1)));
    assertThat(code.inputs().get(1).families().get(VertexCode.Use.ADD)).isEqualTo("readings.kw");
  }

  @Test
  void aHighKeyMovesAVertexToTheTrustedTierDespiteItsCombiner() {
    Plan plan =
        plan(
            app(METER, KW, A)
                .vertex("v", Vertices.AddsKwAndCombines.class, Grouping.fields("readings", "a")));

    assertThat(operator(plan, Tier.TRUSTED, "v")).isInstanceOf(Operator.RunVertex.class);
  }

  @ParameterizedTest
  @CsvSource({
    "LOW, LOW, CLOUD, det[readings.a+b] a, det[readings.a+b] b",
    "NONE, NONE, CLOUD, plain[] a, plain[] b",
    "LOW, NONE, TRUSTED, random[readings.*] a, plain[] b",
    "NONE, LOW, TRUSTED, plain[] a, random[readings.*] b",
    "LOW, HIGH, TRUSTED, random[readings.*] a, random[readings.*] b",
    "NONE, HIGH, TRUSTED, plain[] a, random[readings.*] b"
  })
  void theCloudComparesOnlyLowWithLowOrPublicWithPublic(
      Sensitivity a, Sensitivity b, Tier tier, String columnOfA, String columnOfB) {
    Plan plan =
        plan(
            app(METER, A.withSensitivity(a), B.withSensitivity(b))
                .vertex("v", Vertices.ComparesAWithB.class, SHUFFLE));

    assertThat(columns(plan)).containsExactly(columnOfA, columnOfB);
    assertThat(code(plan, tier, "v").inputs())
        .extracting(input -> input.families().get(VertexCode.Use.EQUALS))
        .containsOnly("readings.a+b");
  }

  @Test
  void aTrustedVertexDoesNotWidenTheFamiliesOfTheCloud() {
    Plan plan =
        plan(
            app(Field.string("meter"), low(Field.string("a")))
                .vertex("joins", Vertices.ComparesMeterWithA.class, SHUFFLE)
                .vertex("keyed", Vertices.Ticks.class, Grouping.fields("readings", "meter", "a")));

    assertThat(operator(plan, Tier.CLOUD, "joins")).isInstanceOf(Operator.Forward.class);
    assertThat(code(plan, Tier.CLOUD, "keyed").inputs())
        .extracting(input -> input.families().get(VertexCode.Use.EQUALS))
        .containsExactly("readings.meter", "readings.a");
  }

  @Test
  void fieldsJoinedThroughAThirdShareAKeyAndARange() {
    Plan plan =
        plan(
            app(METER, A, B, Field.decimal("c", 1).withRange(0, 30))
                .vertex("first", Vertices.AddsAToB.class, SHUFFLE)
                .vertex("second", Vertices.AddsCToB.class, SHUFFLE));
    KeyFamily key = new KeyFamily(Scheme.PAILLIER, "readings.a+b+c");

    assertThat(contract(plan).columns())
        .containsExactlyElementsOf(
            Stream.of("a", "b", "c")
                .map(
                    field -> List.of(Slot.presence(field), Slot.value(field, range(2, -500, 3000))))
                .map(slots -> new Column.Packed(key, slots, 1L << 62))
                .toList());
  }

  @Test
  void fieldsDeclaredApartShareNoKey() {
    assertThat(columns(plan(app(METER, A, B).vertex("v", Vertices.AddsAAndBApart.class, SHUFFLE))))
        .containsExactly("paillier[readings.a] a? a", "paillier[readings.b] b? b");
  }

  @Test
  void aFieldNamedLikeAFamilyGetsAKeyOfItsOwn() {
    Plan plan =
        plan(
            app(METER, low(A), low(B), low(Field.integer("a+b")), low(Field.integer("a%2Bb")))
                .query("q", hourly("COUNT(*)", "\"a+b\"", "\"a%2Bb\""))
                .vertex("v", Vertices.ComparesAWithB.class, SHUFFLE));

    assertThat(contract(plan).keyFamilies())
        .extracting(KeyFamily::name)
        .containsExactly("readings.a%2Bb", "readings.a%252Bb", "readings.a+b");
  }

  @Test
  void queriesReuseTheColumnsOfACloudVertex() {
    Plan plan =
        plan(
            app(METER, KW, A)
                .query("q", hourly("SUM(kw), SUM(a)", "meter"))
                .vertex("v", Vertices.AddsKw.class, BY_METER));

    assertThat(columns(plan))
        .containsExactly(
            "det[readings.meter] meter",
            "paillier[readings.kw] kw? kw",
            "paillier[readings.a] a? a");
  }

  @Test
  void queriesPackAsIfATrustedVertexWereNotThere() {
    Plan plan =
        plan(
            app(METER, KW, A)
                .query("q", hourly("SUM(kw), SUM(a)"))
                .vertex("v", Vertices.AddsKw.class, GLOBAL));

    assertThat(columns(plan))
        .containsExactly("paillier[readings.a+kw] kw? kw a? a", "random[readings.*] kw");
  }

  @Test
  void comparedTextsShareTheGreatestLengthWithAQuerysKey() {
    Field a = low(Field.string("a").withMaxLengthBytes(4));
    Field b = low(Field.string("b").withMaxLengthBytes(40));
    Plan plan =
        plan(
            app(METER, a, b)
                .query("q", hourly("COUNT(*)", "a"))
                .vertex("v", Vertices.ComparesAWithB.class, SHUFFLE));

    assertThat(contract(plan).columns())
        .extracting(column -> ((Column.Single) column).encoding())
        .containsExactly(new ValueType.Textual(40), new ValueType.Textual(40));
  }

  @Test
  void carryingCostsAColumnOnlyIfTheFieldHasNoOther() {
    assertThat(
            columns(plan(app(METER, low(A)).vertex("v", Vertices.CarriesAAndTime.class, SHUFFLE))))
        .containsExactly("random[readings.*] a", "random[readings.*] ts");
    assertThat(columns(plan(app(METER, low(A)).vertex("v", Vertices.DoesAllWithA.class, SHUFFLE))))
        .containsExactly("det[readings.a] a", "paillier[readings.a] a? a");
  }

  @Test
  void aPublicFieldIsOnePlainColumnWhateverIsDoneWithIt() {
    assertThat(columns(plan(app(METER, none(A)).vertex("v", Vertices.DoesAllWithA.class, SHUFFLE))))
        .containsExactly("plain[] a");
    assertThat(columns(plan(app(METER, none(A), B).vertex("v", Vertices.AddsAToB.class, SHUFFLE))))
        .containsExactly("plain[] a", "paillier[readings.a+b] b? b");
  }

  @Test
  void aVertexsTimeStepRefinesThePane() {
    Plan plan =
        plan(
            app(METER)
                .query("q", hourly("COUNT(*)"))
                .vertex("v", Vertices.Minutely.class, SHUFFLE));

    assertThat(contract(plan).pane()).isEqualTo(Duration.ofMinutes(1));
  }

  private static VertexCode code(Plan plan, Tier tier, String name) {
    return ((Operator.RunVertex) operator(plan, tier, name)).code();
  }
}
