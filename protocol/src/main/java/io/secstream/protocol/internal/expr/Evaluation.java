package io.secstream.protocol.internal.expr;

import io.secstream.protocol.internal.value.Numbers;
import io.secstream.protocol.internal.value.Tokens;
import io.secstream.protocol.internal.value.Value;
import io.secstream.schema.InvalidReadingException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Pattern;

/** What each {@link Op} computes. The compiler has checked the operands' types. */
final class Evaluation {
  private static final int MAX_DECIMALS = 1000;
  private static final Value NULL = Value.ofNull();

  /** No exponent, which could make a short text a vast number. */
  private static final Pattern NUMBER = Pattern.compile("[-+]?[0-9]{1,60}(\\.[0-9]{1,60})?");

  private Evaluation() {}

  static Value of(Expr.Call call, List<Value> row) {
    if (!call.op().isStrict()) {
      return lenient(call, row);
    }
    Value[] values = new Value[call.operands().size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = call.operand(i).evaluate(row);
      if (values[i] instanceof Value.Null) {
        return NULL;
      }
    }
    return strict(call.op(), values);
  }

  private static Value lenient(Expr.Call call, List<Value> row) {
    List<Expr> operands = call.operands();
    return switch (call.op()) {
      case AND -> decidedBy(false, operands, operand -> operand.evaluate(row));
      case OR -> decidedBy(true, operands, operand -> operand.evaluate(row));
      case IS_NULL -> new Value.Bool(call.operand(0).evaluate(row) instanceof Value.Null);
      case IF -> call.operand(call.operand(0).holds(row) ? 1 : 2).evaluate(row);
      case IN -> {
        Value sought = call.operand(0).evaluate(row);
        yield decidedBy(
            true,
            operands.subList(1, operands.size()),
            candidate -> equal(sought, candidate.evaluate(row)));
      }
      default ->
          operands.stream()
              .map(operand -> operand.evaluate(row))
              .filter(value -> !(value instanceof Value.Null))
              .findFirst()
              .orElse(NULL);
    };
  }

  /** The deciding truth if any operand has it; else NULL if any is; else its opposite. */
  private static Value decidedBy(
      boolean deciding, List<Expr> operands, Function<Expr, Value> truth) {
    boolean unknown = false;
    for (Expr operand : operands) {
      Value value = truth.apply(operand);
      if (value instanceof Value.Bool flag && flag.value() == deciding) {
        return value;
      }
      unknown |= value instanceof Value.Null;
    }
    return unknown ? NULL : new Value.Bool(!deciding);
  }

  private static Value equal(Value left, Value right) {
    return left instanceof Value.Null || right instanceof Value.Null
        ? NULL
        : new Value.Bool(Value.ORDER.compare(left, right) == 0);
  }

  private static Value strict(Op op, Value[] values) {
    Value first = values[0];
    return switch (op) {
      case ADD -> Numbers.add(first, values[1]);
      case SUBTRACT -> Numbers.subtract(first, values[1]);
      case MULTIPLY -> trimmed(Numbers.multiply(first, values[1]));
      case DIVIDE -> Numbers.divide(first, values[1]);
      case MOD -> Numbers.remainder(first, values[1]);
      case NEGATE -> Numbers.negate(first);
      case ABS -> Numbers.signum(first) < 0 ? Numbers.negate(first) : first;
      case FLOOR -> Numbers.round(first, 0, RoundingMode.FLOOR);
      case CEIL -> Numbers.round(first, 0, RoundingMode.CEILING);
      case ROUND -> Numbers.round(first, (int) whole(values[1]), RoundingMode.HALF_UP);
      case POWER -> trimmed(Numbers.power(first, (int) whole(values[1])));
      case SQRT -> Numbers.squareRoot(first);
      case EQUALS -> equal(first, values[1]);
      case LESS -> new Value.Bool(Value.ORDER.compare(first, values[1]) < 0);
      case AT_MOST -> new Value.Bool(Value.ORDER.compare(first, values[1]) <= 0);
      case GREATEST -> Collections.max(Arrays.asList(values), Value.ORDER);
      case LEAST -> Collections.min(Arrays.asList(values), Value.ORDER);
      case NOT -> new Value.Bool(!((Value.Bool) first).value());
      case FLOOR_TIME ->
          new Value.Time(
              CalendarUnit.valueOf(text(values[1]))
                  .windows(ZoneId.of(text(values[2])))
                  .sliceOf(millis(first))
                  .startMillis());
      case EXTRACT ->
          Value.of(
              CalendarField.valueOf(text(values[1])).of(millis(first), ZoneId.of(text(values[2]))));
      case ADD_MILLIS -> new Value.Time(Math.addExact(millis(first), whole(values[1])));
      default -> onText(op, text(first), values);
    };
  }

  private static Value onText(Op op, String text, Value[] values) {
    return switch (op) {
      case LIKE -> new Value.Bool(LikePattern.of(text(values[1]), text(values[2])).matches(text));
      case HAS_TOKEN -> new Value.Bool(Tokens.of(text, text(values[2])).contains(text(values[1])));
      case SPLIT_PART -> {
        List<String> parts = Tokens.parts(text, text(values[1]));
        long place = whole(values[2]);
        yield new Value.Text(place <= parts.size() ? parts.get((int) place - 1) : "");
      }
      case COMPOSITE_PART -> {
        List<String> parts = Tokens.parts(text, text(values[1]));
        if (parts.size() != whole(values[3])) {
          throw new InvalidReadingException(
              "'%s' must have %d parts with '%s' between them"
                  .formatted(text, whole(values[3]), text(values[1])));
        }
        yield new Value.Text(parts.get((int) whole(values[2]) - 1));
      }
      case TO_NUMBER -> {
        if (text.isEmpty()) {
          yield NULL;
        } else if (!NUMBER.matcher(text).matches()) {
          throw new InvalidReadingException("'" + text + "' is not a number");
        }
        yield new Value.Decimal(new BigDecimal(text));
      }
      case UPPER -> new Value.Text(text.toUpperCase(Locale.ROOT));
      case LOWER -> new Value.Text(text.toLowerCase(Locale.ROOT));
      case CONCAT -> new Value.Text(text + text(values[1]));
      case CHAR_LENGTH -> Value.of(text.codePointCount(0, text.length()));
      case SUBSTRING -> {
        int[] kept = text.codePoints().skip(whole(values[1]) - 1).limit(whole(values[2])).toArray();
        yield new Value.Text(new String(kept, 0, kept.length));
      }
      default -> throw new IllegalArgumentException(op + " takes no text");
    };
  }

  /** Only products of roots get here: the compiler refuses exact numbers with a fifth as many. */
  private static Value trimmed(Value product) {
    return product instanceof Value.Decimal number && number.value().scale() > MAX_DECIMALS
        ? Numbers.round(product, MAX_DECIMALS, RoundingMode.HALF_EVEN)
        : product;
  }

  private static String text(Value value) {
    return ((Value.Text) value).value();
  }

  private static long whole(Value value) {
    return ((Value.Decimal) value).value().longValueExact();
  }

  private static long millis(Value value) {
    return ((Value.Time) value).epochMillis();
  }
}
