package io.secstream.compiler.internal.sql;

import static io.secstream.protocol.internal.expr.Expr.Literal.NULL;
import static io.secstream.protocol.internal.expr.Expr.Literal.ONE;
import static io.secstream.protocol.internal.expr.Expr.Literal.ZERO;

import io.secstream.compiler.internal.diagnostic.Mends;
import io.secstream.protocol.internal.expr.CalendarField;
import io.secstream.protocol.internal.expr.CalendarUnit;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.expr.Op;
import io.secstream.protocol.internal.value.Value;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlBasicTypeNameSpec;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlNode;

/**
 * SQL's scalar functions.
 *
 * @param onDevice whether those that refuse a reading are allowed, as they are in a field's formula
 */
record Functions(QueryText text, ZoneId zone, boolean onDevice) {
  private static final int ANY = Integer.MAX_VALUE;

  private record Signature(Op op, int least, int most) {}

  private static final Map<String, Signature> PLAIN =
      new TreeMap<>(
          Map.ofEntries(
              Map.entry("ABS", new Signature(Op.ABS, 1, 1)),
              Map.entry("CEIL", new Signature(Op.CEIL, 1, 1)),
              Map.entry("CEILING", new Signature(Op.CEIL, 1, 1)),
              Map.entry("FLOOR", new Signature(Op.FLOOR, 1, 1)),
              Map.entry("MOD", new Signature(Op.MOD, 2, 2)),
              Map.entry("POWER", new Signature(Op.POWER, 2, 2)),
              Map.entry("SQRT", new Signature(Op.SQRT, 1, 1)),
              Map.entry("COALESCE", new Signature(Op.COALESCE, 2, ANY)),
              Map.entry("IFNULL", new Signature(Op.COALESCE, 2, 2)),
              Map.entry("LENGTH", new Signature(Op.CHAR_LENGTH, 1, 1)),
              Map.entry("GREATEST", new Signature(Op.GREATEST, 2, ANY)),
              Map.entry("LEAST", new Signature(Op.LEAST, 2, ANY)),
              Map.entry("UPPER", new Signature(Op.UPPER, 1, 1)),
              Map.entry("LOWER", new Signature(Op.LOWER, 1, 1)),
              Map.entry("CHAR_LENGTH", new Signature(Op.CHAR_LENGTH, 1, 1))));

  private static final List<String> OTHERS =
      List.of("ROUND", "NULLIF", "CAST", "EXTRACT", "SUBSTRING", "SPLIT_PART", "HAS_TOKEN");
  private static final List<String> WHOLE_TYPES = List.of("INT", "INTEGER", "BIGINT", "SMALLINT");
  private static final List<String> FRACTION_TYPES =
      List.of("DOUBLE", "FLOAT", "REAL", "DECIMAL", "NUMERIC");

  Expr read(SqlCall call, Function<SqlNode, Expr> reader, Function<SqlNode, String> delimiters) {
    String name = Features.functionOf(call);
    if (call.getFunctionQuantifier() != null) {
      throw text.unsupported(call, name + " with DISTINCT or ALL", "leave that out");
    } else if (name.equals("FLOOR") && call.operandCount() == 2) {
      return onCalendar(
          Op.FLOOR_TIME, reader.apply(call.operand(0)), call.operand(1), CalendarUnit.values());
    } else if (name.equals("DATE_TRUNC")
        && call.operandCount() == 2
        && call.operand(0) instanceof SqlCharStringLiteral) {
      return onCalendar(
          Op.FLOOR_TIME, reader.apply(call.operand(1)), call.operand(0), CalendarUnit.values());
    } else if (name.matches("(TUMBLE|HOP)(_START|_END)?")) {
      throw text.unsupported(
          call,
          name + " outside FROM",
          "read FROM TABLE(TUMBLE(TABLE stream, DESCRIPTOR(time), INTERVAL '1' HOUR)), and group by window_start");
    } else if (name.equals("CEIL") && call.operandCount() == 2) {
      throw text.unsupported(call, "CEIL of a time", "use FLOOR");
    } else if (isOneOf(name, CalendarField.values())) {
      return Expr.call(
          Op.EXTRACT,
          operands(call, 1, 1, reader).get(0),
          Expr.literal(name),
          Expr.literal(zone.getId()));
    } else if (onDevice && (name.equals("COMPOSITE_PART") || name.equals("TO_NUMBER"))) {
      return name.equals("TO_NUMBER")
          ? new Expr.Call(Op.TO_NUMBER, operands(call, 1, 1, reader))
          : compositePart(call, reader);
    }
    return switch (name) {
      case "ROUND" -> {
        List<Expr> operands = operands(call, 1, 2, reader);
        yield Expr.call(Op.ROUND, operands.get(0), operands.size() == 1 ? ZERO : operands.get(1));
      }
      case "NULLIF" -> {
        List<Expr> operands = operands(call, 2, 2, reader);
        yield Expr.call(Op.IF, new Expr.Call(Op.EQUALS, operands), NULL, operands.get(0));
      }
      case "CAST" -> cast(reader.apply(call.operand(0)), call.operand(1));
      case "EXTRACT" ->
          onCalendar(
              Op.EXTRACT, reader.apply(call.operand(1)), call.operand(0), CalendarField.values());
      case "SUBSTRING" -> {
        List<Expr> operands = operands(call, 2, 3, reader);
        yield Expr.call(
            Op.SUBSTRING,
            operands.get(0),
            count(call, 1, reader),
            operands.size() == 2 ? Expr.literal(ANY) : count(call, 2, reader));
      }
      case "SPLIT_PART" ->
          Expr.call(
              Op.SPLIT_PART,
              operands(call, 3, 3, reader).get(0),
              Expr.literal(constantText(call, 1, reader)),
              count(call, 2, reader));
      case "HAS_TOKEN" ->
          Expr.call(
              Op.HAS_TOKEN,
              operands(call, 2, 2, reader).get(0),
              Expr.literal(constantText(call, 1, reader)),
              Expr.literal(delimiters.apply(call.operand(0))));
      default -> plain(name, call, reader);
    };
  }

