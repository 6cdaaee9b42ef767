package io.secstream.compiler.internal.planner;

import static io.secstream.protocol.internal.expr.Expr.Literal.NULL;
import static io.secstream.protocol.internal.expr.Expr.Literal.TRUE;

import io.secstream.compiler.internal.logical.Scan;
import io.secstream.compiler.internal.typing.Conditions;
import io.secstream.compiler.internal.typing.Type;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.expr.Op;
import io.secstream.protocol.internal.query.Check;
import io.secstream.protocol.internal.query.ColumnRef;
import io.secstream.protocol.internal.value.Numbers;
import io.secstream.protocol.internal.value.Ranks;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.schema.Sensitivity;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Turns a condition into one that the cloud can decide: any over public fields, and those that test
 * a low field against constants. The check is made only when it is bound, so asking costs no
 * column.
 */
record CloudChecks(Scan scan, int cloudSides) {
  /** A check that still lacks its columns and constants. */
  interface Unbound {
    Check bind(GatherBinder binder);
  }

  private static final int MAX_ORDERED_BITS = 126;
  private static final Check NEVER = new Check.Any(List.of());

  /** The condition must be {@linkplain Conditions#simplified simplified}. */
  Optional<Unbound> of(Expr condition) {
    if (condition instanceof Expr.Literal) {
      return Optional.of(binder -> condition.equals(TRUE) ? Check.always() : NEVER);
    } else if (!scan.sidesOf(condition).stream().allMatch(side -> side >= 0 && side < cloudSides)) {
      return Optional.empty();
    } else if (scan.sensitivityOf(condition) != Sensitivity.LOW) {
      return scan.sensitivityOf(condition) == Sensitivity.NONE
          ? Optional.of(binder -> clear(condition, binder))
          : Optional.empty();
    }
    boolean negated = condition instanceof Expr.Call call && call.op() == Op.NOT;
    Expr test = negated ? ((Expr.Call) condition).operand(0) : condition;
    if (!(test instanceof Expr.Call call)) {
      return Optional.of(binder -> among(test, List.of(TRUE), negated, binder));
    } else if (!negated && (call.op() == Op.AND || call.op() == Op.OR)) {
      return junction(call);
    }
    List<Expr> subjects =
        call.operands().stream().filter(operand -> !(operand instanceof Expr.Literal)).toList();
    if (subjects.size() != 1 || !(subjects.get(0) instanceof Expr.Input field)) {
      return Optional.empty();
    }
    List<Expr> constants = call.operands().stream().filter(Expr.Literal.class::isInstance).toList();
    boolean first = call.operand(0).equals(field);
    return Optional.ofNullable(
        switch (call.op()) {
          case IS_NULL -> binder -> nullity(field, !negated, binder);
          case EQUALS -> binder -> among(field, constants, negated, binder);
          case IN -> first ? binder -> among(field, constants, negated, binder) : null;
          case LESS, AT_MOST ->
              !negated && hasRanks(scan.types().of(field))
                  ? binder ->
                      bound(
                          field,
                          constants.get(0).evaluate(List.of()),
                          first,
                          call.op() == Op.LESS,
                          binder)
                  : null;
          case HAS_TOKEN -> negated ? null : binder -> search(field, call, binder);
          default -> null;
        });
  }

  static boolean hasRanks(Type type) {
    return type.kind() == Type.Kind.TIME
        || (type.sendable().orElse(null) instanceof ValueType.Numeric range
            && range.maxUnscaled().bitLength() <= MAX_ORDERED_BITS);
  }

  /** That an ordered value is not NULL, which its own column shows. */
  Check hasRank(Expr value, GatherBinder binder) {
    if (!scan.types().of(value).nullable() || scan.sensitivityOf(value) == Sensitivity.NONE) {
      return nullity(value, false, binder);
    }
    ColumnRef column = binder.ordered(value);
    return new Check.Among(column, List.of(binder.constant(column, Value.ofNull())), true);
  }

