package io.secstream.protocol.internal;

import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.expr.Op;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.DeviceContract.TypedField;
import io.secstream.protocol.internal.plan.KeyFamily;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Slot;
import io.secstream.protocol.internal.plan.Source;
import io.secstream.protocol.internal.plan.Stage;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.plan.VertexCode;
import io.secstream.protocol.internal.query.Cadence;
import io.secstream.protocol.internal.query.ColumnRef;
import io.secstream.protocol.internal.query.Gather;
import io.secstream.protocol.internal.query.Measure;
import io.secstream.protocol.internal.query.Query;
import io.secstream.protocol.internal.query.Rel;
import io.secstream.protocol.internal.query.Selection;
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
    Gather.Layout layout =
        new Gather.Layout(
            10, 7, List.of(2), List.of(new Gather.Total(8, 0, 0), new Gather.Total(9, 0, 1)));
    List<Measure> totals =
        List.of(
            new Measure(Measure.Kind.TOTAL, Expr.input(8)),
            new Measure(Measure.Kind.TOTAL, Expr.input(9)));
    Gather byMeter =
        new Gather(
            "hourly",
            "readings",
            hours,
            layout,
            List.of(),
            Expr.Literal.TRUE,
            List.of(Expr.input(2)),
            totals);
    Expr mean =
        Expr.call(Op.ROUND, Expr.call(Op.DIVIDE, Expr.input(4), Expr.input(3)), Expr.literal(9));
    Query hourly =
        new Query(
            List.of(byMeter),
            new Rel.Groups(0),
            List.of("meter", "mean"),
            List.of(Expr.input(2), mean),
            Cadence.ON_CLOSE);
    Gather rooms =
        new Gather(
            "rooms",
            "readings",
            days,
            new Gather.Layout(8, 7, List.of(3, 5), List.of()),
            List.of(),
            Expr.Literal.TRUE,
            List.of(Expr.input(3), Expr.input(5)),
            List.of());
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
            List.of("meter", "total"),
            List.of(),
            null);
    Topic partials = Topic.partials("billing", 2);
    return new Plan(
        "billing",
        berlin,
        List.of(new Source(CONTRACT, Duration.ofMinutes(5), Duration.ofDays(7))),
        List.of(),
        List.of(
            new Stage(
                "cloud-readings",
                Tier.CLOUD,
                CONTRACT.topic(),
                partials,
                List.of(
                    new Operator.PartialSums(
                        "hourly",
                        "readings",
                        hours,
                        Cadence.ON_CLOSE,
                        Selection.EVERYTHING,
                        false,
                        List.of(new ColumnRef(0, 0)),
                        List.of(1),
                        List.of()),
                    new Operator.Forward(
                        "rooms",
                        "readings",
                        days,
                        true,
                        Selection.EVERYTHING,
                        List.of(new ColumnRef(0, 2), new ColumnRef(0, 3))),
                    new Operator.RunVertex("moves", "readings", moves)),
                List.of()),
            new Stage(
                "trusted",
                Tier.TRUSTED,
                partials,
                Topic.results("billing"),
                List.of(
                    new Operator.RunQuery("hourly", "readings", hourly),
                    new Operator.PickRows("rooms", "readings", rooms, List.of("room")),
                    new Operator.OpenRows("moves", "readings", moves, true)),
                List.of())),
        List.of());
  }
}
