package io.secstream.history.internal.query;

import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.expr.Op;
import io.secstream.protocol.internal.value.Numbers;
import io.secstream.protocol.internal.value.Ranks;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueType;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The ranks from one to another, both included, that some comparisons with constants leave a field.
 */
record Interval(BigInteger least, BigInteger greatest) {
  static Interval of(Ranks ranks) {
    return new Interval(ranks.least(), ranks.range().max());
  }

  boolean isEmpty() {
    return least.compareTo(greatest) > 0;
  }

  Interval within(Interval other) {
    return new Interval(least.max(other.least), greatest.min(other.greatest));
  }

  /** What a condition leaves of a field of this type, if it compares the input with a constant. */
  static Optional<Interval> leftBy(Expr condition, Expr input, ValueType type) {
    if (!(condition instanceof Expr.Call call)
        || !Set.of(Op.LESS, Op.AT_MOST, Op.EQUALS).contains(call.op())) {
      return Optional.empty();
    }
    boolean upper = call.operand(0).equals(input);
    Expr limit = call.operand(upper ? 1 : 0);
    if (!call.operand(upper ? 0 : 1).equals(input) || !limit.inputs().isEmpty()) {
      return Optional.empty();
    }
    Value value = limit.evaluate(List.of());
    Interval all = of(Ranks.of(type));
    if (value instanceof Value.Null) {
      return Optional.of(new Interval(BigInteger.ONE, BigInteger.ZERO));
    }
    BigInteger below = rankOf(value, type, RoundingMode.FLOOR);
    BigInteger above = rankOf(value, type, RoundingMode.CEILING);
    Interval left =
        switch (call.op()) {
          case EQUALS -> new Interval(above, below);
          case LESS ->
              upper
                  ? new Interval(all.least, above.subtract(BigInteger.ONE))
                  : new Interval(below.add(BigInteger.ONE), all.greatest);
          default -> upper ? new Interval(all.least, below) : new Interval(above, all.greatest);
        };
    return Optional.of(left.within(all));
  }

  private static BigInteger rankOf(Value value, ValueType type, RoundingMode mode) {
    return Ranks.of(type)
        .rankOf(
            type instanceof ValueType.Numeric range
                ? Numbers.round(value, range.scale(), mode)
                : value);
  }
}