  String constantText(SqlCall call, int place, Function<SqlNode, Expr> reader) {
    if (reader.apply(call.operand(place)) instanceof Expr.Literal literal
        && literal.value() instanceof Value.Text word) {
      return word.value();
    }
    throw text.problem(
        call.operand(place), Features.nameOf(call) + " needs constant text in quotes here");
  }

  private Expr plain(String name, SqlCall call, Function<SqlNode, Expr> reader) {
    Signature signature = PLAIN.get(name);
    if (signature == null) {
      List<String> known =
          Stream.of(Aggregates.NAMES, PLAIN.keySet(), OTHERS).flatMap(Collection::stream).toList();
      throw text.unsupported(
          call, name, Mends.nearest(name, known).orElse("the SQL reference lists the functions"));
    }
    return new Expr.Call(
        signature.op(), operands(call, signature.least(), signature.most(), reader));
  }

  private List<Expr> operands(SqlCall call, int least, int most, Function<SqlNode, Expr> reader) {
    if (call.operandCount() < least || call.operandCount() > most) {
      String count =
          least == most ? "" + least : most == ANY ? "at least " + least : least + " or " + most;
      throw text.problem(
          call,
          Features.nameOf(call) + " takes " + count + (most == 1 ? " argument" : " arguments"));
    }
    return call.getOperandList().stream().map(reader).toList();
  }

  private Expr compositePart(SqlCall call, Function<SqlNode, Expr> reader) {
    Expr whole = operands(call, 4, 4, reader).get(0);
    Expr parts = count(call, 3, reader);
    Expr number = Expr.call(Op.LEAST, count(call, 2, reader), parts);
    return Expr.call(
        Op.COMPOSITE_PART,
        whole,
        Expr.literal(constantText(call, 1, reader)),
        new Expr.Literal(number.evaluate(List.of())),
        parts);
  }

  private Expr count(SqlCall call, int place, Function<SqlNode, Expr> reader) {
    if (reader.apply(call.operand(place)) instanceof Expr.Literal literal
        && literal.value() instanceof Value.Decimal number
        && number.value().toPlainString().matches("[1-9][0-9]{0,8}")) {
      return literal;
    }
    throw text.problem(
        call.operand(place), Features.nameOf(call) + " needs a constant whole number from 1 here");
  }

  private Expr onCalendar(Op op, Expr time, SqlNode unit, Enum<?>[] units) {
    String name =
        unit instanceof SqlIntervalQualifier qualifier
            ? Intervals.unitOf(qualifier)
            : unit.toString().replace("'", "").toUpperCase(Locale.ROOT);
    if (!isOneOf(name, units)) {
      throw text.unsupported(
          unit,
          "the unit " + name,
          Mends.choose(name, Arrays.stream(units).map(Enum::name).toList()));
    }
    return Expr.call(op, time, Expr.literal(name), Expr.literal(zone.getId()));
  }

  /** Numbers have no width, so a cast only rounds. */
  private Expr cast(Expr number, SqlNode target) {
    if (target instanceof SqlDataTypeSpec type && type.getCollectionsTypeName() == null) {
      String name = type.getTypeName().toString().toUpperCase(Locale.ROOT);
      boolean sized =
          type.getTypeNameSpec() instanceof SqlBasicTypeNameSpec basic && basic.getPrecision() >= 0;
      if (WHOLE_TYPES.contains(name)) {
        return Expr.call(Op.ROUND, number, ZERO);
      } else if (name.equals("DECIMAL") && sized) {
        return Expr.call(
            Op.ROUND,
            number,
            Expr.literal(Math.max(0, ((SqlBasicTypeNameSpec) type.getTypeNameSpec()).getScale())));
      } else if (FRACTION_TYPES.contains(name)) {
        return Expr.call(Op.MULTIPLY, ONE, number);
      }
    }
    throw text.unsupported(
        target,
        "CAST to this type",
        "cast numbers to INTEGER, DOUBLE or DECIMAL(p, s), and for a date write FLOOR(time TO DAY)");
  }

  private static boolean isOneOf(String name, Enum<?>[] choices) {
    return Arrays.stream(choices).anyMatch(choice -> choice.name().equals(name));
  }
}
