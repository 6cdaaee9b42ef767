package io.secstream.compiler.internal.rewrite;

import static io.secstream.protocol.internal.expr.Expr.Literal.ONE;
import static io.secstream.protocol.internal.expr.Expr.Literal.ZERO;

import io.secstream.compiler.internal.typing.Conditions;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.expr.Op;
import io.secstream.protocol.internal.value.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Σ f·g = f·Σ g, where f is the same for all readings of a partial sum: a constant, a table's value
 * or a key. The cloud then totals g, which one device knows, and the trusted tier multiplies once.
 *
 * <p>A total skips NULL, so all of this is of values with NULL read as zero. Then a·b is the
 * product of the two, a + b is a·[b has a value] + b·[a has a value], and a CASE is [c]·a + (1 −
 * [c])·b.
 */
public final class CommonFactors {
  public static final String NAME = "common-factors";
  private static final int MAX_TERMS = 64;

  /** A factor for the trusted tier, times a number for the device. */
  public record Term(Expr factor, Expr summand) {}

  private final Conditions conditions;
  private final Predicate<Expr> isFactor;
  private final Predicate<Expr> isSummand;

  public CommonFactors(Conditions conditions, Predicate<Expr> isFactor, Predicate<Expr> isSummand) {
    this.conditions = conditions;
    this.isFactor = isFactor;
    this.isSummand = isSummand;
  }

  /** Terms that add up to the formula; empty if it does not come apart. */
  public Optional<List<Term>> termsOf(Expr formula) {
    if (formula instanceof Expr.Literal literal) {
      boolean nothing = !Numbers.isNumber(literal.value()) || Numbers.signum(literal.value()) == 0;
      return Optional.of(nothing ? List.of() : List.of(new Term(formula, ONE)));
    }
    if (isSummand.test(formula) && !hasConstantFactor(formula)) {
      return Optional.of(List.of(new Term(ONE, formula)));
    }
    Optional<List<Term>> apart =
        formula instanceof Expr.Call call && readsDevice(call) ? apart(call) : Optional.empty();
    return apart
        .filter(
            terms ->
                terms.size() <= MAX_TERMS
                    && terms.stream()
                        .allMatch(
                            term -> term.summand().equals(ONE) || isSummand.test(term.summand())))
        .or(
            () ->
                isFactor.test(formula)
                    ? Optional.of(List.of(new Term(formula, ONE)))
                    : Optional.empty());
  }

  /** Whether a part could be a summand. Taking anything else apart would gain nothing. */
  private boolean readsDevice(Expr formula) {
    return !isFactor.test(formula) || formula.parts().anyMatch(isSummand);
  }

  private Optional<List<Term>> apart(Expr.Call call) {
    Expr first = call.operand(0);
    return switch (call.op()) {
      case NEGATE -> negated(termsOf(first));
      case MULTIPLY -> times(termsOf(first), termsOf(call.operand(1)));
      case DIVIDE ->
          isFactor.test(call.operand(1))
              ? times(
                  termsOf(first),
                  Optional.of(List.of(new Term(Expr.call(Op.DIVIDE, ONE, call.operand(1)), ONE))))
              : Optional.empty();
      case ADD, SUBTRACT -> {
        Optional<List<Term>> second =
            times(where(conditions.hasValue(first)), termsOf(call.operand(1)));
        yield plus(
            times(where(conditions.hasValue(call.operand(1))), termsOf(first)),
            call.op() == Op.ADD ? second : negated(second));
      }
      case IF ->
          plus(
              times(where(first), termsOf(call.operand(1))),
              times(unless(first), termsOf(call.operand(2))));
      case COALESCE -> {
        List<Expr> rest = call.operands().subList(1, call.operands().size());
        Expr others = rest.size() == 1 ? rest.get(0) : new Expr.Call(Op.COALESCE, rest);
        yield plus(termsOf(first), times(unless(conditions.hasValue(first)), termsOf(others)));
      }
      default -> Optional.empty();
    };
  }

  /** The terms of [condition]. */
  public Optional<List<Term>> where(Expr condition) {
    Expr indicator = conditions.indicator(condition);
    if (indicator instanceof Expr.Literal || isSummand.test(indicator)) {
      return termsOf(indicator);
    } else if (isFactor.test(indicator)) {
      return Optional.of(List.of(new Term(indicator, ONE)));
    } else if (conditions.simplified(condition) instanceof Expr.Call call
        && (call.op() == Op.AND || call.op() == Op.OR)) {
      Function<Expr, Optional<List<Term>>> each = call.op() == Op.AND ? this::where : this::unless;
      Optional<List<Term>> all =
          call.operands().stream().map(each).reduce(termsOf(ONE), this::times);
      return call.op() == Op.AND ? all : plus(termsOf(ONE), negated(all));
    }
    return Optional.empty();
  }

  private Optional<List<Term>> unless(Expr condition) {
    return plus(termsOf(ONE), negated(where(condition)));
  }

  private Optional<List<Term>> negated(Optional<List<Term>> terms) {
    return times(termsOf(Expr.literal(-1)), terms);
  }

  private Optional<List<Term>> times(Optional<List<Term>> left, Optional<List<Term>> right) {
    if (left.isEmpty() || right.isEmpty() || left.get().size() * right.get().size() > MAX_TERMS) {
      return Optional.empty();
    }
    List<Term> terms = new ArrayList<>();
    for (Term a : left.get()) {
      for (Term b : right.get()) {
        Expr summand = conditions.product(a.summand(), b.summand());
        if (!summand.equals(ZERO)) {
          terms.add(new Term(conditions.product(a.factor(), b.factor()), summand));
        }
      }
    }
    return Optional.of(terms);
  }

  private static Optional<List<Term>> plus(Optional<List<Term>> left, Optional<List<Term>> right) {
    return left.flatMap(
        first -> right.map(second -> Stream.concat(first.stream(), second.stream()).toList()));
  }

  private static boolean hasConstantFactor(Expr formula) {
    return formula instanceof Expr.Call call
        && (call.op() == Op.NEGATE
            || (call.op() == Op.MULTIPLY
                && call.operands().stream()
                    .anyMatch(
                        operand -> operand instanceof Expr.Literal || hasConstantFactor(operand))));
  }
}
