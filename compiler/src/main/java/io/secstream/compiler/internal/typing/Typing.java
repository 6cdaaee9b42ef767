package io.secstream.compiler.internal.typing;

import io.secstream.protocol.internal.expr.CalendarField;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.expr.Op;
import io.secstream.protocol.internal.query.Measure;
import io.secstream.protocol.internal.query.Rel;
import io.secstream.protocol.internal.value.Value;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the type of a formula over a row of known types. Each method throws {@link
 * IllegalArgumentException} for operands that do not fit, or a number that could grow too large.
 */
public record Typing(List<Type> row) {
  private static final int MAX_DIGITS = 600;
  private static final int MAX_SCALE = 200;
  private static final int MAX_EXPONENT = 64;

  /** The longest that a letter can grow in UTF-8 when its case changes. */
  private static final int CASE_GROWTH = 3;

  private static final Range COUNTS = Range.of(0, Long.MAX_VALUE);

  public Typing {
    row = List.copyOf(row);
  }

  public static Typing ofBounds() {
    return new Typing(Collections.nCopies(Rel.BOUNDS, Type.of(Type.Kind.TIME, false)));
  }

  public Typing plus(List<Type> more) {
    return new Typing(Stream.concat(row.stream(), more.stream()).toList());
  }

  public int width() {
    return row.size();
  }

  public Type of(Expr formula) {
    if (formula instanceof Expr.Input input) {
      return row.get(input.place());
    } else if (formula instanceof Expr.Literal literal) {
      return bounded(Type.of(literal.value()));
    }
    Expr.Call call = (Expr.Call) formula;
    List<Type> operands = call.operands().stream().map(this::of).toList();
    Type type = call.op().isStrict() ? strict(call, operands) : lenient(call.op(), operands);
    boolean nullable =
        type.nullable() || (call.op().isStrict() && operands.stream().anyMatch(Type::nullable));
    return bounded(type.withNullable(nullable));
  }

  public Type of(Measure measure) {
    Type argument = of(measure.argument());
    return switch (measure.kind()) {
      case MIN, MAX -> argument.withNullable(true);
      case DISTINCT_COUNT -> Type.number(0, true, COUNTS);
      case TOTAL, DISTINCT_TOTAL ->
          bounded(
              Type.number(
                  argument.scale(),
                  argument.exact(),
                  both(argument.range(), COUNTS, Range::times)));
    };
  }

  /** Refuses anything but a value of this kind, or the word NULL. */
  public static Type require(Type.Kind kind, Type found) {
    if (found.kind() != kind && found.kind() != Type.Kind.NULL) {
      throw new IllegalArgumentException(
          "needs " + kind.phrase() + ", but gets " + found.kind().phrase());
    }
    return found;
  }

  private static Type strict(Expr.Call call, List<Type> operands) {
    Type first = operands.get(0);
    switch (call.op()) {
      case EQUALS, LESS, AT_MOST -> common(operands);
      case NOT -> require(Type.Kind.BOOLEAN, first);
      case GREATEST, LEAST -> {
        return common(operands);
      }
      case FLOOR_TIME, ADD_MILLIS -> {
        require(Type.Kind.TIME, first);
        return Type.of(Type.Kind.TIME, false);
      }
      case EXTRACT -> {
        require(Type.Kind.TIME, first);
        CalendarField field =
            CalendarField.valueOf(((Value.Text) call.operand(1).evaluate(List.of())).value());
        return Type.number(0, true, Range.of(field.min(), field.max()));
      }
      case ADD, SUBTRACT, MULTIPLY, DIVIDE, MOD, NEGATE, ABS, FLOOR, CEIL, ROUND, POWER, SQRT -> {
        operands.forEach(operand -> require(Type.Kind.NUMBER, operand));
        return operands.size() == 1
            ? unary(call.op(), first)
            : binary(call, first, operands.get(1));
      }
      default -> {
        return onText(call.op(), operands);
      }
    }
    return Type.of(Type.Kind.BOOLEAN, false);
  }

  private static Type lenient(Op op, List<Type> operands) {
    switch (op) {
      case IF -> {
        require(Type.Kind.BOOLEAN, operands.get(0));
        return common(operands.subList(1, operands.size()));
      }
      case COALESCE -> {
        return common(operands).withNullable(operands.stream().allMatch(Type::nullable));
      }
      case IN -> common(operands);
      case AND, OR -> operands.forEach(operand -> require(Type.Kind.BOOLEAN, operand));
      default -> {}
    }
    return Type.of(
        Type.Kind.BOOLEAN, op != Op.IS_NULL && operands.stream().anyMatch(Type::nullable));
  }

  private static Type unary(Op op, Type number) {
    Optional<Range> range = Optional.ofNullable(number.range());
    return switch (op) {
      case NEGATE ->
          Type.number(number.scale(), number.exact(), range.map(Range::negate).orElse(null));
      case ABS -> Type.number(number.scale(), number.exact(), range.map(Range::abs).orElse(null));
      case SQRT ->
          Type.number(
                  number.scale() / 2,
                  false,
                  range.map(all -> all.abs().union(Range.of(0, 1))).orElse(null))
              .withNullable(true);
      default -> Type.number(0, true, range.map(all -> all.rounded(0)).orElse(null));
    };
  }

