package io.secstream.testkit.differential;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.api.Emit;
import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import io.secstream.schema.TableSchema;
import io.secstream.testkit.internal.PlanDriver;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Small cases of the faults that generated apps have shown. */
class FoundFaultsTest {
  private static final Instant TEN = Instant.parse("2024-05-01T10:00:00Z");
  private static final String HOURS = "TABLE(TUMBLE(TABLE s, DESCRIPTOR(ts), INTERVAL '1' HOUR))";
  private static final CompileOptions OPTIONS = CompileOptions.defaults().withAdditive(Scheme.SAHE);

  @Test
  void aLowEnumIsSearchedForATokenByItsValues() {
    Field kind =
        Field.enumeration("kind", List.of("heat pump", "pump", "oven"))
            .withSensitivity(Sensitivity.LOW);
    String sql =
        "SELECT COUNT(*) FROM " + HOURS + " WHERE HAS_TOKEN(kind, 'pump') GROUP BY window_start";
    PlanDriver driver = new PlanDriver(app(List.of(kind)).query("q", sql).build(), OPTIONS, 1, 1);
    kind.values().forEach(value -> driver.publish("s", Map.of("ts", TEN, "kind", value)));
    driver.publish("s", Map.of("ts", TEN));
    driver.end();
    assertThat(driver.rows("q")).containsExactly("2");
  }

  @Test
  void totalsTooWideForAShortKeyGetAFullOne() {
    List<String> names = IntStream.range(0, 12).mapToObj(i -> "x" + i).toList();
    String sql =
        names.stream()
            .map(name -> "SUM(" + name + ")")
            .collect(joining(" + ", "SELECT ", " FROM " + HOURS + " GROUP BY window_start"));
    SecTopology app = app(names.stream().map(Field::integer).toList()).query("q", sql).build();
    PlanDriver driver = new PlanDriver(app, CompileOptions.defaults(), 1, 1);
    Map<String, Object> reading = new HashMap<>(Map.of("ts", TEN));
    names.forEach(name -> reading.put(name, 2));
    driver.publish("s", reading);
    driver.end();
    assertThat(driver.rows("q")).containsExactly("24");
  }

  @Test
  void aNewEditionRevisesAWindowThatWasGivenBeforeItsStart() {
    String sql =
        """
        SELECT n * price FROM prices, (
          SELECT FLOOR(window_end TO HOUR), SUM(n) AS n
          FROM (SELECT window_end, COUNT(*) AS n FROM %s GROUP BY window_end) GROUP BY 1)
        """
            .formatted(HOURS);
    SecTopology app =
        app(List.of())
            .table(TableSchema.builder("prices").field(Field.integer("price")).build())
            .query("q", sql, Emit.onChange())
            .build();
    PlanDriver driver = new PlanDriver(app, OPTIONS, 1, 1);
    driver.publishTable("prices", List.of(Map.of("price", 2)), null);
    driver.publish("s", Map.of("ts", TEN));
    assertThat(driver.rows("q")).containsExactly("2");
    driver.publishTable("prices", List.of(Map.of("price", 3)), TEN.plus(Duration.ofHours(1)));
    driver.end();
    assertThat(driver.rows("q")).containsExactly("3");
  }

  @Test
  void theRootOfAConstantIsWrittenAsAnyOtherRoot() {
    String sql =
        "SELECT SQRT(2), SUM(x * SQRT(2) * SQRT(3) * SQRT(6)) FROM "
            + HOURS
            + " GROUP BY window_start";
    SecTopology app = app(List.of(Field.integer("x"))).query("q", sql).build();
    PlanDriver driver = new PlanDriver(app, OPTIONS, 1, 1);
    driver.publish("s", Map.of("ts", TEN, "x", 7));
    driver.end();
    assertThat(driver.rows("q")).containsExactly("1.414213562,42.000000000");
  }

  @Test
  void anAliasKeepsTheDelimiterOfItsField() {
    String sql =
        "SELECT tags AS t FROM " + HOURS + " GROUP BY window_start, t HAVING HAS_TOKEN(t, 'b')";
    SecTopology app = app(List.of(Field.string("tags").withDelimiter(";"))).query("q", sql).build();
    PlanDriver driver = new PlanDriver(app, OPTIONS, 1, 1);
    driver.publish("s", Map.of("ts", TEN, "tags", "a;b"));
    driver.publish("s", Map.of("ts", TEN, "tags", "a b"));
    driver.end();
    assertThat(driver.rows("q")).containsExactly("a;b");
  }

  private static SecTopology.Builder app(List<Field> fields) {
    StreamSchema.Builder stream =
        StreamSchema.builder("s").time(Field.timestamp("ts")).lateness(Duration.ZERO);
    fields.forEach(stream::field);
    return SecTopology.builder("test").stream(stream.build());
  }
}
