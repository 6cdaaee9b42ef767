package io.secstream.testkit.differential;

import io.secstream.protocol.internal.expr.CalendarField;
import io.secstream.protocol.internal.expr.CalendarUnit;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.expr.Op;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.value.Numbers;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Well-typed formulas over a fixed row, of any shape that a contract can hold, and rows for them.
 */
record DeviceFormulas(Dice dice) {
  enum Type {
    NUMBER(0),
    TEXT(1),
    FLAG(2),
    TIME(3);

    /** That of the row's first field of this type. */
    private final int place;

    Type(int place) {
      this.place = place;
    }
  }

  static final List<DeviceContract.TypedField> FIELDS =
      List.of(
          new DeviceContract.TypedField("a", wide(3, 30)),
          new DeviceContract.TypedField("s", new ValueType.Textual(40)),
          new DeviceContract.TypedField("f", new ValueType.Logical()),
          new DeviceContract.TypedField(
              "ts", new ValueType.Temporal(ValueType.Temporal.YEAR_1_MILLIS)),
          new DeviceContract.TypedField("b", wide(0, 12)),
          new DeviceContract.TypedField("t", new ValueType.Textual(40)));

  /** With gaps and overlaps at midnight, of half an hour and of a whole day. */
  static final List<String> ZONES =
      List.of(
          "Europe/Berlin",
          "America/Sao_Paulo",
          "America/Havana",
          "America/St_Johns",
          "Australia/Lord_Howe",
          "Pacific/Apia",
          "Pacific/Kwajalein",
          "Asia/Kathmandu",
          "America/Asuncion",
          "UTC",
          "Z",
          "-03:30");

  private static final List<String> PIECES =
      List.of(
          "a",
          "b",
          "Z",
          "ab",
          " ",
          "\t",
          ",",
          ",",
          "%",
          "_",
          "1",
          "25",
          ".5",
          "-",
          "e3",
          "é",
          "ß",
          "Σ",
          "İ",
          Character.toString(0xff5e),
          Character.toString(0x1f600));

  static ValueType wide(int scale, int digits) {
    BigInteger bound = BigInteger.TEN.pow(digits);
    return new ValueType.Numeric(scale, bound.negate(), bound);
  }

  /** At 100 decimals a number shows even the last digit of a root. */
  ValueType fieldFor(Type type) {
    return switch (type) {
      case NUMBER -> wide(dice.oneOf(0, 2, 100), dice.oneOf(110, 300));
      case TEXT -> new ValueType.Textual(dice.oneOf(13, 200));
      case FLAG, TIME -> FIELDS.get(type.place).type();
    };
  }

  Map<String, Value> row() {
    Map<String, Value> row =
        new TreeMap<>(
            Map.of(
                "a",
                number(),
                "b",
                Value.of(dice.between(-9, 9)),
                "s",
                text(),
                "t",
                text(),
                "f",
                new Value.Bool(dice.percent(50))));
    row.keySet().removeIf(name -> dice.percent(8));
    row.put("ts", timeNearAChange(dice.pick(ZONES)));
    return row;
  }

  private Value number() {
    long units = dice.oneOf(dice.between(-20, 20), dice.between(-99_999, 99_999));
    BigDecimal number = BigDecimal.valueOf(units, dice.between(-2, 5));
    return new Value.Decimal(
        dice.percent(20)
            ? number.multiply(BigDecimal.valueOf(dice.below(Long.MAX_VALUE), 3))
            : number);
  }

  private Value text() {
    return new Value.Text(
        String.join("", dice.several(0, dice.oneOf(1, 2, 7), () -> dice.pick(PIECES))));
  }

  Value timeNearAChange(String zone) {
    List<ZoneOffsetTransition> changes = ZoneId.of(zone).getRules().getTransitions();
    if (changes.isEmpty() || dice.percent(15)) {
      long first = ValueType.Temporal.YEAR_1_MILLIS;
      return new Value.Time(first + dice.below(ValueType.Temporal.YEAR_10000_MILLIS - first));
    }
    long reach = dice.oneOf(2L, 7_200_000L, 90_000_000L, 900_000_000L);
    return new Value.Time(
        dice.pick(changes).getInstant().toEpochMilli() + dice.below(2 * reach) - reach);
  }

  Expr of(Type type, int depth) {
    if (depth == 0 || dice.percent(10)) {
      return leaf(type);
    }
    int below = depth - 1;
    if (dice.percent(20)) {
      Op op = dice.oneOf(Op.IF, Op.COALESCE, Op.GREATEST, Op.LEAST);
      return op == Op.IF
          ? Expr.call(op, of(Type.FLAG, below), of(type, below), of(type, below))
          : several(op, type, below);
    }
    return switch (type) {
      case NUMBER -> numeric(below);
      case TEXT -> textual(below);
      case FLAG -> logical(below);
      case TIME ->
          dice.percent(50)
              ? Expr.call(Op.ADD_MILLIS, of(type, below), whole(-1_000_000_000, 1_000_000_000))
              : onCalendar(Op.FLOOR_TIME, CalendarUnit.values(), below);
    };
  }

