package io.secstream.testkit.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import io.secstream.testkit.internal.PlanDriver;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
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

  private static SecTopology.Builder app(List<Field> fields) {
    StreamSchema.Builder stream =
        StreamSchema.builder("s").time(Field.timestamp("ts")).lateness(Duration.ZERO);
    fields.forEach(stream::field);
    return SecTopology.builder("test").stream(stream.build());
  }
}
