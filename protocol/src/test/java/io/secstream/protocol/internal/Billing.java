package io.secstream.protocol.internal;

import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.DeviceContract.TypedField;
import io.secstream.protocol.internal.plan.KeyFamily;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Query;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Slot;
import io.secstream.protocol.internal.plan.Source;
import io.secstream.protocol.internal.plan.Stage;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.plan.VertexCode;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.protocol.internal.window.Windows;
import java.math.BigInteger;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;

/** The app of the golden files. It has every kind of type, column and operator. */
final class Billing {
  static final long KEY_SET = 0x8123456789abcdefL;
  static final KeyFamily METER_KEY = new KeyFamily(Scheme.DET, "readings.meter");
  static final KeyFamily KW_KEY = new KeyFamily(Scheme.PAILLIER, "readings.kw");
  static final KeyFamily CARRY_KEY = new KeyFamily(Scheme.RANDOM, "readings.*");

  private static final ValueType METER = new ValueType.Textual(20);
  private static final ValueType TS = new ValueType.Temporal(ValueType.Temporal.YEAR_1_MILLIS);
  private static final ValueType.Numeric KW =
      new ValueType.Numeric(3, BigInteger.valueOf(-5000), BigInteger.valueOf(1_000_000));
  private static final ValueType ROOM = new ValueType.Enumerated(List.of("hall", "attic"));
  private static final ValueType OUTAGE = new ValueType.Logical();

  static final DeviceContract CONTRACT =
      new DeviceContract(
          "readings",
          Topic.stream("billing", "readings", 3),
          List.of(
              new TypedField("meter", METER),
              new TypedField("ts", TS),
              new TypedField("kw", KW),
              new TypedField("room", ROOM),
              new TypedField("outage", OUTAGE)),
          "meter",
          "ts",
          Duration.ofHours(1),
          List.of(
              new Column.Single(METER_KEY, "meter", METER),
              new Column.Packed(
                  KW_KEY, List.of(Slot.presence("kw"), Slot.value("kw", KW)), 1L << 32),
              new Column.Single(CARRY_KEY, "ts", TS),
              new Column.Single(CARRY_KEY, "room", ROOM),
              new Column.Single(new KeyFamily(Scheme.PLAIN, ""), "outage", OUTAGE)),
          false);

  private Billing() {}

  static Plan plan() {
    ZoneId berlin = ZoneId.of("Europe/Berlin");
    Windows hours = new Windows(Duration.ofHours(1), berlin);
    Windows days = new Windows(Duration.ofDays(1), berlin);
    Query hourly =
        new Query(
            hours,
            List.of("meter"),
            List.of(
                new Query.Output("window_start", Query.Kind.WINDOW_START, null),
                new Query.Output("window_end", Query.Kind.WINDOW_END, null),
                new Query.Output("meter", Query.Kind.KEY, "meter"),
                new Query.Output("n", Query.Kind.COUNT_ROWS, null),
                new Query.Output("measured", Query.Kind.COUNT, "kw"),
                new Query.Output("total", Query.Kind.SUM, "kw"),
                new Query.Output("mean", Query.Kind.AVG, "kw")));
    Query rooms =
        new Query(days, List.of("room"), List.of(new Query.Output("room", Query.Kind.KEY, "room")));
    VertexCode moves =
        new VertexCode(
            "com.example.Moves",
            hours,
            true,
            List.of("meter"),
            List.of(
                new VertexCode.Input(
                    "meter", true, "", Map.of(VertexCode.Use.EQUALS, "readings.meter"), List.of(0)),
                new VertexCode.Input(
                    "kw", true, "", Map.of(VertexCode.Use.ADD, "readings.kw"), List.of(1))),
            List.of(),
            List.of("meter", "total"));
    Topic partials = Topic.partials("billing", 2);
    return new Plan(
        "billing",
        berlin,
        List.of(new Source(CONTRACT, Duration.ofMinutes(5), Duration.ofDays(7))),
        List.of(
            new Stage(
                "cloud-readings",
                Tier.CLOUD,
                CONTRACT.topic(),
                partials,
                List.of(
                    new Operator.PartialSums("hourly", "readings", hours, List.of(0), List.of(1)),
                    new Operator.Forward("rooms", "readings", days, true, List.of(3)),
                    new Operator.RunVertex("moves", "readings", moves))),
            new Stage(
                "trusted",
                Tier.TRUSTED,
                partials,
                Topic.results("billing"),
                List.of(
                    new Operator.MergeSums("hourly", "readings", hourly),
                    new Operator.Aggregate("rooms", "readings", rooms),
                    new Operator.OpenRows("moves", "readings", moves, true)))),
        List.of());
  }
}