  private static Type binary(Expr.Call call, Type left, Type right) {
    int wider = Math.max(left.scale(), right.scale());
    boolean exact = left.exact() && right.exact();
    Range divisor = right.range();
    boolean mayBeZero = divisor == null || divisor.holdsZero();
    return switch (call.op()) {
      case ADD -> Type.number(wider, exact, both(left.range(), right.range(), Range::plus));
      case SUBTRACT ->
          Type.number(
              wider, exact, both(left.range(), right.range(), (a, b) -> a.plus(b.negate())));
      case MULTIPLY ->
          Type.number(
              left.scale() + right.scale(), exact, both(left.range(), right.range(), Range::times));
      case DIVIDE -> quotient(left, right);
      case MOD ->
          Type.number(wider, exact, divisor == null ? null : divisor.symmetric())
              .withNullable(mayBeZero);
      case ROUND -> {
        int decimals = whole(call.operand(1), MAX_SCALE, "its decimals");
        yield Type.number(
            Math.max(0, decimals),
            true,
            left.range() == null ? null : left.range().rounded(decimals));
      }
      default -> {
        int exponent =
            whole(call.operand(1), left.range() == null ? 2 : MAX_EXPONENT, "its exponent");
        if (nestedExponents(call) > MAX_EXPONENT) {
          throw new IllegalArgumentException(
              "could overflow, since its exponents multiply to more than "
                  + MAX_EXPONENT
                  + "; ROUND an inner POWER");
        }
        yield power(left, exponent);
      }
    };
  }

  /** The greatest product of exponents on a path into the formula, whose own are checked. */
  private static long nestedExponents(Expr formula) {
    if (!(formula instanceof Expr.Call call) || call.op() == Op.ROUND) {
      return 1;
    }
    long inner = call.operands().stream().mapToLong(Typing::nestedExponents).max().orElse(1);
    return call.op() == Op.POWER
        ? inner * Math.max(1, Math.abs(whole(call.operand(1), MAX_EXPONENT, "its exponent")))
        : inner;
  }

  private static Type quotient(Type dividend, Type divisor) {
    Range below = divisor.range();
    if (below != null && !below.holdsZero()) {
      return Type.number(dividend.scale(), false, both(dividend.range(), below, Range::over));
    }
    // No exact divisor is nearer to zero than its last decimal.
    BigDecimal most = BigDecimal.TEN.pow(divisor.scale());
    Range factors = divisor.exact() ? new Range(most.negate(), most) : null;
    return Type.number(dividend.scale(), false, both(dividend.range(), factors, Range::times))
        .withNullable(true);
  }

  private static Type power(Type base, int exponent) {
    Type one = Type.of(Value.of(1));
    Type product = one;
    for (int i = 0; i < Math.abs(exponent); i++) {
      product =
          bounded(
              Type.number(
                  product.scale() + base.scale(),
                  base.exact(),
                  both(product.range(), base.range(), Range::times)));
    }
    return exponent < 0 ? quotient(one, product) : product;
  }

  private static Type onText(Op op, List<Type> operands) {
    Type text = require(Type.Kind.TEXT, operands.get(0));
    return switch (op) {
      case LIKE, HAS_TOKEN -> {
        require(Type.Kind.TEXT, operands.get(1));
        yield Type.of(Type.Kind.BOOLEAN, false);
      }
      case CONCAT ->
          Type.text((long) text.maxBytes() + require(Type.Kind.TEXT, operands.get(1)).maxBytes());
      case UPPER, LOWER -> Type.text((long) CASE_GROWTH * text.maxBytes());
      case CHAR_LENGTH -> Type.number(0, true, Range.of(0, Integer.MAX_VALUE));
      case TO_NUMBER -> Type.number(0, false, null);
      default -> Type.text(text.maxBytes());
    };
  }

  /** The type that holds the values of all. */
  private static Type common(List<Type> types) {
    boolean nullable = types.stream().anyMatch(Type::nullable);
    return types.stream()
        .filter(type -> type.kind() != Type.Kind.NULL)
        .reduce(
            (a, b) -> {
              if (a.kind() != b.kind()) {
                throw new IllegalArgumentException(
                    "mixes " + a.kind().phrase() + " and " + b.kind().phrase());
              }
              return new Type(
                  a.kind(),
                  nullable,
                  Math.max(a.scale(), b.scale()),
                  a.exact() && b.exact(),
                  both(a.range(), b.range(), Range::union),
                  Math.max(a.maxBytes(), b.maxBytes()),
                  List.of());
            })
        .orElse(types.get(0))
        .withNullable(nullable);
  }

  private static int whole(Expr operand, int most, String role) {
    if (operand instanceof Expr.Literal literal
        && literal.value() instanceof Value.Decimal number
        && number.value().stripTrailingZeros().scale() <= 0
        && number.value().abs().compareTo(BigDecimal.valueOf(most)) <= 0) {
      return number.value().intValueExact();
    }
    throw new IllegalArgumentException(
        "needs a constant whole number from -%d to %d for %s".formatted(most, most, role));
  }

  private static @Nullable Range both(
      @Nullable Range left, @Nullable Range right, BinaryOperator<Range> operation) {
    return left == null || right == null ? null : operation.apply(left, right);
  }

  private static Type bounded(Type type) {
    Range range = type.range();
    if (type.scale() > MAX_SCALE
        || (range != null
            && (long) range.magnitude().precision() - range.magnitude().scale() > MAX_DIGITS)) {
      throw new IllegalArgumentException(
          "could overflow, with more than %d digits or %d decimals; narrow the fields' ranges, or ROUND a part"
              .formatted(MAX_DIGITS, MAX_SCALE));
    }
    return type;
  }
}