  /** That a value is NULL, or is not. A low one gets a flag of its own, which reveals only that. */
  private Check nullity(Expr value, boolean isNull, GatherBinder binder) {
    if (!scan.types().of(value).nullable()) {
      return isNull ? NEVER : Check.always();
    } else if (scan.sensitivityOf(value) == Sensitivity.NONE) {
      Expr test = Expr.call(Op.IS_NULL, Expr.input(0));
      return new Check.Clear(List.of(binder.carried(value)), isNull ? test : Conditions.not(test));
    }
    ColumnRef flag = binder.compared(Expr.call(Op.IS_NULL, value));
    return new Check.Among(flag, List.of(binder.constant(flag, new Value.Bool(isNull))), false);
  }

  private Optional<Unbound> junction(Expr.Call call) {
    List<Unbound> parts = call.operands().stream().map(this::of).flatMap(Optional::stream).toList();
    if (parts.size() < call.operands().size()) {
      return Optional.empty();
    }
    return Optional.of(
        binder -> {
          List<Check> checks = parts.stream().map(part -> part.bind(binder)).toList();
          return call.op() == Op.AND ? new Check.All(checks) : new Check.Any(checks);
        });
  }

  private static Check clear(Expr condition, GatherBinder binder) {
    List<Integer> places = condition.inputs();
    return new Check.Clear(
        places.stream().map(place -> binder.carried(Expr.input(place))).toList(),
        condition.substitute(place -> Expr.input(places.indexOf(place))));
  }

  /** An enum travels as a number, which has no tokens, but its values that match can be listed. */
  private Check search(Expr field, Expr.Call test, GatherBinder binder) {
    List<String> choices = scan.types().of(field).choices();
    if (choices.isEmpty()) {
      return binder.search(field, test.operand(1), test.operand(2));
    }
    List<Expr> matching =
        choices.stream()
            .map(Expr::literal)
            .filter(choice -> test.substitute(place -> choice).holds(List.of()))
            .toList();
    return matching.isEmpty() ? NEVER : among(field, matching, false, binder);
  }

  private Check among(Expr field, List<Expr> candidates, boolean negated, GatherBinder binder) {
    if (negated && candidates.contains(NULL)) {
      return NEVER;
    }
    ColumnRef column = binder.compared(field);
    List<String> constants = new ArrayList<>();
    for (Expr candidate : candidates) {
      Value value = candidate.evaluate(List.of());
      if (!candidate.equals(NULL) && binder.typeOf(field).holds(value)) {
        constants.add(binder.constant(column, value));
      }
    }
    if (negated && scan.types().of(field).nullable()) {
      constants.add(binder.constant(column, Value.ofNull()));
    }
    return new Check.Among(column, constants, negated);
  }

  /** The field is below the limit if {@code upper}, and otherwise above it. */
  private Check bound(Expr field, Value limit, boolean upper, boolean strict, GatherBinder binder) {
    if (limit instanceof Value.Null) {
      return NEVER;
    }
    Ranks ranks = Ranks.of(binder.typeOf(field));
    Value onGrid =
        limit instanceof Value.Time
            ? limit
            : Numbers.round(
                limit,
                scan.types().of(field).scale(),
                upper == strict ? RoundingMode.CEILING : RoundingMode.FLOOR);
    BigInteger last = ranks.rankOf(onGrid).add(BigInteger.valueOf(strict ? (upper ? -1 : 1) : 0));
    BigInteger least = ranks.least();
    BigInteger greatest = ranks.range().max();
    if (upper ? last.compareTo(least) < 0 : last.compareTo(greatest) > 0) {
      return NEVER;
    } else if (upper ? last.compareTo(greatest) >= 0 : last.compareTo(least) <= 0) {
      return nullity(field, false, binder);
    }
    ColumnRef column = binder.ordered(field);
    Check bound = new Check.Bound(column, binder.constant(column, ranks.valueAt(last)), upper);
    return upper ? new Check.All(List.of(bound, hasRank(field, binder))) : bound;
  }
}
