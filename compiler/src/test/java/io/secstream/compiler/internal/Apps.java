package io.secstream.compiler.internal;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Slot;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.query.ColumnRef;
import io.secstream.protocol.internal.query.Query;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Small apps over one stream, and a short notation for the columns of their plans. */
final class Apps {
  static final String HOURLY =
      "FROM TABLE(TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '1' HOUR))";
  static final Field METER = low(Field.string("meter"));
  static final Field KW = Field.decimal("kw", 3).withRange(0, 1000);

  private Apps() {}

  static Field low(Field field) {
    return field.withSensitivity(Sensitivity.LOW);
  }

  static Field none(Field field) {
    return field.withSensitivity(Sensitivity.NONE);
  }

  static StreamSchema stream(String name, Field device, Field... others) {
    StreamSchema.Builder stream =
        StreamSchema.builder(name)
            .device(device)
            .time(Field.timestamp("ts"))
            .lateness(Duration.ofMinutes(5));
    Arrays.stream(others).forEach(stream::field);
    return stream.build();
  }

  static SecTopology.Builder app(Field device, Field... others) {
    return SecTopology.builder("app").stream(stream("readings", device, others));
  }

  static String hourly(String items, String... keys) {
    return Stream.concat(Stream.of("window_start"), Arrays.stream(keys))
        .collect(joining(", ", "SELECT " + items + " " + HOURLY + " GROUP BY ", ""));
  }

  static Compilation compile(SecTopology.Builder app) {
    return TopologyCompiler.compile(app.build(), CompileOptions.defaults().withSalt("pinned"));
  }

  static Plan plan(SecTopology.Builder app) {
    return compile(app).plan();
  }

  static String refusal(SecTopology.Builder app) {
    return assertThrows(InvalidAppException.class, () -> compile(app)).getMessage();
  }

  static DeviceContract contract(Plan plan) {
    return plan.source("readings").contract();
  }

  /** Each column as {@code scheme[family] contents}, where {@code kw?} is the presence of kw. */
  static List<String> columns(Plan plan) {
    return contract(plan).columns().stream().map(Apps::notation).toList();
  }

  static Operator operator(Plan plan, Tier tier, String name) {
    return plan.stagesIn(tier).stream()
        .flatMap(stage -> stage.operators().stream())
        .filter(operator -> operator.name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  static Query query(Plan plan, String name) {
    return ((Operator.RunQuery) operator(plan, Tier.TRUSTED, name)).query();
  }

  /** Columns of the reading itself. */
  static List<ColumnRef> own(int... columns) {
    return Arrays.stream(columns).mapToObj(column -> new ColumnRef(0, column)).toList();
  }

  static ValueType.Numeric range(int scale, long min, long max) {
    return new ValueType.Numeric(scale, BigInteger.valueOf(min), BigInteger.valueOf(max));
  }

  static String notation(Column column) {
    String contents =
        column instanceof Column.Packed packed
            ? packed.slots().stream()
                .map(slot -> slot.field() + (slot.content() == Slot.Content.PRESENCE ? "?" : ""))
                .collect(joining(" "))
            : ((Column.Single) column).field();
    return column.key().scheme().label() + "[" + column.key().name() + "] " + contents;
  }
}