  private Expr leaf(Type type) {
    if (dice.percent(3)) {
      return Expr.Literal.NULL;
    }
    if (dice.percent(50)) {
      return Expr.input(type.place);
    }
    return switch (type) {
      case NUMBER ->
          dice.oneOf(
              Expr.input(4),
              Expr.literal(number()),
              Expr.literal(Numbers.divide(number(), Value.of(21))));
      case TEXT -> dice.oneOf(Expr.input(5), Expr.literal(text()));
      case FLAG -> Expr.literal(dice.percent(50));
      case TIME -> Expr.literal(timeNearAChange(dice.pick(ZONES)));
    };
  }

  private Expr numeric(int depth) {
    Op op =
        dice.oneOf(
            Op.ADD,
            Op.SUBTRACT,
            Op.MULTIPLY,
            Op.DIVIDE,
            Op.MOD,
            Op.NEGATE,
            Op.ABS,
            Op.FLOOR,
            Op.CEIL,
            Op.ROUND,
            Op.POWER,
            Op.SQRT,
            Op.TO_NUMBER,
            Op.CHAR_LENGTH,
            Op.EXTRACT);
    return switch (op) {
      case ADD, SUBTRACT, MULTIPLY, DIVIDE, MOD ->
          Expr.call(op, of(Type.NUMBER, depth), of(Type.NUMBER, depth));
      case ROUND, POWER ->
          Expr.call(op, of(Type.NUMBER, depth), dice.oneOf(whole(-3, 4), whole(-15, 15)));
      case TO_NUMBER, CHAR_LENGTH -> Expr.call(op, of(Type.TEXT, depth));
      case EXTRACT -> onCalendar(op, CalendarField.values(), depth);
      default -> Expr.call(op, of(Type.NUMBER, depth));
    };
  }

  private Expr textual(int depth) {
    Op op =
        dice.oneOf(Op.SPLIT_PART, Op.COMPOSITE_PART, Op.UPPER, Op.LOWER, Op.CONCAT, Op.SUBSTRING);
    Expr text = of(Type.TEXT, depth);
    int parts = dice.between(1, 2);
    return switch (op) {
      case SPLIT_PART -> Expr.call(op, text, delimiter(), whole(1, 3));
      case COMPOSITE_PART -> Expr.call(op, text, delimiter(), whole(1, parts), Expr.literal(parts));
      case CONCAT -> Expr.call(op, text, of(Type.TEXT, depth));
      case SUBSTRING -> Expr.call(op, text, whole(1, 4), whole(0, 4));
      default -> Expr.call(op, text);
    };
  }

  private Expr logical(int depth) {
    Op op =
        dice.oneOf(
            Op.EQUALS,
            Op.LESS,
            Op.AT_MOST,
            Op.NOT,
            Op.LIKE,
            Op.HAS_TOKEN,
            Op.AND,
            Op.OR,
            Op.IS_NULL,
            Op.IN);
    Type any = dice.oneOf(Type.values());
    return switch (op) {
      case NOT -> Expr.call(op, of(Type.FLAG, depth));
      case LIKE -> {
        List<String> symbols =
            dice.several(0, 4, () -> dice.oneOf("%", "%", "_", "é%", "é_", "éé", "a", ","));
        yield Expr.call(
            op,
            of(Type.TEXT, depth),
            Expr.literal(String.join("", symbols)),
            Expr.literal(dice.oneOf("", "é")));
      }
      case HAS_TOKEN -> Expr.call(op, of(Type.TEXT, depth), leaf(Type.TEXT), delimiter());
      case AND, OR -> several(op, Type.FLAG, depth);
      case IS_NULL -> Expr.call(op, of(any, depth));
      case IN -> several(op, any, depth);
      default -> Expr.call(op, of(any, depth), of(any, depth));
    };
  }

  private Expr onCalendar(Op op, Enum<?>[] names, int depth) {
    return Expr.call(
        op,
        of(Type.TIME, depth),
        Expr.literal(dice.pick(List.of(names)).name()),
        Expr.literal(dice.pick(ZONES)));
  }

  private Expr several(Op op, Type type, int depth) {
    return new Expr.Call(op, dice.several(2, 3, () -> of(type, depth)));
  }

  private Expr whole(int least, int most) {
    return Expr.literal(dice.between(least, most));
  }

  private Expr delimiter() {
    return Expr.literal(dice.oneOf("", ",", ",", "ab", "é"));
  }
}
