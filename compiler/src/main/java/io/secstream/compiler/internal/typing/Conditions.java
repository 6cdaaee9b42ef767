package io.secstream.compiler.internal.typing;

import static io.secstream.protocol.internal.expr.Expr.Literal.FALSE;
import static io.secstream.protocol.internal.expr.Expr.Literal.NULL;
import static io.secstream.protocol.internal.expr.Expr.Literal.ONE;
import static io.secstream.protocol.internal.expr.Expr.Literal.TRUE;
import static io.secstream.protocol.internal.expr.Expr.Literal.ZERO;

import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.expr.Op;
import io.secstream.protocol.internal.value.Numbers;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Builds and simplifies conditions of which only one thing matters: whether they are TRUE. That is
 * so in WHERE and in WHEN.
 */
public record Conditions(Typing types) {
  private static final Set<Op> CAN_GIVE_NULL = EnumSet.of(Op.DIVIDE, Op.MOD, Op.SQRT, Op.POWER);

  public static Expr not(Expr condition) {
    return condition instanceof Expr.Call call && call.op() == Op.NOT
        ? call.operand(0)
        : Expr.call(Op.NOT, condition);
  }

  /** The condition of {@code IF(condition, 1, 0)}, if the formula is that. */
  public static Optional<Expr> indicated(Expr formula) {
    return formula instanceof Expr.Call call
            && call.op() == Op.IF
            && call.operands().subList(1, 3).equals(List.of(ONE, ZERO))
        ? Optional.of(call.operand(0))
        : Optional.empty();
  }

  /** The x of {@code NOT (x IS NULL)}, if the condition is that. */
  public static Optional<Expr> requiredValue(Expr condition) {
    return condition instanceof Expr.Call not
            && not.op() == Op.NOT
            && not.operand(0) instanceof Expr.Call test
            && test.op() == Op.IS_NULL
        ? Optional.of(test.operand(0))
        : Optional.empty();
  }

  /** That a formula is not NULL, in terms of its inputs where that can be said. */
  public Expr hasValue(Expr formula) {
    if (!types.of(formula).nullable()) {
      return TRUE;
    } else if (formula instanceof Expr.Literal) {
      return FALSE;
    } else if (formula instanceof Expr.Call call) {
      if (call.op().isStrict() && (!CAN_GIVE_NULL.contains(call.op()) || dividesByConstant(call))) {
        return simplified(Expr.allOf(call.operands().stream().map(this::hasValue).toList()));
      } else if (call.op() == Op.IF && call.operand(2).equals(NULL)) {
        return simplified(Expr.allOf(List.of(call.operand(0), hasValue(call.operand(1)))));
      }
    }
    return not(Expr.call(Op.IS_NULL, formula));
  }

  /** One where the condition holds, and otherwise zero. */
  public Expr indicator(Expr condition) {
    Expr simple = simplified(condition);
    return simple instanceof Expr.Literal
        ? (simple.equals(TRUE) ? ONE : ZERO)
        : Expr.call(Op.IF, simple, ONE, ZERO);
  }

  /** The product of two numbers that are to be totalled, of which either may be an indicator. */
  public Expr product(Expr left, Expr right) {
    if (left.equals(ONE) || right.equals(ONE)) {
      return left.equals(ONE) ? right : left;
    }
    Optional<Expr> first = indicated(left);
    Optional<Expr> second = indicated(right);
    if (first.isPresent() && second.isPresent()) {
      return indicator(Expr.allOf(List.of(first.get(), second.get())));
    } else if (first.isPresent() || second.isPresent()) {
      return Expr.call(
          Op.IF, first.or(() -> second).orElseThrow(), first.isPresent() ? right : left, ZERO);
    }
    return Expr.call(Op.MULTIPLY, left, right);
  }

  public Expr simplified(Expr condition) {
    if (!(condition instanceof Expr.Call call)) {
      return condition.equals(NULL) ? FALSE : condition;
    }
    return switch (call.op()) {
      case AND -> all(call.operands().stream().map(this::simplified).toList());
      case OR -> any(call.operands().stream().map(this::simplified).toList());
      case IF ->
          simplified(call.operand(2)).equals(FALSE)
              ? all(List.of(simplified(call.operand(0)), simplified(call.operand(1))))
              : condition;
      case NOT -> negated(call.operand(0));
      default -> condition;
    };
  }

  private Expr negated(Expr condition) {
    if (condition instanceof Expr.Literal) {
      return condition.equals(FALSE) ? TRUE : FALSE;
    } else if (condition instanceof Expr.Call call) {
      if (call.op() == Op.AND || call.op() == Op.OR) {
        return simplified(
            new Expr.Call(
                call.op() == Op.AND ? Op.OR : Op.AND,
                call.operands().stream().map(Conditions::not).toList()));
      } else if (call.op() == Op.IF && call.operand(2).equals(NULL)) {
        return all(List.of(simplified(call.operand(0)), negated(call.operand(1))));
      } else if (call.op() == Op.LESS || call.op() == Op.AT_MOST) {
        return Expr.call(
            call.op() == Op.LESS ? Op.AT_MOST : Op.LESS, call.operand(1), call.operand(0));
      } else if (call.op() == Op.NOT) {
        return simplified(call.operand(0));
      }
    }
    return not(condition);
  }

  private static Expr all(List<Expr> conditions) {
    List<Expr> parts = Expr.allOf(conditions).conjuncts();
    if (parts.contains(FALSE)) {
      return FALSE;
    }
    return Expr.allOf(
        parts.stream()
            .filter(
                part ->
                    requiredValue(part)
                        .filter(value -> parts.stream().anyMatch(other -> needs(other, value)))
                        .isEmpty())
            .toList());
  }

  private static Expr any(List<Expr> conditions) {
    List<Expr> parts = conditions.stream().filter(part -> !part.equals(FALSE)).distinct().toList();
    if (parts.isEmpty() || parts.contains(TRUE)) {
      return parts.isEmpty() ? FALSE : TRUE;
    }
    return parts.size() == 1 ? parts.get(0) : new Expr.Call(Op.OR, parts);
  }

  /** Whether a formula is NULL whenever the value is. */
  private static boolean needs(Expr formula, Expr value) {
    return formula.equals(value)
        || (formula instanceof Expr.Call call
            && call.op().isStrict()
            && call.operands().stream().anyMatch(operand -> needs(operand, value)));
  }

  private static boolean dividesByConstant(Expr.Call call) {
    return call.op() != Op.SQRT
        && call.operand(1) instanceof Expr.Literal literal
        && Numbers.isNumber(literal.value())
        && Numbers.signum(literal.value()) > 0;
  }
}
