package io.secstream.compiler.internal.rewrite;

import static io.secstream.protocol.internal.expr.Expr.Literal.NULL;
import static io.secstream.protocol.internal.expr.Expr.Literal.ONE;
import static io.secstream.protocol.internal.expr.Expr.Literal.TRUE;
import static io.secstream.protocol.internal.expr.Expr.Literal.ZERO;

import io.secstream.compiler.internal.typing.Conditions;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.expr.Op;
import io.secstream.protocol.internal.query.Measure;
import java.util.function.Function;

/**
 * Every aggregate but the extremes is a formula over totals, which the cloud can add. With n the
 * count of x, and s and q the totals of x and of x²:
 *
 * <pre>
 * COUNT(x) = total of (1 if x has a value)      VAR_POP(x)  = (nq − s²) / n²
 * SUM(x)   = s if n &gt; 0                         VAR_SAMP(x) = (nq − s²) / (n(n − 1))
 * AVG(x)   = s / n                              STDDEV      = √VAR
 * </pre>
 *
 * @param measure gives what stands for a measure in the result
 */
public record AggregatesAsSums(
    Conditions conditions, Function<Measure, Expr> measure, RewriteLog.Notes notes) {
  public static final String NAME = "aggregates-as-sums";

  /** SQL's aggregates. */
  public enum Aggregate {
    COUNT,
    SUM,
    AVG,
    MIN,
    MAX,
    VAR_POP,
    VAR_SAMP,
    STDDEV_POP,
    STDDEV_SAMP
  }

  /** {@code written} is the argument as it reads in a note. */
  public Expr expand(Aggregate aggregate, boolean distinct, Expr argument, String written) {
    return switch (aggregate) {
      case MIN -> measure.apply(new Measure(Measure.Kind.MIN, argument));
      case MAX -> measure.apply(new Measure(Measure.Kind.MAX, argument));
      case COUNT -> count(argument, distinct);
      case SUM ->
          conditions.hasValue(argument).equals(TRUE)
              ? total(argument, distinct)
              : Expr.call(
                  Op.IF,
                  Expr.call(Op.LESS, ZERO, count(argument, distinct)),
                  total(argument, distinct),
                  NULL);
      case AVG -> {
        notes.add(NAME, "AVG(%s) is a sum divided by a count".formatted(written));
        yield Expr.call(Op.DIVIDE, total(argument, distinct), count(argument, distinct));
      }
      case VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP -> {
        notes.add(
            NAME,
            "%s(%s) comes from a count, a sum and a sum of squares".formatted(aggregate, written));
        Expr variance =
            variance(
                argument, aggregate == Aggregate.VAR_SAMP || aggregate == Aggregate.STDDEV_SAMP);
        yield aggregate == Aggregate.VAR_POP || aggregate == Aggregate.VAR_SAMP
            ? variance
            : Expr.call(Op.SQRT, variance);
      }
    };
  }

  private Expr variance(Expr argument, boolean ofSample) {
    Expr count = count(argument, false);
    Expr sum = total(argument, false);
    Expr squares = total(times(argument, argument), false);
    return Expr.call(
        Op.DIVIDE,
        Expr.call(Op.SUBTRACT, times(count, squares), times(sum, sum)),
        times(count, ofSample ? Expr.call(Op.SUBTRACT, count, ONE) : count));
  }

  private Expr count(Expr argument, boolean distinct) {
    return distinct
        ? measure.apply(new Measure(Measure.Kind.DISTINCT_COUNT, argument))
        : total(conditions.indicator(conditions.hasValue(argument)), false);
  }

  private Expr total(Expr argument, boolean distinct) {
    return measure.apply(
        new Measure(distinct ? Measure.Kind.DISTINCT_TOTAL : Measure.Kind.TOTAL, argument));
  }

  private static Expr times(Expr left, Expr right) {
    return Expr.call(Op.MULTIPLY, left, right);
  }
}
