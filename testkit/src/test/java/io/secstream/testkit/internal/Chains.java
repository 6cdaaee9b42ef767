package io.secstream.testkit.internal;

import static io.secstream.api.Operation.ADD;
import static io.secstream.api.Operation.CARRY;
import static io.secstream.api.Operation.MULTIPLY;

import io.secstream.api.Context;
import io.secstream.api.EncOperations;
import io.secstream.api.SecCombiner;
import io.secstream.api.SecOper;
import io.secstream.api.SecTopology;
import io.secstream.api.SecTuple;
import io.secstream.api.SecVertex;
import io.secstream.api.State;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.schema.Field;
import io.secstream.schema.StreamSchema;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A stream of three secrets, and vertices that can read one another. */
final class Chains {
  private Chains() {}

  static SecTopology.Builder app() {
    StreamSchema readings =
        StreamSchema.builder(Apps.STREAM)
            .device(Field.string("meter"))
            .time(Field.timestamp("ts"))
            .field(Field.integer("a").withRange(-100, 100))
            .field(Field.integer("b").withRange(-100, 100))
            .field(Field.decimal("c", 1).withRange(-10, 10))
            .lateness(Duration.ZERO)
            .corrections(Duration.ofHours(1))
            .build();
    return SecTopology.builder("test").stream(readings);
  }

  static PlanDriver drive(SecTopology.Builder app, CompileOptions options, long seed) {
    return new PlanDriver(app.build(), options.withPartitions(3).withTrustedPartitions(3), 2, seed);
  }

  static PlanDriver drive(SecTopology.Builder app, long seed) {
    return drive(app, CompileOptions.defaults().withAdditive(Scheme.SAHE), seed);
  }

  static void publish(PlanDriver driver, String meter, long minute, int a, int b, double c) {
    driver.publish(
        Apps.STREAM, Map.of("meter", meter, "ts", Apps.at(minute), "a", a, "b", b, "c", c));
  }

  static String hourly(String select, String source, String time, String keys) {
    return "SELECT %s FROM TABLE(TUMBLE(TABLE %s, DESCRIPTOR(%s), INTERVAL '1' HOUR)) GROUP BY window_start, window_end%s"
        .formatted(select, source, time, keys);
  }

  abstract static class ByMinute extends SecVertex {
    @Override
    public Duration timeStep() {
      return Duration.ofMinutes(1);
    }
  }

  /** Its x is a + b, of which it declares less than can come. */
  @EncOperations(
      field = {"a", "b"},
      value = ADD)
  @EncOperations(
      field = {"meter", "c"},
      value = CARRY)
  static final class Sum extends ByMinute {
    @Override
    public List<Field> outputTypes() {
      return List.of(
          Field.string("meter"),
          Field.integer("x").withRange(-150, 150),
          Field.decimal("c", 1).withRange(-10, 10));
    }

    @Override
    public void execute(SecTuple reading, Context context) {
      context.emit(
          reading.field("meter"),
          SecOper.add(reading.field("a"), reading.field("b")),
          reading.field("c"));
    }
  }

  /** Its x is the x of its input times c. */
  @EncOperations(
      field = {"x", "c"},
      value = MULTIPLY)
  static final class Product extends ByMinute {
    @Override
    public List<Field> outputTypes() {
      return List.of(Field.decimal("x", 1).withRange(-1500, 1500));
    }

    @Override
    public void execute(SecTuple row, Context context) {
      context.emit(SecOper.multiply(row.field("x"), row.field("c")));
    }
  }

  @EncOperations(field = "x", value = ADD)
  static final class Running extends ByMinute {
    @Override
    public List<Field> outputTypes() {
      return List.of(Field.decimal("x", 1));
    }

    @Override
    public void execute(SecTuple row, Context context) {
      State total = context.state("total");
      total.set(SecOper.add(total.get(), row.field("x")));
      context.emit(total.get());
    }
  }

  /** Emits each hour's total of a field at the hour's end. */
  abstract static class HourlyTotal extends ByMinute implements SecCombiner {
    abstract String field();

    @Override
    public List<Field> outputTypes() {
      return List.of(Field.decimal("x", 1));
    }

    @Override
    public void execute(SecTuple row, Context context) {
      Instant end = context.time().truncatedTo(ChronoUnit.HOURS).plusSeconds(3600);
      State total = context.state("total", end);
      total.set(SecOper.add(total.get(), row.field(field())));
      context.setTimer(end);
    }

    @Override
    public void onTimer(Context context) {
      State total = context.state("total", context.time());
      context.emit(total.get());
      total.clear();
    }

    @Override
    public Optional<SecCombiner> combiner() {
      return Optional.of(this);
    }

    @Override
    public List<String> keyFields() {
      return List.of();
    }

    @Override
    public SecTuple combine(SecTuple left, SecTuple right) {
      return left.with("x", SecOper.add(left.field("x"), right.field("x")));
    }
  }

  @EncOperations(field = "a", value = ADD)
  static final class HourlyA extends HourlyTotal {
    @Override
    String field() {
      return "a";
    }
  }

  @EncOperations(field = "x", value = ADD)
  static final class HourlyX extends HourlyTotal {
    @Override
    String field() {
      return "x";
    }
  }
}
