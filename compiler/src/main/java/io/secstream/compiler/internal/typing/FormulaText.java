package io.secstream.compiler.internal.typing;

import static java.util.stream.Collectors.joining;

import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.expr.Op;
import io.secstream.protocol.internal.value.Value;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Writes formulas as SQL, for people to read. */
public record FormulaText(List<String> names) {
  private static final Map<Op, String> SIGNS =
      Map.of(
          Op.ADD,
          "+",
          Op.SUBTRACT,
          "-",
          Op.MULTIPLY,
          "*",
          Op.DIVIDE,
          "/",
          Op.EQUALS,
          "=",
          Op.LESS,
          "<",
          Op.AT_MOST,
          "<=",
          Op.AND,
          "AND",
          Op.OR,
          "OR",
          Op.CONCAT,
          "||");

  public String of(Expr formula) {
    if (formula instanceof Expr.Input input) {
      return names.get(input.place());
    } else if (formula instanceof Expr.Literal literal) {
      String text = literal.value().toText(ZoneOffset.UTC);
      boolean quoted =
          literal.value() instanceof Value.Text || literal.value() instanceof Value.Time;
      return quoted
          ? "'" + text.replace("'", "''") + "'"
          : text.isEmpty() ? "NULL" : text.toUpperCase(Locale.ROOT);
    }
    Expr.Call call = (Expr.Call) formula;
    if ((call.op() == Op.LESS || call.op() == Op.AT_MOST)
        && call.operand(0) instanceof Expr.Literal) {
      return nested(call.operand(1))
          + (call.op() == Op.LESS ? " > " : " >= ")
          + of(call.operand(0));
    } else if (call.op() == Op.NOT
        && call.operand(0) instanceof Expr.Call test
        && test.op() == Op.EQUALS) {
      return nested(test.operand(0)) + " <> " + nested(test.operand(1));
    } else if (call.op() == Op.NOT
        && call.operand(0) instanceof Expr.Call test
        && test.op() == Op.IN) {
      return nested(test.operand(0))
          + " NOT IN "
          + list(test.operands().subList(1, test.operands().size()));
    }
    String sign = SIGNS.get(call.op());
    if (sign != null) {
      boolean logical = call.op() == Op.AND || call.op() == Op.OR;
      return call.operands().stream()
          .map(each -> logical && !is(Op.OR, each) && !is(Op.AND, each) ? of(each) : nested(each))
          .collect(joining(" " + sign + " "));
    }
    return switch (call.op()) {
      case IF ->
          "CASE WHEN %s THEN %s ELSE %s END"
              .formatted(of(call.operand(0)), of(call.operand(1)), of(call.operand(2)));
      case IS_NULL -> nested(call.operand(0)) + " IS NULL";
      case NOT ->
          Conditions.requiredValue(call)
              .map(value -> nested(value) + " IS NOT NULL")
              .orElseGet(() -> "NOT " + nested(call.operand(0)));
      case FLOOR_TIME -> "FLOOR(%s TO %s)".formatted(of(call.operand(0)), word(call.operand(1)));
      case EXTRACT -> "EXTRACT(%s FROM %s)".formatted(word(call.operand(1)), of(call.operand(0)));
      case NEGATE -> "-" + nested(call.operand(0));
      case LIKE -> nested(call.operand(0)) + " LIKE " + nested(call.operand(1));
      case IN ->
          nested(call.operand(0))
              + " IN "
              + list(call.operands().subList(1, call.operands().size()));
      default -> call.op() + list(call.operands());
    };
  }

  private String word(Expr unit) {
    return of(unit).replace("'", "");
  }

  private String list(List<Expr> items) {
    return items.stream().map(this::of).collect(joining(", ", "(", ")"));
  }

  private String nested(Expr operand) {
    return operand instanceof Expr.Call call && SIGNS.containsKey(call.op())
        ? "(" + of(operand) + ")"
        : of(operand);
  }

  private static boolean is(Op op, Expr formula) {
    return formula instanceof Expr.Call call && call.op() == op;
  }
}
