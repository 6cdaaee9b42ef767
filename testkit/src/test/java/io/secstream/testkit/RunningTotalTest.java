package io.secstream.testkit;

import static io.secstream.api.Operation.ADD;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.secstream.api.Context;
import io.secstream.api.EncOperations;
import io.secstream.api.Grouping;
import io.secstream.api.SecApp;
import io.secstream.api.SecOper;
import io.secstream.api.SecTopology;
import io.secstream.api.SecTuple;
import io.secstream.api.SecVertex;
import io.secstream.api.State;
import io.secstream.schema.Field;
import io.secstream.schema.StreamSchema;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A user's test, as the manual prints it. */
class RunningTotalTest {
  @Test
  void eachMeterHasItsOwnTotal() {
    TopologyDriver driver = TopologyDriver.of(new Totals().topology());

    driver.publish("readings", Map.of("meter", "bakery", "kw", 1.5));
    driver.publish("readings", Map.of("meter", "roof", "kw", -3));
    driver.publish("readings", Map.of("meter", "bakery", "kw", 2));

    assertEquals(List.of("bakery,1.500", "roof,-3.000", "bakery,3.500"), driver.lines("running"));
    assertTrue(driver.runsInCloud("running"));
  }

  @Test
  void aTotalOutlivesItsKeys() {
    TopologyDriver driver = TopologyDriver.of(new Totals().topology());
    driver.publish("readings", Map.of("meter", "bakery", "kw", 1.5));
    driver.rotateKeys();
    driver.publish("readings", Map.of("meter", "bakery", "kw", 2));

    assertEquals(List.of("bakery,1.500", "bakery,3.500"), driver.lines("running"));
  }

  static final class Totals implements SecApp {
    @Override
    public SecTopology topology() {
      StreamSchema readings =
          StreamSchema.builder("readings")
              .device(Field.string("meter"))
              .time(Field.timestamp("ts"))
              .field(Field.decimal("kw", 3).withRange(-100, 100))
              .lateness(Duration.ofMinutes(5))
              .build();
      return SecTopology.builder("totals").stream(readings)
          .vertex("running", RunningTotal.class, Grouping.fields("readings", "meter"))
          .build();
    }
  }

  @EncOperations(field = "kw", value = ADD)
  static final class RunningTotal extends SecVertex {
    @Override
    public List<String> outputFields() {
      return List.of("meter", "total");
    }

    @Override
    public void execute(SecTuple reading, Context context) {
      State total = context.state("total");
      total.set(SecOper.add(total.get(), reading.field("kw")));
      context.emit(context.key("meter"), total.get());
    }
  }
}
