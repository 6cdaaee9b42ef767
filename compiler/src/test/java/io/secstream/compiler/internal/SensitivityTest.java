package io.secstream.compiler.internal;

import static io.secstream.compiler.internal.Apps.KW;
import static io.secstream.compiler.internal.Apps.METER;
import static io.secstream.compiler.internal.Apps.app;
import static io.secstream.compiler.internal.Apps.contract;
import static io.secstream.compiler.internal.Apps.hourly;
import static io.secstream.compiler.internal.Apps.range;
import static io.secstream.compiler.internal.Apps.stream;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.secstream.api.Grouping;
import io.secstream.api.SecTopology;
import io.secstream.api.SecVertex;
import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.compiler.internal.planner.PlanCheck;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.KeyFamily;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.PlanJson;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Slot;
import io.secstream.protocol.internal.plan.Source;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SensitivityTest {
  private static final List<String> NUMBERS = List.of("meter", "kw", "a", "b", "c");
  private static final List<Class<? extends SecVertex>> VERTICES =
      List.of(
          Vertices.AddsKw.class,
          Vertices.AddsKwAndCombines.class,
          Vertices.AddsAToB.class,
          Vertices.AddsCToB.class,
          Vertices.ComparesAWithB.class,
          Vertices.ComparesMeterWithA.class,
          Vertices.DoesAllWithA.class,
          Vertices.CarriesAAndTime.class);

  @Property(tries = 200, seed = "7")
  void noFieldGetsASchemeThatRevealsMoreThanItAllows(@ForAll Random random) {
    SecTopology app = randomApp(random);
    Plan plan = TopologyCompiler.compile(app, CompileOptions.defaults()).plan();
    Map<String, Sensitivity> allowed =
        app.streams().get(0).fields().stream()
            .collect(Collectors.toMap(Field::name, Field::sensitivity));

    for (Column column : contract(plan).columns()) {
      Stream<Sensitivity> held = fieldsOf(column).map(allowed::get);
      switch (column.key().scheme()) {
        case DET, ORE, SEARCH -> assertThat(held).containsOnly(Sensitivity.LOW);
        case PLAIN, PANE -> assertThat(held).containsOnly(Sensitivity.NONE);
        default -> assertThat(held).doesNotContain(Sensitivity.NONE);
      }
    }
    assertThat(contract(plan).columns()).doesNotHaveDuplicates();
    assertThat(
            contract(plan).columns().stream()
                .filter(Column.Packed.class::isInstance)
                .flatMap(SensitivityTest::fieldsOf))
        .doesNotHaveDuplicates();
    assertThat(PlanJson.read(PlanJson.write(plan))).isEqualTo(plan);
  }

  @ParameterizedTest
  @CsvSource({"HIGH, DET", "HIGH, ORE", "HIGH, PLAIN", "LOW, PLAIN"})
  void theLastCheckRefusesAWeakScheme(Sensitivity sensitivity, Scheme scheme) {
    Field field = KW.withSensitivity(sensitivity);
    KeyFamily key = new KeyFamily(scheme, "k");

    assertThat(verdict(field, new Column.Single(key, "kw", ValueType.of(KW))))
        .contains(scheme.label() + " would reveal");
    KeyFamily noKey = new KeyFamily(Scheme.PLAIN, "");
    assertThat(verdict(field, new Column.Packed(noKey, List.of(Slot.presence("kw")), 1)))
        .contains("plain would reveal");
  }

  @Test
  void theLastCheckRefusesSlotsThatCouldOverflow() {
    assertThat(verdict(KW, packed(1, range(3, 0, 999_999)))).contains("cannot hold all");
    assertThat(verdict(KW, packed(1, range(3, 1, 1_000_000)))).contains("cannot hold all");
    assertThat(verdict(KW, packed(1, range(2, 0, 1_000_000)))).contains("cannot hold all");
    assertThat(verdict(KW, packed(92, range(3, 0, 1_000_000))))
        .contains("need 1932 bits, but a ciphertext holds 1918");
  }

  private static Column packed(int slots, ValueType.Numeric range) {
    return new Column.Packed(
        new KeyFamily(Scheme.PAILLIER, "k"),
        Collections.nCopies(slots, Slot.value("kw", range)),
        1);
  }

  private static String verdict(Field field, Column column) {
    DeviceContract contract =
        new DeviceContract(
            "readings",
            Topic.stream("app", "readings", 1),
            Stream.of(METER, Field.timestamp("ts"), field)
                .map(each -> new DeviceContract.TypedField(each.name(), ValueType.of(each)))
                .toList(),
            "meter",
            "ts",
            Duration.ofDays(1),
            List.of(column),
            false);
    Plan plan =
        new Plan(
            "app",
            ZoneOffset.UTC,
            List.of(new Source(contract, Duration.ZERO, Duration.ZERO)),
            List.of(),
            List.of(),
            List.of());
    List<StreamSchema> streams = List.of(stream("readings", METER, field));
    return assertThrows(InvalidAppException.class, () -> PlanCheck.verify(plan, streams))
        .getMessage();
  }

  private static SecTopology randomApp(Random random) {
    List<Sensitivity> levels = List.of(Sensitivity.values());
    Field[] others =
        NUMBERS.stream()
            .skip(1)
            .map(
                name ->
                    Field.decimal(name, random.nextInt(19)).withSensitivity(pick(levels, random)))
            .toArray(Field[]::new);
    SecTopology.Builder app =
        app(Field.integer("meter").withSensitivity(pick(levels, random)), others);
    for (int i = random.nextInt(3); i >= 0; i--) {
      String aggregate =
          pick(List.of("COUNT", "SUM", "AVG"), random) + "(" + pick(NUMBERS, random) + ")";
      app.query("q" + i, hourly(aggregate, someFields(random)));
    }
    for (int i = random.nextInt(4); i > 0; i--) {
      String[] keys = someFields(random);
      List<Grouping> keyless = List.of(Grouping.shuffle("readings"), Grouping.global("readings"));
      app.vertex(
          "v" + i,
          pick(VERTICES, random),
          keys.length == 0 ? pick(keyless, random) : Grouping.fields("readings", keys));
    }
    return app.build();
  }

  private static String[] someFields(Random random) {
    return NUMBERS.stream().filter(name -> random.nextInt(5) == 0).toArray(String[]::new);
  }

  private static <T> T pick(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static Stream<String> fieldsOf(Column column) {
    return column instanceof Column.Packed packed
        ? packed.slots().stream().map(Slot::field).distinct()
        : Stream.of(((Column.Single) column).field());
  }
}
