package io.secstream.testkit.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.protocol.internal.value.Value;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import io.secstream.testkit.internal.PlanDriver;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Generated queries seldom have a limit just beside a value, so here is every one. */
class CloudComparisonsTest {
  private static final Instant TEN = Instant.parse("2024-05-01T10:00:00Z");

  @ParameterizedTest
  @ValueSource(strings = {"=", "<>", "<", "<=", ">", ">="})
  void aLowFieldComparesAsInH2WithLimitsOnBetweenAndBeyondItsValues(String sign)
      throws SQLException {
    Field field = Field.integer("x").withRange(-2, 2).withSensitivity(Sensitivity.LOW);
    List<Value> values = new ArrayList<>(List.of(Value.ofNull()));
    LongStream.rangeClosed(-2, 2).forEach(number -> values.add(Value.of(number)));
    StreamSchema stream =
        StreamSchema.builder("s")
            .time(Field.timestamp("ts"))
            .field(field)
            .lateness(Duration.ZERO)
            .build();
    SecTopology.Builder app = SecTopology.builder("test").stream(stream);
    Map<String, String> conditions = new LinkedHashMap<>();
    for (int tenths = -30; tenths <= 30; tenths += 5) {
      String name = "q" + conditions.size();
      String condition = "x " + sign + " " + BigDecimal.valueOf(tenths, 1);
      conditions.put(name, condition);
      app.query(name, "SELECT x FROM s WHERE " + condition);
    }
    PlanDriver driver = new PlanDriver(app.build(), CompileOptions.defaults(), 1, 1);
    values.forEach(value -> driver.publish("s", Map.of("ts", TEN, "x", value)));
    driver.end();

    try (Oracle oracle = new Oracle(ZoneOffset.UTC)) {
      Term column = Term.column("x", "x", Kind.NUMBER, Term.Role.VALUE);
      String table = oracle.table(List.of(column), values.stream().map(List::of).toList());
      conditions.forEach(
          (name, condition) ->
              assertThat(driver.results(name).stream().map(result -> result.values().get(0)))
                  .as(condition)
                  .usingElementComparator(Value.ORDER)
                  .containsExactlyInAnyOrderElementsOf(
                      oracle.rows(List.of(column), table, "WHERE " + condition).stream()
                          .map(row -> row.get(0))
                          .toList()));
    }
  }
}
